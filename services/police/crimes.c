// What in the last step was a crime, and whose: H1, H2, H4 and H5.
#include "services/police/course.h"
#include "services/police/crashes.h"
#include "services/police/desk.h"
#include "services/police/sight.h"
#include "services/police/wanted.h"

// One player's turn before the desk.
typedef struct {
    Book *book;
    const Frame *frame;
    uint32_t suspect;
    Id player;
} Hearing;

static float heat_for(const CrimeSettings *crimes, CrimeKind kind) {
    const float heat[CRIME_KIND_COUNT] = {
        [CRIME_HIT_CAR] = crimes->hit_car,
        [CRIME_PUNCH] = crimes->punch,
        [CRIME_STEAL_CAR] = crimes->steal_car,
        [CRIME_SPEEDING] = crimes->speeding,
        [CRIME_RUN_OVER] = crimes->run_over,
        [CRIME_SHOOT] = crimes->shoot,
        [CRIME_PUNCH_OFFICER] = crimes->punch_officer,
        [CRIME_RAM_POLICE] = crimes->ram_police,
        [CRIME_KILL] = crimes->kill,
        [CRIME_WRECK_CAR] = crimes->wreck_car,
        [CRIME_SHOOT_OFFICER] = crimes->shoot_officer,
        [CRIME_RUN_OVER_OFFICER] = crimes->run_over_officer,
        [CRIME_STEAL_POLICE_CAR] = crimes->steal_police_car,
        [CRIME_KILL_OFFICER] = crimes->kill_officer,
    };
    return heat[kind];
}

static void forget_old_offences(Book *book, const Frame *frame) {
    Offences *offences = &book->offences;
    uint32_t repeat = frame_ticks(frame, book->settings.crime_repeat);
    for (uint32_t row = offences->count; row-- > 0;) {
        if (frame->tick - offences->tick[row] >= repeat) {
            table_remove(&offences->table, row);
        }
    }
}

static bool is_repeat(const Hearing *hearing, CrimeKind kind, Id victim) {
    const Offences *offences = &hearing->book->offences;
    for (uint32_t row = table_lower_bound(&offences->table, hearing->player);
         row < offences->count && offences->player[row] == hearing->player; row++) {
        if (offences->kind[row] == kind && offences->victim[row] == victim) {
            return true;
        }
    }
    return false;
}

static void charge(const Hearing *hearing, CrimeKind kind, Id victim, float heat) {
    Book *book = hearing->book;
    uint32_t body = suspect_body(book, hearing->suspect);
    bool seen = kind == CRIME_SPEEDING || sight_witness(book, hearing->frame, body, LOOK_AHEAD) != NO_ID;
    wanted_add_heat(book, hearing->frame, hearing->suspect,
                    (EventsRow){.kind = kind, .target = victim, .a = heat, .c = seen});
}

static void charge_once(const Hearing *hearing, CrimeKind kind, Id victim) {
    if (is_repeat(hearing, kind, victim)) {
        return;
    }
    Offences *offences = &hearing->book->offences;
    offences_insert(offences, table_lower_bound(&offences->table, hearing->player + 1),
                    (OffencesRow){hearing->player, victim, hearing->frame->tick, kind});
    charge(hearing, kind, victim, heat_for(&hearing->book->crimes, kind));
}

static bool is_police(Id id) {
    return id_owner(id) == ROLE_POLICE;
}

static bool is_excused(const Hearing *hearing) {
    return hearing->frame->tick < hearing->book->files.excused_until[hearing->suspect];
}

// Whether the player answers for what their car did to the victim in this step.
static bool is_to_blame(const Hearing *hearing, Id victim) {
    const Events *events = &hearing->frame->sim_events;
    for (uint32_t i = 0; i < events->count; i++) {
        EventsRow event = events_get(events, i);
        for (int side = 0; event.type == EVENT_COLLISION && side < 2; side++) {
            Crash crash = crash_from_side(&event, side);
            if (crash.other == victim && crash_driver_of(hearing->frame, crash.car) == hearing->player) {
                return crash_was_caused(hearing->book, crash) && !is_excused(hearing);
            }
        }
    }
    return !is_excused(hearing);
}

// Whether the last thing to hit the car, before its wreck in row `wreck`, was the player's bullet.
static bool was_wrecked_by_shot(const Hearing *hearing, uint32_t wreck) {
    const Events *events = &hearing->frame->sim_events;
    Id car = events->target[wreck];
    for (uint32_t i = wreck; i-- > 0;) {
        if (events->type[i] == EVENT_COLLISION && (events->actor[i] == car || events->target[i] == car)) {
            return false;
        }
        if (events->type[i] == EVENT_SHOT && events->actor[i] == hearing->player &&
            events->target[i] == car) {
            return true;
        }
    }
    return false;
}

static void hear_collision(const Hearing *hearing, const EventsRow *collision) {
    for (int side = 0; side < 2; side++) {
        Crash crash = crash_from_side(collision, side);
        if (crash.other == NO_ID || crash_driver_of(hearing->frame, crash.car) != hearing->player ||
            !crash_was_caused(hearing->book, crash) || is_excused(hearing)) {
            continue;
        }
        if (id_is_person(crash.other)) {
            charge_once(hearing, is_police(crash.other) ? CRIME_RUN_OVER_OFFICER : CRIME_RUN_OVER,
                        crash.other);
        } else {
            charge_once(hearing, is_police(crash.other) ? CRIME_RAM_POLICE : CRIME_HIT_CAR, crash.other);
        }
    }
}

static void hear_shot(const Hearing *hearing, Id victim) {
    bool at_officer = id_is_officer(victim) || id_is_officer(crash_driver_of(hearing->frame, victim));
    CrimeKind kind = at_officer ? CRIME_SHOOT_OFFICER : CRIME_SHOOT;
    charge(hearing, kind, victim, heat_for(&hearing->book->crimes, kind));
}

static bool wrecked_a_car(const Hearing *hearing) {
    const Events *events = &hearing->frame->sim_events;
    for (uint32_t i = 0; i < events->count; i++) {
        if (events->type[i] == EVENT_WRECKED && is_repeat(hearing, CRIME_WRECK_CAR, events->target[i])) {
            return true;
        }
    }
    return false;
}

static void hear_down(const Hearing *hearing, const EventsRow *down) {
    Id victim = down->target;
    if (victim == hearing->player || (down->kind == HARM_CAR && !is_to_blame(hearing, victim)) ||
        (down->kind == HARM_WRECK && !wrecked_a_car(hearing))) {
        return;
    }
    if (down->kind == HARM_CAR) {
        charge_once(hearing, is_police(victim) ? CRIME_RUN_OVER_OFFICER : CRIME_RUN_OVER, victim);
    }
    if (down->a != 0) {
        charge_once(hearing, is_police(victim) ? CRIME_KILL_OFFICER : CRIME_KILL, victim);
    }
}

static void hear_act(const Hearing *hearing, const EventsRow *act, uint32_t row) {
    Id victim = act->target;
    if (act->type == EVENT_PUNCH && victim != NO_ID) {
        charge_once(hearing, id_is_officer(victim) ? CRIME_PUNCH_OFFICER : CRIME_PUNCH, victim);
    } else if (act->type == EVENT_SHOT) {
        hear_shot(hearing, victim);
    } else if (act->type == EVENT_DOWN) {
        hear_down(hearing, act);
    } else if (act->type == EVENT_WRECKED && crash_driver_of(hearing->frame, victim) != hearing->player &&
               (was_wrecked_by_shot(hearing, row) || is_to_blame(hearing, victim))) {
        charge_once(hearing, CRIME_WRECK_CAR, victim);
    } else if (act->type == EVENT_ENTERED && act->a != 0) {
        charge_once(hearing, is_police(victim) ? CRIME_STEAL_POLICE_CAR : CRIME_STEAL_CAR, victim);
    } else if (act->type == EVENT_SCRIPTED_HEAT) {
        charge(hearing, CRIME_SCRIPTED, NO_ID, float_max(act->a, 0));
    }
}

static void hear_events(const Hearing *hearing) {
    const Events *events = &hearing->frame->sim_events;
    for (uint32_t i = 0; i < events->count; i++) {
        if (events->type[i] == EVENT_COLLISION) {
            EventsRow collision = events_get(events, i);
            hear_collision(hearing, &collision);
        } else if (events->actor[i] == hearing->player) {
            EventsRow act = events_get(events, i);
            hear_act(hearing, &act, i);
        }
    }
}

// The tests go from the cheapest to the dearest.
static void hear_speeding(const Hearing *hearing) {
    Book *book = hearing->book;
    const Frame *frame = hearing->frame;
    uint32_t body = suspect_body(book, hearing->suspect);
    float excess = body_speed(&frame->bodies, body) - book->settings.speeding_margin;
    RoadPlace place;
    if (excess > book->desk->lowest_limit && car_driven_by(&frame->bodies, body) != NO_ROW &&
        !is_excused(hearing) && !is_repeat(hearing, CRIME_SPEEDING, NO_ID) &&
        sight_witness(book, frame, body, LOOK_ALL_AROUND) != NO_ID &&
        course_find(book->desk, frame, body, &place) && excess > way_limit(frame->city, place.way)) {
        charge_once(hearing, CRIME_SPEEDING, NO_ID);
    }
}

// Marks the players who have an event to answer for, so that the others cost nothing.
static const bool *summon(Book *book, const Frame *frame) {
    bool *summoned = desk_marks(book->desk, book->suspects.count);
    const Events *events = &frame->sim_events;
    for (uint32_t i = 0; i < events->count; i++) {
        EventsRow event = events_get(events, i);
        for (int side = 0; side < (event.type == EVENT_COLLISION ? 2 : 1); side++) {
            Crash crash = crash_from_side(&event, side);
            uint32_t suspect = suspect_row(
                book, event.type == EVENT_COLLISION ? crash_driver_of(frame, crash.car) : event.actor);
            if (suspect != NO_ROW) {
                summoned[suspect] = true;
            }
        }
    }
    return summoned;
}

void police_stock_crimes(Police *police, const Frame *frame) {
    Book *book = book_of(police);
    forget_old_offences(book, frame);
    const bool *summoned = summon(book, frame);
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        Hearing hearing = {book, frame, suspect, book->suspects.id[suspect]};
        if (summoned[suspect]) {
            hear_events(&hearing);
        }
        hear_speeding(&hearing);
    }
}
