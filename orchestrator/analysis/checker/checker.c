// Takes a run's events and frames in order, and has each tick judged.
#include "common/memory.h"
#include "orchestrator/analysis/checker/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define RULE_LABEL(constant, label, summary) label,
#define RULE_SUMMARY(constant, label, summary) summary,

static const TableSlot OWN_TABLES[] = {
    TABLE_SLOT(Checker, police, events),        TABLE_SLOT(Checker, sim, events),
    TABLE_SLOT(Checker, acts, events),          TABLE_SLOT(Checker, units, unit_records),
    TABLE_SLOT(Checker, crimes, crime_records), TABLE_SLOT(Checker, entries, entries),
    TABLE_SLOT(Checker, strips, strip_records), TABLE_SLOT(Checker, trails, trails),
    TABLE_SLOT(Checker, paces, paces),          TABLE_SLOT(Checker, reseated, reseated),
    TABLE_SLOT(Checker, shoves, shoves),        TABLE_SLOT(Checker, borrowed_cars, borrowed_cars),
};
static const PublicTable KEPT_TABLES[] = {PUBLIC_BODIES,         PUBLIC_POCKETS,  PUBLIC_STRIPS,
                                          PUBLIC_SUSPECTS,       PUBLIC_UNITS,    PUBLIC_BRIEFS,
                                          PUBLIC_ROADBLOCK_CARS, PUBLIC_AIR_UNITS};

const char *rule_label(Rule rule) {
    static const char *const LABELS[] = {CHECKED_RULES(RULE_LABEL)};
    return LABELS[rule];
}

const char *rule_summary(Rule rule) {
    static const char *const SUMMARIES[] = {CHECKED_RULES(RULE_SUMMARY)};
    return SUMMARIES[rule];
}

bool judge(Checker *checker, Rule rule, int32_t player, bool holds, const char *format, ...) {
    Findings *findings = &checker->findings;
    if (checker->tick < checker->first_tick || checker->awaits_first_frame ||
        (player != NO_PLAYER && checker->accounts[player].inherited)) {
        return holds;
    }
    findings->judged[rule]++;
    findings->breach_count += !holds;
    if (!holds && findings->broken[rule]++ < BREACHES_KEPT_A_RULE) {
        Breach *breach = &findings->kept[findings->kept_count++];
        *breach = (Breach){.rule = rule, .tick = checker->tick, .player = player};
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(breach->text, sizeof breach->text, format, arguments);
        va_end(arguments);
    }
    return holds;
}

uint32_t event_about(const Events *events, EventType type, int32_t player) {
    for (uint32_t row = 0; row < events->count; row++) {
        if (events->type[row] == type && events->player[row] == player) {
            return row;
        }
    }
    return NO_ROW;
}

static Account new_account(void) {
    return (Account){.clock_tick = NEVER,
                     .response_end = NEVER,
                     .moving_tick = NEVER,
                     .chase_tick = NEVER,
                     .turn_tick = NEVER,
                     .ram_stars_tick = NEVER,
                     .swerve_tick = NEVER,
                     .speeding_tick = NEVER,
                     .strip_tick = NEVER,
                     .roadblock_tick = NEVER,
                     .helicopter_due = NEVER,
                     .rammed_tick = NEVER,
                     .standing_since = NEVER,
                     .unfit_tick = NEVER,
                     .spot_since = NEVER};
}

Checker *checker_open(const City *city, const Settings *settings, uint32_t tick_rate, uint32_t first_tick) {
    Checker *checker = memory_zeroed(1, sizeof *checker);
    checker->city = city;
    checker->rules = rulebook_from(settings);
    checker->tick_rate = tick_rate;
    checker->first_tick = first_tick;
    tables_init(checker, OWN_TABLES, COUNT_OF(OWN_TABLES));
    for (size_t i = 0; i < COUNT_OF(KEPT_TABLES); i++) {
        table_init(frame_table(&checker->before, KEPT_TABLES[i]), PUBLIC_SPECS[KEPT_TABLES[i]].slot.schema());
    }
    for (int32_t player = 0; player < MAX_PLAYERS; player++) {
        checker->accounts[player] = new_account();
    }
    return checker;
}

void checker_take_event(Checker *checker, uint32_t tick, const EventsRow *event) {
    bool is_sound = event->player >= NO_PLAYER && event->player < MAX_PLAYERS;
    // Every event of the police's is about a player.
    if (!is_sound || (event->type > POLICE_EVENTS_BASE && event->player == NO_PLAYER)) {
        return;
    }
    MEMORY_APPEND(checker->waiting, checker->waiting_count, checker->waiting_capacity,
                  (TimedEvent){tick, *event});
    if (event->type == EVENT_ENTERED || event->type == EVENT_EXITED) {
        Reseated *reseated = &checker->reseated;
        reseated_insert(reseated, table_lower_bound(&reseated->table, event->actor),
                        (ReseatedRow){event->actor});
    }
    checker->player_end = event->player < checker->player_end ? checker->player_end : event->player + 1;
}

// What a fork takes over is not judged until it has run its course.
static void note_inheritance(Checker *checker) {
    for (int32_t player = 0; player < checker->player_end; player++) {
        Account *account = &checker->accounts[player];
        bool is_open = account->heat > 0 || account->stars > 0 || account->units > 0;
        account->inherited =
            account->lacks_past || (is_open && (account->inherited || checker->tick < checker->first_tick));
    }
}

static void judge_frame(Checker *checker) {
    judge_unnoticed_speeding(checker);
    judge_heat_in_frame(checker);
    judge_sight_in_frame(checker);
    judge_contact_in_frame(checker);
    judge_arrests_in_frame(checker);
    judge_dispatch_in_frame(checker);
    judge_units_in_frame(checker);
    judge_strips_in_frame(checker);
    judge_roadblocks_in_frame(checker);
    judge_helicopters_in_frame(checker);
    judge_world_in_frame(checker);
}

static void judge_tick(Checker *checker) {
    note_comings_and_goings(checker);
    judge_crimes(checker);
    judge_heat(checker);
    judge_arrests(checker);
    judge_units(checker);
    judge_hauls(checker);
    judge_strips(checker);
    judge_roadblocks(checker);
    judge_helicopters(checker);
    if (checker->after && checker->tick == checker->after->tick) {
        judge_frame(checker);
    }
    note_inheritance(checker);
}

static void judge_until(Checker *checker, uint32_t end_tick) {
    size_t next = 0;
    for (; checker->tick < end_tick; checker->tick++) {
        table_copy(&checker->acts.table, &checker->sim.table);
        checker->police.count = 0;
        checker->sim.count = 0;
        for (; next < checker->waiting_count && checker->waiting[next].tick <= checker->tick; next++) {
            EventsRow event = checker->waiting[next].row;
            events_add(event.type > POLICE_EVENTS_BASE ? &checker->police : &checker->sim, event);
        }
        judge_tick(checker);
    }
    checker->waiting_count = 0;
    checker->reseated.count = 0;
}

void checker_start_late(Checker *checker, uint32_t tick) {
    checker->tick = tick;
    checker->awaits_first_frame = true;
}

static bool has_unit(const Units *units, int32_t player) {
    uint32_t row = 0;
    while (row < units->count && units->player[row] != player) {
        row++;
    }
    return row < units->count;
}

static void note_units_on_duty(Checker *checker, const Units *units) {
    UnitRecords *records = &checker->units;
    for (uint32_t row = 0; row < units->count; row++) {
        if (units->player[row] != NO_PLAYER && table_find(&records->table, units->id[row]) == NO_ROW) {
            unit_records_insert(records, table_lower_bound(&records->table, units->id[row]),
                                (UnitRecordsRow){.id = units->id[row], .player = units->player[row]});
            checker->accounts[units->player[row]].units++;
        }
    }
}

// The account of a chase whose beginning is missing cannot be kept, so the frames say when it is over.
static void follow_missing_pasts(Checker *checker, const Frame *frame) {
    for (uint32_t row = 0; row < frame->suspects.count; row++) {
        int32_t player = id_player(frame->suspects.id[row]);
        Account *account = &checker->accounts[player];
        if (checker->awaits_first_frame || account->lacks_past) {
            account->inherited = account->lacks_past =
                frame->suspects.heat[row] > 0 || has_unit(&frame->units, player);
            account->heat = frame->suspects.heat[row];
            account->stars = frame->suspects.stars[row];
            account->seen = frame->suspects.seen[row];
            checker->player_end = player < checker->player_end ? checker->player_end : player + 1;
        }
    }
    if (checker->awaits_first_frame) {
        note_units_on_duty(checker, &frame->units);
        checker->first_tick = checker->first_tick > frame->tick ? checker->first_tick : frame->tick + 1;
    }
    checker->awaits_first_frame = false;
}

void checker_take_frame(Checker *checker, const Frame *frame) {
    checker->after = frame;
    judge_until(checker, frame->tick + 1);
    checker->after = NULL;
    follow_missing_pasts(checker, frame);
    for (size_t i = 0; i < COUNT_OF(KEPT_TABLES); i++) {
        table_copy(frame_table(&checker->before, KEPT_TABLES[i]), frame_table(frame, KEPT_TABLES[i]));
    }
    checker->before.tick = frame->tick;
    checker->before.present = TABLE_BIT(BODIES);
}

void checker_take_events(Checker *checker, const Frame *frame) {
    const Events *tables[] = {&frame->police_events, &frame->sim_events};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (uint32_t row = 0; row < tables[i]->count; row++) {
            EventsRow event = events_get(tables[i], row);
            checker_take_event(checker, frame->tick, &event);
        }
    }
}

void checker_close(Checker *checker, uint32_t ticks, Findings *findings) {
    judge_until(checker, ticks);
    checker->findings.traffic_speed = traffic_speed_at_end(checker);
    *findings = checker->findings;
    for (size_t i = 0; i < COUNT_OF(KEPT_TABLES); i++) {
        table_free(frame_table(&checker->before, KEPT_TABLES[i]));
    }
    tables_free(checker, OWN_TABLES, COUNT_OF(OWN_TABLES));
    for (int32_t player = 0; player < checker->player_end; player++) {
        free(checker->watches[player]);
    }
    free(checker->waiting);
    free(checker);
}
