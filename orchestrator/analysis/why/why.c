// Explains a player's stars, clocks, units, resprays and arrests.
#include "orchestrator/analysis/why/inquiry.h"

// For so long after a player starts again, the question is taken to be why they had to.
#define RESTART_SECONDS 0.5

static void explain_tallies(const Inquiry *inquiry, const CrimeTally tallies[CRIMES_END]) {
    for (int kind = 0; kind < CRIMES_END; kind++) {
        const CrimeTally *tally = &tallies[kind];
        int32_t setting = inquiry->why->crime_settings[kind];
        if (tally->times == 1) {
            SAY_WITH(inquiry, setting, crime, tenths(tally->amount), kind,
                     tenths_of_ticks(inquiry, tally->last_tick));
        } else if (tally->times > 1) {
            SAY_WITH(inquiry, setting, crimes, tenths(tally->amount), kind, tally->times,
                     tenths_of_ticks(inquiry, tally->last_tick));
        }
    }
}

static void explain_crimes(const Inquiry *inquiry, const PlayerPast *past) {
    explain_tallies(inquiry, past->crimes);
    if (past->lift.happened) {
        SAY(inquiry, lifted, past->lift.event.kind, tenths_of_ticks(inquiry, past->lift.tick));
    }
}

// A lift to one star adds Heat that no crime accounts for, so then the sum says nothing.
static void explain_loss(const Inquiry *inquiry, const PlayerPast *past) {
    float gained = 0;
    for (int kind = 0; kind < CRIMES_END; kind++) {
        gained += past->crimes[kind].amount;
    }
    if (!past->lift.happened && gained - inquiry->suspect.heat >= 1) {
        SAY(inquiry, lost, tenths(gained - inquiry->suspect.heat));
    }
}

static void explain_heat(const Inquiry *inquiry, const PlayerPast *past) {
    float heat = inquiry->suspect.heat;
    why_lines_add(inquiry->lines, (WhyLinesRow){.a = tenths(heat),
                                                .code = WHY_no_stars + inquiry->suspect.stars,
                                                .setting = NO_SETTING,
                                                .player = inquiry->player});
    if (heat <= 0) {
        return;
    }
    explain_crimes(inquiry, past);
    explain_loss(inquiry, past);
    if (heat >= inquiry->why->heat_max) {
        SAY(inquiry, capped);
    }
    if (inquiry->suspect.stars == 0 && inquiry->why->heat_decay > 0) {
        SAY(inquiry, decaying);
    }
}

static void explain_change(const Inquiry *inquiry, const PlayerPast *past) {
    const EventsRow *change = &past->stars.event;
    if (past->stars.happened) {
        SAY(inquiry, changed, whole(change->a), whole(change->b), tenths_of_ticks(inquiry, past->stars.tick),
            change->kind);
    }
}

static void explain_stars(const Inquiry *inquiry, const PlayerPast *past) {
    if (inquiry->has_suspect) {
        explain_heat(inquiry, past);
    } else if (inquiry->frame && inquiry->row == NO_ROW) {
        SAY(inquiry, absent);
    } else if (inquiry->frame && inquiry->frame->present & TABLE_BIT(SUSPECTS)) {
        SAY(inquiry, no_stars, 0); // joined in this very tick, which the police have yet to see
    } else {
        if (inquiry->frame) {
            SAY(inquiry, stars_unavailable);
        } else {
            SAY(inquiry, frame_unavailable);
        }
        explain_crimes(inquiry, past);
    }
    explain_change(inquiry, past);
}

static int32_t losing_setting(const Inquiry *inquiry) {
    const Reasons *reasons = &inquiry->frame->reasons;
    for (uint32_t row = 0; row < reasons->count; row++) {
        if (reasons->player[row] == inquiry->body && reasons->code[row] == REASON_LOSE_CLOCK) {
            return setting_for_stars(inquiry->why->lose_settings, reasons->a[row]);
        }
    }
    return NO_SETTING;
}

static void explain_hearing(const Inquiry *inquiry, const PastEvent *heard) {
    if (heard->happened) {
        SAY(inquiry, heard, heard->event.actor, tenths_of_ticks(inquiry, heard->tick));
    }
}

static void explain_clocks(const Inquiry *inquiry) {
    const SuspectsRow *suspect = &inquiry->suspect;
    double unseen = suspect->unseen_ticks;
    if (suspect->seen) {
        SAY(inquiry, clocks_held);
    }
    why_explain_reasons(inquiry, REASON_CLOCKS_WAIT, REASON_RESISTING);
    if (suspect->heat <= inquiry->why->one_star) {
        SAY(inquiry, cooled);
    } else if (unseen < suspect->cool_ticks) {
        SAY(inquiry, cooling_waits, tenths_of_ticks(inquiry, suspect->cool_ticks - unseen));
    } else if (!suspect->seen) {
        SAY(inquiry, cooling, tenths_of_ticks(inquiry, unseen));
    }
    SAY_WITH(inquiry, losing_setting(inquiry), losing,
             tenths_of_ticks(inquiry, fmax(suspect->lose_ticks - unseen, 0)),
             tenths_of_ticks(inquiry, unseen), tenths_of_ticks(inquiry, suspect->lose_ticks));
}

static void explain_units(const Inquiry *inquiry) {
    const Frame *frame = inquiry->frame;
    if (!(frame->present & TABLE_BIT(REASONS))) {
        SAY(inquiry, reasons_unavailable);
    }
    why_explain_reasons(inquiry, REASON_DISPATCH_FULL, REASON_DISPATCH_BLOCKED);
    if (!(frame->present & TABLE_BIT(UNITS))) {
        SAY(inquiry, units_unavailable);
    }
    const Units *units = &frame->units;
    for (uint32_t row = 0; row < units->count; row++) {
        bool after = units->player[row] == (int32_t)inquiry->player;
        uint32_t car = after ? body_row(&frame->bodies, units->car[row]) : NO_ROW;
        if (car != NO_ROW) {
            SAY(inquiry, unit, units->id[row], units->profile[row], units->task[row],
                tenths(inquiry_distance(inquiry, body_position(&frame->bodies, car))));
        }
    }
}

static void explain_helicopters(const Inquiry *inquiry) {
    const AirUnits *air = &inquiry->frame->air_units;
    why_explain_reasons(inquiry, REASON_HELICOPTER_DELAY, REASON_HELICOPTER_DELAY);
    for (uint32_t row = 0; row < air->count; row++) {
        if (air->player[row] == (int32_t)inquiry->player) {
            SAY(inquiry, helicopter, air->id[row], air->task[row],
                tenths(inquiry_distance(inquiry, vec(air->x[row], air->y[row]))));
        }
    }
}

static void explain_respray(const Inquiry *inquiry, const PastEvent *respray) {
    why_explain_reasons(inquiry, REASON_GARAGE_UNSEEN, REASON_GARAGE_WATCHED);
    if (!respray->happened) {
        return;
    }
    int32_t time = tenths_of_ticks(inquiry, respray->tick);
    if (respray->event.a != 0) {
        SAY(inquiry, respray_cleared, time);
    } else if (respray->event.actor != NO_ID) {
        SAY(inquiry, respray_failed, time, respray->event.actor);
    } else {
        SAY(inquiry, respray_failed_unnamed, time);
    }
}

static void explain_arrest(const Inquiry *inquiry, const PastEvent *arrest) {
    why_explain_reasons(inquiry, REASON_ARREST_TIMER, REASON_ARREST_MOVING);
    if (arrest->happened) {
        SAY_WITH(inquiry, setting_for_stars(inquiry->why->fine_settings, arrest->event.c), arrested,
                 tenths_of_ticks(inquiry, arrest->tick), arrest->event.kind, whole(arrest->event.d));
    }
}

static void explain_fresh_arrest(const Inquiry *inquiry, const PlayerPast *past) {
    const EventsRow *arrest = &past->arrest.event, *down = &past->down.event;
    bool stars_gone = past->stars.event.b == 0; // the police may learn of the arrest a tick later
    SAY(inquiry, stars_at_arrest, whole(arrest->c));
    explain_tallies(inquiry, stars_gone ? past->last_chase : past->crimes);
    explain_change(inquiry, past);
    explain_arrest(inquiry, &past->arrest);
    if (arrest->kind == ARREST_STANDING) {
        SAY(inquiry, arrested_standing);
    } else {
        if (past->down.happened && id_is_person(down->actor) && id_owner(down->actor) == ROLE_POLICE) {
            SAY(inquiry, downed_by, down->actor, tenths_of_ticks(inquiry, past->down.tick));
        }
        SAY(inquiry, arrested_down);
    }
    SAY(inquiry, arrest_place, tenths(arrest->x), tenths(arrest->y), tenths(arrest->a), tenths(arrest->b));
}

static void explain_fresh_respawn(const Inquiry *inquiry, const PlayerPast *past) {
    const PastEvent *down = &past->down, *respawn = &past->respawn;
    if (down->happened) {
        SAY(inquiry, went_down, tenths_of_ticks(inquiry, down->tick), tenths(down->event.x),
            tenths(down->event.y));
    }
    if (down->happened && past->stars.tick >= down->tick) {
        explain_change(inquiry, past);
    }
    SAY(inquiry, respawned, tenths(respawn->event.x), tenths(respawn->event.y),
        tenths_of_ticks(inquiry, respawn->tick));
}

static bool is_fresh(const Why *why, const PastEvent *event, uint32_t tick) {
    return event->happened && tick - event->tick < RESTART_SECONDS * why->tick_rate;
}

bool why_explain_restart(const Why *why, uint32_t tick, uint32_t player, WhyLines *lines) {
    INVARIANT(player < why->player_count);
    const Inquiry inquiry = {.why = why, .player = player, .row = NO_ROW, .lines = lines};
    const PlayerPast *past = &why->pasts[player];
    if (is_fresh(why, &past->arrest, tick)) {
        explain_fresh_arrest(&inquiry, past);
        return true;
    }
    if (is_fresh(why, &past->respawn, tick)) {
        explain_fresh_respawn(&inquiry, past);
        if (past->respawn.event.d > 0) {
            SAY(&inquiry, death_fined, whole(past->respawn.event.d));
        }
        return true;
    }
    return false;
}

static void find_player(Inquiry *inquiry) {
    const Frame *frame = inquiry->frame;
    uint32_t row = table_lower_bound(&frame->bodies.table, person_id(ROLE_PLAYERS, inquiry->player, 0));
    if (row == frame->bodies.count || id_player(frame->bodies.id[row]) != (int32_t)inquiry->player) {
        return;
    }
    inquiry->row = row;
    inquiry->body = frame->bodies.id[row];
    uint32_t suspect = table_find(&frame->suspects.table, inquiry->body);
    inquiry->has_suspect = suspect != NO_ROW;
    if (inquiry->has_suspect) {
        inquiry->suspect = suspects_get(&frame->suspects, suspect);
    }
}

void why_explain(const Why *why, const Frame *frame, uint32_t player, WhyLines *lines) {
    INVARIANT(player < why->player_count);
    Inquiry inquiry = {.why = why, .frame = frame, .player = player, .row = NO_ROW, .lines = lines};
    if (frame && why_explain_restart(why, frame->tick, player, lines)) {
        return;
    }
    if (frame) {
        find_player(&inquiry);
    }
    const PlayerPast *past = &why->pasts[player];
    explain_stars(&inquiry, past);
    if (frame && past->teleport.happened && past->teleport.tick == frame->tick) {
        SAY(&inquiry, just_moved);
        return;
    }
    if (frame && inquiry.row != NO_ROW) {
        why_explain_sight(&inquiry);
        if (inquiry.suspect.stars > 0) {
            explain_hearing(&inquiry, &past->heard);
            explain_clocks(&inquiry);
        }
        if (inquiry.suspect.stars > 0 || !(frame->present & TABLE_BIT(SUSPECTS))) {
            explain_units(&inquiry);
            explain_helicopters(&inquiry);
        }
    }
    explain_respray(&inquiry, &past->respray);
    if (past->haul.happened && inquiry.suspect.stars > 0) {
        SAY(&inquiry, hauled_out, past->haul.event.actor, tenths_of_ticks(&inquiry, past->haul.tick));
    }
    explain_arrest(&inquiry, &past->arrest);
    why_explain_reasons(&inquiry, REASON_STRIP_LAID, REASON_ROADBLOCK_NO_PLACE);
}
