// What in the last step was a crime, and whose: H1, H2, H4 and H5.
#include "services/police/blame.h"
#include "services/police/course.h"
#include "services/police/crashes.h"
#include "services/police/scratch.h"
#include "services/police/sight.h"
#include "services/police/wanted.h"

// One player whose deeds are being judged.
typedef struct {
    Book *book;
    const Frame *frame;
    uint32_t suspect;
    Id player;
} CrimeCheck;

static void forget_old_offences(Book *book, const Frame *frame) {
    Offences *offences = &book->offences;
    uint32_t repeat = frame_ticks(frame, book->settings.crime_repeat);
    for (uint32_t row = offences->count; row-- > 0;) {
        if (frame->tick - offences->tick[row] >= repeat) {
            table_remove(&offences->table, row);
        }
    }
}

static bool is_repeat(const CrimeCheck *check, CrimeKind kind, Id victim) {
    const Offences *offences = &check->book->offences;
    for (uint32_t row = table_lower_bound(&offences->table, check->player);
         row < offences->count && offences->player[row] == check->player; row++) {
        if (offences->kind[row] == kind && offences->victim[row] == victim) {
            return true;
        }
    }
    return false;
}

static void charge(const CrimeCheck *check, CrimeKind kind, Id victim, float heat) {
    Book *book = check->book;
    uint32_t body = suspect_body(book, check->suspect);
    bool seen = kind == CRIME_SPEEDING || sight_witness(book, check->frame, body, LOOK_AHEAD) != NO_ID;
    wanted_add_heat(book, check->frame, check->suspect,
                    (EventsRow){.kind = kind, .target = victim, .a = heat, .c = seen});
}

static void charge_once(const CrimeCheck *check, CrimeKind kind, Id victim) {
    if (is_repeat(check, kind, victim)) {
        return;
    }
    Offences *offences = &check->book->offences;
    offences_insert(offences, table_lower_bound(&offences->table, check->player + 1),
                    (OffencesRow){check->player, victim, check->frame->tick, kind});
    charge(check, kind, victim, check->book->crimes.heat[kind]);
}

static bool is_excused(const CrimeCheck *check) {
    return check->frame->tick < check->book->files.excused_until[check->suspect];
}

// Whether the player answers for what their car did to the victim in this step.
static bool is_to_blame(const CrimeCheck *check, Id victim) {
    const Events *events = &check->frame->sim_events;
    for (uint32_t i = 0; i < events->count; i++) {
        EventsRow event = events_get(events, i);
        for (int side = 0; event.type == EVENT_COLLISION && side < 2; side++) {
            Crash crash = crash_from_side(&event, side);
            if (crash.other == victim &&
                blame_for_car(check->book, check->frame, crash.car) == check->player) {
                return crash_was_caused(check->book, crash) && !is_excused(check);
            }
        }
    }
    return !is_excused(check);
}

// Whether the last thing to hit the car, before its wreck in row `wreck`, was the player's bullet.
static bool was_wrecked_by_shot(const CrimeCheck *check, uint32_t wreck) {
    const Events *events = &check->frame->sim_events;
    Id car = events->target[wreck];
    for (uint32_t i = wreck; i-- > 0;) {
        if (events->type[i] == EVENT_COLLISION && (events->actor[i] == car || events->target[i] == car)) {
            return false;
        }
        if (events->type[i] == EVENT_SHOT && events->actor[i] == check->player && events->target[i] == car) {
            return true;
        }
    }
    return false;
}

static void hear_collision(const CrimeCheck *check, const EventsRow *collision) {
    for (int side = 0; side < 2; side++) {
        Crash crash = crash_from_side(collision, side);
        if (crash.other == NO_ID || blame_for_car(check->book, check->frame, crash.car) != check->player ||
            !crash_was_caused(check->book, crash) || is_excused(check) || crash.other == check->player ||
            blame_is_own_car(check->book, check->frame, check->player, crash.other) ||
            blame_is_among_police(check->book, crash.car, crash.other)) {
            continue;
        }
        if (id_is_person(crash.other)) {
            charge_once(check,
                        blame_is_police_body(check->book, crash.other) ? CRIME_RUN_OVER_OFFICER
                                                                       : CRIME_RUN_OVER,
                        crash.other);
        } else {
            charge_once(check,
                        blame_is_police_body(check->book, crash.other) ? CRIME_RAM_POLICE : CRIME_HIT_CAR,
                        crash.other);
        }
    }
}

static void hear_shot(const CrimeCheck *check, Id victim) {
    bool at_officer = id_is_officer(victim) || id_is_officer(crash_driver_of(check->frame, victim));
    CrimeKind kind = at_officer ? CRIME_SHOOT_OFFICER : CRIME_SHOOT;
    charge(check, kind, victim, check->book->crimes.heat[kind]);
}

static bool wrecked_a_car(const CrimeCheck *check) {
    const Events *events = &check->frame->sim_events;
    for (uint32_t i = 0; i < events->count; i++) {
        if (events->type[i] == EVENT_WRECKED && is_repeat(check, CRIME_WRECK_CAR, events->target[i])) {
            return true;
        }
    }
    return false;
}

static void hear_down(const CrimeCheck *check, const EventsRow *down) {
    Id victim = down->target;
    if (victim == check->player || (down->kind == HARM_CAR && !is_to_blame(check, victim)) ||
        (down->kind == HARM_WRECK && !wrecked_a_car(check))) {
        return;
    }
    if (down->kind == HARM_CAR) {
        charge_once(check,
                    blame_is_police_body(check->book, victim) ? CRIME_RUN_OVER_OFFICER : CRIME_RUN_OVER,
                    victim);
    }
    if (down->a != 0) {
        charge_once(check, blame_is_police_body(check->book, victim) ? CRIME_KILL_OFFICER : CRIME_KILL,
                    victim);
    }
}

static void hear_act(const CrimeCheck *check, const EventsRow *act, uint32_t row) {
    Id victim = act->target;
    if (act->type == EVENT_PUNCH && victim != NO_ID) {
        charge_once(check, id_is_officer(victim) ? CRIME_PUNCH_OFFICER : CRIME_PUNCH, victim);
    } else if (act->type == EVENT_SHOT) {
        hear_shot(check, victim);
    } else if (act->type == EVENT_DOWN) {
        hear_down(check, act);
    } else if (act->type == EVENT_WRECKED &&
               !blame_is_own_car(check->book, check->frame, check->player, victim) &&
               (was_wrecked_by_shot(check, row) || is_to_blame(check, victim))) {
        charge_once(check, CRIME_WRECK_CAR, victim);
    } else if (act->type == EVENT_ENTERED && act->a != 0) {
        charge_once(check,
                    blame_is_police_body(check->book, victim) ? CRIME_STEAL_POLICE_CAR : CRIME_STEAL_CAR,
                    victim);
    } else if (act->type == EVENT_SCRIPTED_HEAT) {
        charge(check, act->kind >= SCENARIO_CRIMES ? act->kind : CRIME_SCRIPTED, NO_ID, float_max(act->a, 0));
    }
}

static void hear_events(const CrimeCheck *check) {
    const Events *events = &check->frame->sim_events;
    for (uint32_t i = 0; i < events->count; i++) {
        EventsRow event = events_get(events, i);
        if (event.type == EVENT_COLLISION) {
            hear_collision(check, &event);
        } else if (blame_for_act(check->book, check->frame, &event) == check->player) {
            hear_act(check, &event, i);
        }
    }
}

// The tests go from the cheapest to the dearest.
static void hear_speeding(const CrimeCheck *check) {
    Book *book = check->book;
    const Frame *frame = check->frame;
    uint32_t body = suspect_body(book, check->suspect);
    float excess = body_speed(&frame->bodies, body) - book->settings.speeding_margin;
    RoadPlace place;
    if (excess > book->scratch->lowest_limit && car_driven_by(&frame->bodies, body) != NO_ROW &&
        !is_excused(check) && !is_repeat(check, CRIME_SPEEDING, NO_ID) &&
        sight_witness(book, frame, body, LOOK_ALL_AROUND) != NO_ID &&
        course_find(book->scratch, frame, body, &place) && excess > way_limit(frame->city, place.way)) {
        charge_once(check, CRIME_SPEEDING, NO_ID);
    }
}

// Marks the players who have an event to answer for, so that the others cost nothing.
static const bool *summon(Book *book, const Frame *frame) {
    bool *summoned = police_scratch_marks(book->scratch, book->suspects.count);
    const Events *events = &frame->sim_events;
    for (uint32_t i = 0; i < events->count; i++) {
        EventsRow event = events_get(events, i);
        for (int side = 0; side < (event.type == EVENT_COLLISION ? 2 : 1); side++) {
            Crash crash = crash_from_side(&event, side);
            uint32_t suspect =
                suspect_row(book, event.type == EVENT_COLLISION ? blame_for_car(book, frame, crash.car)
                                                                : blame_for_act(book, frame, &event));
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
        CrimeCheck check = {book, frame, suspect, book->suspects.id[suspect]};
        if (summoned[suspect]) {
            hear_events(&check);
        }
        hear_speeding(&check);
    }
}
