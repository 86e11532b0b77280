// Adds up a world's frames, and follows each chase from its first star to its outcome.
#include "orchestrator/analysis/metrics.h"

#include "common/memory.h"
#include "orchestrator/suggest.h"

#include <stdlib.h>
#include <string.h>

#define METRIC_SPEC(constant, name, over, under, unit, meaning) \
    {name, SUM_##over, SUM_##under, unit, meaning},
const MetricSpec METRIC_SPECS[METRIC_COUNT] = {METRICS(METRIC_SPEC)};

enum { MOST_STARS = 3 };

// Stored as it is, ahead of the chases: see docs/format.md.
typedef struct {
    uint64_t ticks, body_ticks, star_ticks[MOST_STARS], seen_ticks;
    uint64_t crimes, arrests, dispatches, rams, shots, strips, punctures, fines;
    uint32_t tick_rate;
    TableSet missing; // what some frame lacked
    uint32_t ended_chases, chase_rows;
} StoredCounts;

struct Metrics {
    StoredCounts counts;
    Chases chases;
    uint32_t *latest; // by player: the row of their last chase, or NO_ROW
    size_t player_count, player_capacity;
};

bool metric_named(const char *name, Metric *metric, Error *error) {
    Suggestion suggestion = {.word = name};
    for (Metric candidate = 0; candidate < METRIC_COUNT; candidate++) {
        if (strcasecmp(name, METRIC_SPECS[candidate].name) == 0) {
            *metric = candidate;
            return true;
        }
        suggestion_offer(&suggestion, METRIC_SPECS[candidate].name);
    }
    return fail(error, EXIT_USAGE, "there is no metric '%s'%s", name, suggestion_text(&suggestion));
}

double metric_value(const Tally *tally, Metric metric) {
    double under = tally->sums[METRIC_SPECS[metric].under];
    return under > 0 ? tally->sums[METRIC_SPECS[metric].over] / under : NAN;
}

void tally_add(Tally *total, const Tally *tally) {
    for (Sum sum = 0; sum < SUM_COUNT; sum++) {
        total->sums[sum] += tally->sums[sum];
    }
}

const char *chase_outcome_name(ChaseOutcome outcome) {
#define OUTCOME_NAME(constant, word) word,
    static const char *const names[] = {CHASE_OUTCOMES(OUTCOME_NAME)};
    return names[outcome];
}

Metrics *metrics_new(void) {
    Metrics *metrics = memory_zeroed(1, sizeof *metrics);
    table_init(&metrics->chases.table, chases_schema());
    metrics->counts.tick_rate = 1;
    return metrics;
}

void metrics_free(Metrics *metrics) {
    if (metrics) {
        table_free(&metrics->chases.table);
        free(metrics->latest);
        free(metrics);
    }
}

static uint32_t latest_chase(const Metrics *metrics, uint32_t player) {
    return player < metrics->player_count ? metrics->latest[player] : NO_ROW;
}

uint32_t metrics_open_chase(const Metrics *metrics, uint32_t player) {
    uint32_t row = latest_chase(metrics, player);
    return row != NO_ROW && metrics->chases.outcome[row] == CHASE_UNFINISHED ? row : NO_ROW;
}

// The police and the sim may tell of one arrest a tick apart.
static bool just_ended(const Metrics *metrics, uint32_t player, ChaseOutcome outcome, uint32_t tick) {
    uint32_t row = latest_chase(metrics, player);
    return row != NO_ROW && metrics->chases.outcome[row] == outcome &&
           metrics->chases.last_tick[row] + 1 >= tick;
}

static void set_latest(Metrics *metrics, uint32_t player, uint32_t row) {
    metrics->latest =
        memory_reserve(metrics->latest, &metrics->player_capacity, player + 1, sizeof *metrics->latest);
    while (metrics->player_count <= player) {
        metrics->latest[metrics->player_count++] = NO_ROW;
    }
    metrics->latest[player] = row;
}

Metrics *metrics_copy(const Metrics *metrics) {
    Metrics *copy = metrics_new();
    copy->counts = metrics->counts;
    table_copy(&copy->chases.table, &metrics->chases.table);
    for (uint32_t row = 0; row < copy->chases.count; row++) {
        set_latest(copy, copy->chases.player[row], row);
    }
    return copy;
}

static Vec2 player_place(const Frame *frame, uint32_t player) {
    uint32_t row = table_lower_bound(&frame->bodies.table, person_id(ROLE_PLAYERS, player, 0));
    bool found = row < frame->bodies.count && id_player(frame->bodies.id[row]) == (int32_t)player;
    return found ? body_position(&frame->bodies, row) : vec(0, 0);
}

static void keep_chase_on(Metrics *metrics, const Frame *frame, uint32_t player, uint8_t stars) {
    Chases *chases = &metrics->chases;
    uint32_t row = metrics_open_chase(metrics, player);
    if (row == NO_ROW) {
        Vec2 place = player_place(frame, player);
        row = chases_add(
            chases,
            (ChasesRow){.player = player, .first_tick = frame->tick, .start_x = place.x, .start_y = place.y});
        set_latest(metrics, player, row);
    }
    chases->last_tick[row] = frame->tick;
    chases->stars[row] = stars > chases->stars[row] ? stars : chases->stars[row];
}

static void end_chase(Metrics *metrics, uint32_t row, uint32_t tick, ChaseOutcome outcome, Vec2 place) {
    Chases *chases = &metrics->chases;
    metrics->counts.ended_chases += chases->outcome[row] == CHASE_UNFINISHED;
    chases->outcome[row] = outcome;
    chases->last_tick[row] = tick;
    chases->end_x[row] = place.x;
    chases->end_y[row] = place.y;
}

// An arrest is not taken on the police's word: it stays unknown until the sim applies it.
static ChaseOutcome outcome_of(StarsCause cause) {
    switch (cause) {
    case STARS_ESCAPE:
        return CHASE_ESCAPE;
    case STARS_RESPRAY:
        return CHASE_RESPRAY;
    case STARS_DEATH:
        return CHASE_DEATH;
    case STARS_LEAVE:
        return CHASE_LEAVE;
    default:
        return CHASE_UNKNOWN;
    }
}

static void note_stars(Metrics *metrics, const Frame *frame, EventsRow event) {
    uint32_t player = (uint32_t)event.player;
    if (player >= MAX_PLAYERS) {
        return;
    }
    if (event.b >= 1) {
        keep_chase_on(metrics, frame, player, (uint8_t)float_min(event.b, MOST_STARS));
    } else if (metrics_open_chase(metrics, player) != NO_ROW) {
        end_chase(metrics, metrics_open_chase(metrics, player), frame->tick, outcome_of(event.kind),
                  vec(event.x, event.y));
    }
}

static void note_arrest(Metrics *metrics, const Frame *frame, EventsRow event) {
    uint32_t player = (uint32_t)event.player;
    metrics->counts.arrests++;
    metrics->counts.fines += (uint64_t)float_max(event.d, 0);
    if (metrics_open_chase(metrics, player) != NO_ROW ||
        just_ended(metrics, player, CHASE_UNKNOWN, frame->tick)) {
        end_chase(metrics, latest_chase(metrics, player), frame->tick, CHASE_ARREST, vec(event.x, event.y));
    }
}

static void note_police_events(Metrics *metrics, const Frame *frame) {
    const Events *events = &frame->police_events;
    for (uint32_t row = 0; row < events->count; row++) {
        uint8_t type = events->type[row];
        metrics->counts.crimes += type == EVENT_CRIME;
        metrics->counts.dispatches += type == EVENT_DISPATCH;
        metrics->counts.rams += type == EVENT_RAM;
        if (type == EVENT_STARS) {
            note_stars(metrics, frame, events_get(events, row));
        }
    }
}

static void note_sim_events(Metrics *metrics, const Frame *frame) {
    const Events *events = &frame->sim_events;
    for (uint32_t row = 0; row < events->count; row++) {
        uint8_t type = events->type[row];
        metrics->counts.shots += type == EVENT_SHOT && events->c[row] != 0;
        metrics->counts.strips += type == EVENT_STRIP_LAID;
        metrics->counts.punctures += type == EVENT_PUNCTURE;
        if (type == EVENT_ARREST) {
            note_arrest(metrics, frame, events_get(events, row));
        }
    }
}

static void note_suspects(Metrics *metrics, const Frame *frame) {
    const Suspects *suspects = &frame->suspects;
    for (uint32_t row = 0; row < suspects->count; row++) {
        uint32_t player = (uint32_t)id_player(suspects->id[row]);
        uint8_t stars = suspects->stars[row] < MOST_STARS ? suspects->stars[row] : MOST_STARS;
        if (stars == 0 || player >= MAX_PLAYERS) {
            continue;
        }
        metrics->counts.star_ticks[stars - 1]++;
        metrics->counts.seen_ticks += suspects->seen[row] != 0;
        if (!just_ended(metrics, player, CHASE_ARREST, frame->tick)) {
            keep_chase_on(metrics, frame, player, stars);
        }
    }
}

// A police may publish its suspects and no events, or the other way round.
static void settle_open_chases(Metrics *metrics, const Frame *frame) {
    for (uint32_t player = 0; player < metrics->player_count; player++) {
        uint32_t row = metrics_open_chase(metrics, player);
        if (row == NO_ROW || metrics->chases.last_tick[row] == frame->tick) {
            continue;
        }
        if (frame->present & TABLE_BIT(SUSPECTS)) {
            end_chase(metrics, row, frame->tick, CHASE_UNKNOWN, player_place(frame, player));
        } else {
            metrics->chases.last_tick[row] = frame->tick;
        }
    }
}

static uint32_t count_bodies(const Bodies *bodies) {
    uint32_t aboard = 0;
    for (uint32_t row = 0; row < bodies->count; row++) {
        aboard += (uint32_t)id_is_person(bodies->id[row]) & (uint32_t)(bodies->link[row] != NO_ID);
    }
    return bodies->count - aboard;
}

void metrics_feed(Metrics *metrics, const Frame *frame) {
    metrics->counts.ticks++;
    metrics->counts.tick_rate = frame->tick_rate;
    metrics->counts.missing |= ~frame->present;
    metrics->counts.body_ticks += count_bodies(&frame->bodies);
    note_police_events(metrics, frame);
    note_suspects(metrics, frame);
    note_sim_events(metrics, frame);
    settle_open_chases(metrics, frame);
}

static void tally_chases(Tally *tally, const Chases *chases, double tick_rate) {
    uint32_t outcomes[CHASE_OUTCOME_COUNT] = {0};
    uint64_t ticks_to_arrest = 0;
    for (uint32_t row = 0; row < chases->count; row++) {
        outcomes[chases->outcome[row]]++;
        if (chases->outcome[row] == CHASE_ARREST) {
            ticks_to_arrest += chases->last_tick[row] - chases->first_tick[row];
        }
    }
    tally->sums[SUM_CHASES] = chases->count;
    tally->sums[SUM_ARRESTED_CHASES] = outcomes[CHASE_ARREST];
    tally->sums[SUM_ESCAPES] = outcomes[CHASE_ESCAPE];
    tally->sums[SUM_RESPRAYS] = outcomes[CHASE_RESPRAY];
    tally->sums[SUM_DEATHS] = outcomes[CHASE_DEATH];
    tally->sums[SUM_UNFINISHED] = outcomes[CHASE_UNFINISHED];
    tally->sums[SUM_SECONDS_TO_ARREST] = (double)ticks_to_arrest / tick_rate;
}

static void blank_unavailable(Tally *tally, TableSet missing) {
#define SUM_BIT(name) (1U << SUM_##name)
    // Each set of sums needs any one of its tables.
    static const struct {
        TableSet tables;
        uint32_t sums;
    } needs[] = {
        {TABLE_BIT(BODIES), SUM_BIT(BODY_TICKS)},
        {TABLE_BIT(SIM_EVENTS), SUM_BIT(ARRESTS) | SUM_BIT(ARRESTED_CHASES) | SUM_BIT(SECONDS_TO_ARREST) |
                                    SUM_BIT(SHOTS) | SUM_BIT(STRIPS) | SUM_BIT(PUNCTURES) | SUM_BIT(FINES)},
        {TABLE_BIT(POLICE_EVENTS), SUM_BIT(CRIMES) | SUM_BIT(ESCAPES) | SUM_BIT(RESPRAYS) | SUM_BIT(DEATHS) |
                                       SUM_BIT(DISPATCHES) | SUM_BIT(RAMS)},
        {TABLE_BIT(SUSPECTS),
         SUM_BIT(ONE_STAR) | SUM_BIT(TWO_STARS) | SUM_BIT(THREE_STARS) | SUM_BIT(WANTED) | SUM_BIT(SEEN)},
        {TABLE_BIT(SUSPECTS) | TABLE_BIT(POLICE_EVENTS),
         SUM_BIT(CHASES) | SUM_BIT(UNFINISHED) | SUM_BIT(ARRESTED_CHASES) | SUM_BIT(SECONDS_TO_ARREST)},
    };
    for (size_t need = 0; need < COUNT_OF(needs); need++) {
        for (Sum sum = 0; sum < SUM_COUNT; sum++) {
            if ((missing & needs[need].tables) == needs[need].tables && (needs[need].sums >> sum & 1)) {
                tally->sums[sum] = NAN;
            }
        }
    }
}

Tally metrics_tally(const Metrics *metrics) {
    const StoredCounts *counts = &metrics->counts;
    const uint64_t *stars = counts->star_ticks;
    double rate = counts->tick_rate;
    Tally tally = {{
        [SUM_WORLDS] = 1,
        [SUM_CRIMES] = (double)counts->crimes,
        [SUM_ARRESTS] = (double)counts->arrests,
        [SUM_ONE_STAR] = (double)stars[0] / rate,
        [SUM_TWO_STARS] = (double)stars[1] / rate,
        [SUM_THREE_STARS] = (double)stars[2] / rate,
        [SUM_WANTED] = (double)(stars[0] + stars[1] + stars[2]) / rate,
        [SUM_SEEN] = (double)counts->seen_ticks / rate,
        [SUM_DISPATCHES] = (double)counts->dispatches,
        [SUM_RAMS] = (double)counts->rams,
        [SUM_SHOTS] = (double)counts->shots,
        [SUM_STRIPS] = (double)counts->strips,
        [SUM_PUNCTURES] = (double)counts->punctures,
        [SUM_FINES] = (double)counts->fines,
        [SUM_TICKS] = (double)counts->ticks,
        [SUM_BODY_TICKS] = (double)counts->body_ticks,
    }};
    tally_chases(&tally, &metrics->chases, rate);
    blank_unavailable(&tally, counts->missing);
    return tally;
}

const Chases *metrics_chases(const Metrics *metrics) {
    return &metrics->chases;
}

bool metrics_chase_is_over(const Metrics *metrics) {
    return metrics->counts.ended_chases > 0;
}

uint8_t *metrics_encode(const Metrics *metrics, size_t *size) {
    StoredCounts counts = metrics->counts;
    counts.chase_rows = metrics->chases.count;
    *size = sizeof counts + table_block_size(chases_schema(), counts.chase_rows);
    uint8_t *bytes = memory_zeroed(*size, 1);
    memcpy(bytes, &counts, sizeof counts);
    table_pack(&metrics->chases.table, bytes + sizeof counts);
    return bytes;
}

static bool chase_is_sound(ChasesRow chase, uint64_t ticks) {
    return chase.player < MAX_PLAYERS && chase.outcome < CHASE_OUTCOME_COUNT && chase.stars <= MOST_STARS &&
           chase.first_tick <= chase.last_tick && chase.last_tick < ticks &&
           isfinite(chase.start_x + chase.start_y + chase.end_x + chase.end_y);
}

static bool read_metrics(Metrics *metrics, const uint8_t *bytes, size_t size) {
    StoredCounts *counts = &metrics->counts;
    if (size < sizeof *counts) {
        return false;
    }
    memcpy(counts, bytes, sizeof *counts);
    if (counts->tick_rate == 0 ||
        size != sizeof *counts + table_block_size(chases_schema(), counts->chase_rows)) {
        return false;
    }
    table_unpack(&metrics->chases.table, counts->chase_rows, bytes + sizeof *counts);
    for (uint32_t row = 0; row < counts->chase_rows; row++) {
        if (!chase_is_sound(chases_get(&metrics->chases, row), counts->ticks)) {
            return false;
        }
        set_latest(metrics, metrics->chases.player[row], row);
    }
    return true;
}

Metrics *metrics_decode(const uint8_t *bytes, size_t size, Error *error) {
    Metrics *metrics = metrics_new();
    if (!read_metrics(metrics, bytes, size)) {
        error_set(error, EXIT_USAGE, "its metrics make no sense");
        metrics_free(metrics);
        return NULL;
    }
    return metrics;
}
