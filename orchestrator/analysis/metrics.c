// Adds up a world's frames, and follows each chase from its first star to its outcome.
#include "orchestrator/analysis/metrics.h"

#include "common/memory.h"
#include "orchestrator/analysis/own_metrics.h"
#include "orchestrator/analysis/stalemate.h"
#include "orchestrator/suggest.h"

#include <gsl/gsl_statistics_double.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define METRIC_SPEC(constant, name, over, under, unit, meaning) \
    {name, SUM_##over, SUM_##under, unit, meaning},
const MetricSpec METRIC_SPECS[METRIC_COUNT] = {METRICS(METRIC_SPEC)};

// The sums that are counted tick by tick. The others follow from these and from the chases.
static const struct {
    const char *name; // as it is stored
    TableSet needs;
    bool in_ticks; // and its sum is in seconds
} COUNTS[SUM_COUNT] = {
    [SUM_BODY_TICKS] = {"body_ticks", TABLE_BIT(BODIES), false},
    [SUM_ONE_STAR] = {"one_star_ticks", TABLE_BIT(SUSPECTS), true},
    [SUM_TWO_STARS] = {"two_star_ticks", TABLE_BIT(SUSPECTS), true},
    [SUM_THREE_STARS] = {"three_star_ticks", TABLE_BIT(SUSPECTS), true},
    [SUM_FOUR_STARS] = {"four_star_ticks", TABLE_BIT(SUSPECTS), true},
    [SUM_FIVE_STARS] = {"five_star_ticks", TABLE_BIT(SUSPECTS), true},
    [SUM_SIX_STARS] = {"six_star_ticks", TABLE_BIT(SUSPECTS), true},
    [SUM_SEVEN_STARS] = {"seven_star_ticks", TABLE_BIT(SUSPECTS), true},
    [SUM_EIGHT_STARS] = {"eight_star_ticks", TABLE_BIT(SUSPECTS), true},
    [SUM_SEEN] = {"seen_ticks", TABLE_BIT(SUSPECTS), true},
    [SUM_STALEMATES] = {"stalemates", TABLE_BIT(BODIES) | TABLE_BIT(SUSPECTS), false},
    [SUM_CRIMES] = {"crimes", TABLE_BIT(POLICE_EVENTS), false},
    [SUM_DISPATCHES] = {"dispatches", TABLE_BIT(POLICE_EVENTS), false},
    [SUM_RAMS] = {"rams", TABLE_BIT(POLICE_EVENTS), false},
    [SUM_ROADBLOCKS] = {"roadblocks", TABLE_BIT(POLICE_EVENTS), false},
    [SUM_HELICOPTERS] = {"helicopters", TABLE_BIT(POLICE_EVENTS), false},
    [SUM_ARRESTS] = {"arrests", TABLE_BIT(SIM_EVENTS), false},
    [SUM_SHOTS] = {"shots", TABLE_BIT(SIM_EVENTS), false},
    [SUM_STRIPS] = {"strips", TABLE_BIT(SIM_EVENTS), false},
    [SUM_PUNCTURES] = {"punctures", TABLE_BIT(SIM_EVENTS), false},
    [SUM_FINES] = {"fines", TABLE_BIT(SIM_EVENTS), false},
};

bool metric_names_add(MetricNames *own, const char *name) {
    if (own->count == MOST_OWN) {
        return false;
    }
    snprintf(own->names[own->count++], OWN_NAME_SIZE, "%s", name);
    return true;
}

MetricSpec metric_spec(const MetricNames *own, Metric metric) {
    if (metric < METRIC_COUNT) {
        return METRIC_SPECS[metric];
    }
    uint32_t index = metric - METRIC_COUNT;
    return (MetricSpec){.name = own->names[index],
                        .over = SUM_COUNT + index,
                        .under = SUM_WORLDS,
                        .unit = "count",
                        .meaning = ""};
}

bool metric_named(const MetricNames *own, const char *name, Metric *metric, Error *error) {
    Suggestion suggestion = {.word = name};
    for (Metric candidate = 0; candidate < metric_count(own); candidate++) {
        if (strcasecmp(name, metric_spec(own, candidate).name) == 0) {
            *metric = candidate;
            return true;
        }
        suggestion_offer(&suggestion, metric_spec(own, candidate).name);
    }
    return fail(error, EXIT_USAGE, "there is no metric '%s'%s", name, suggestion_text(&suggestion));
}

double metric_value(const Tally *tally, Metric metric) {
    MetricSpec spec = metric_spec(&tally->own, metric);
    double under = tally->sums[spec.under];
    return under > 0 ? tally->sums[spec.over] / under : NAN;
}

size_t quantile_index(double share, size_t count) {
    const double rounding = 1e-9;
    return (size_t)ceil(share * (double)count - rounding) - 1;
}

void tally_put_own(Tally *tally, const char *name, double sum) {
    if (metric_names_add(&tally->own, name)) {
        tally->sums[SUM_COUNT + tally->own.count - 1] = sum;
    }
}

void tally_add(Tally *total, const Tally *tally) {
    if (tally->own.count > total->own.count) {
        total->own = tally->own;
    }
    for (Sum sum = 0; sum < SUM_COUNT + tally->own.count; sum++) {
        total->sums[sum] += tally->sums[sum];
    }
    total->sums[SUM_CHASE_SECONDS_P50] = total->sums[SUM_CHASE_SECONDS_P90] = NAN;
}

Metrics *metrics_new(void) {
    json_t *counts = json_object();
    for (Sum sum = 0; sum < SUM_COUNT; sum++) {
        if (COUNTS[sum].name) {
            json_object_set_new(counts, COUNTS[sum].name, json_real(0));
        }
    }
    return metrics_with_counts(counts);
}

// A count that a stored run began without stays out of it.
static void count(Metrics *metrics, Sum sum, double amount) {
    static_assert((int)SUM_COUNT <= (int)MOST_FOUND_COUNTS, "every sum needs a place");
    if (amount == 0) {
        return;
    }
    json_t **total = &metrics->found[sum];
    *total = *total ? *total : json_object_get(metrics->counts, COUNTS[sum].name);
    if (*total) {
        json_real_set(*total, json_real_value(*total) + amount);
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
        row = metrics_add_chase(
            metrics,
            (ChasesRow){.player = player, .first_tick = frame->tick, .start_x = place.x, .start_y = place.y});
    }
    chases->last_tick[row] = frame->tick;
    chases->stars[row] = stars > chases->stars[row] ? stars : chases->stars[row];
}

static void end_chase(Metrics *metrics, uint32_t row, uint32_t tick, ChaseOutcome outcome, Vec2 place) {
    Chases *chases = &metrics->chases;
    metrics->ended_chases += chases->outcome[row] == CHASE_UNFINISHED;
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
    count(metrics, SUM_ARRESTS, 1);
    count(metrics, SUM_FINES, floorf(float_max(event.d, 0)));
    if (metrics_open_chase(metrics, player) != NO_ROW ||
        just_ended(metrics, player, CHASE_UNKNOWN, frame->tick)) {
        end_chase(metrics, latest_chase(metrics, player), frame->tick, CHASE_ARREST, vec(event.x, event.y));
    }
}

static void note_police_events(Metrics *metrics, const Frame *frame) {
    const Events *events = &frame->police_events;
    for (uint32_t row = 0; row < events->count; row++) {
        uint8_t type = events->type[row];
        count(metrics, SUM_CRIMES, type == EVENT_CRIME);
        count(metrics, SUM_DISPATCHES, type == EVENT_DISPATCH);
        count(metrics, SUM_RAMS, type == EVENT_RAM);
        count(metrics, SUM_ROADBLOCKS, type == EVENT_ROADBLOCK);
        count(metrics, SUM_HELICOPTERS, type == EVENT_HELICOPTER);
        if (type == EVENT_STARS) {
            note_stars(metrics, frame, events_get(events, row));
        }
    }
}

static void note_sim_events(Metrics *metrics, const Frame *frame) {
    const Events *events = &frame->sim_events;
    for (uint32_t row = 0; row < events->count; row++) {
        uint8_t type = events->type[row];
        count(metrics, SUM_SHOTS, type == EVENT_SHOT && events->c[row] != 0);
        count(metrics, SUM_STRIPS, type == EVENT_STRIP_LAID);
        count(metrics, SUM_PUNCTURES, type == EVENT_PUNCTURE);
        count(metrics, SUM_FINES, type == EVENT_RESPAWNED ? floorf(float_max(events->d[row], 0)) : 0);
        if (type == EVENT_ARREST) {
            note_arrest(metrics, frame, events_get(events, row));
        }
    }
}

// The watch is kept in a table, so that a resumed run goes on with it.
static void watch_for_stalemate(Metrics *metrics, const Frame *frame, uint32_t player) {
    uint32_t chase = metrics_open_chase(metrics, player), first = player * STALEMATE_PLACES;
    uint32_t age = frame->tick - metrics->chases.first_tick[chase];
    if (age % frame->tick_rate != 0 || metrics->chases.is_stalemate[chase]) {
        return;
    }
    RecentPlaces *places = &metrics->recent_places;
    while (places->count < first + STALEMATE_PLACES) {
        recent_places_add(places, (RecentPlacesRow){0});
    }
    StalemateWatch watch = {0};
    for (uint32_t row = first; age > 0 && watch.count < STALEMATE_PLACES && places->tick[row] > 0; row++) {
        watch.ticks[watch.count] = places->tick[row];
        watch.places[watch.count++] = vec(places->x[row], places->y[row]);
    }
    bool is_stalemate =
        stalemate_note(&watch, frame->tick + 1, frame->tick_rate, player_place(frame, player));
    metrics->chases.is_stalemate[chase] = is_stalemate;
    count(metrics, SUM_STALEMATES, is_stalemate);
    for (uint32_t i = 0; i < STALEMATE_PLACES; i++) {
        RecentPlacesRow place = {watch.ticks[i], watch.places[i].x, watch.places[i].y};
        recent_places_set(places, first + i, i < watch.count ? place : (RecentPlacesRow){0});
    }
}

static void note_suspects(Metrics *metrics, const Frame *frame) {
    const Suspects *suspects = &frame->suspects;
    for (uint32_t row = 0; row < suspects->count; row++) {
        uint32_t player = (uint32_t)id_player(suspects->id[row]);
        uint8_t stars = suspects->stars[row];
        if (stars == 0 || player >= MAX_PLAYERS) {
            continue;
        }
        count(metrics, sum_at_stars(stars), 1);
        count(metrics, SUM_SEEN, suspects->seen[row] != 0);
        if (!just_ended(metrics, player, CHASE_ARREST, frame->tick)) {
            keep_chase_on(metrics, frame, player, stars);
            watch_for_stalemate(metrics, frame, player);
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
    metrics->ticks++;
    metrics->tick_rate = frame->tick_rate;
    metrics->missing |= ~frame->present;
    count(metrics, SUM_BODY_TICKS, count_bodies(&frame->bodies));
    note_police_events(metrics, frame);
    note_suspects(metrics, frame);
    note_sim_events(metrics, frame);
    settle_open_chases(metrics, frame);
    own_metrics_feed(metrics, frame);
}

// `value`, unless some frame lacked any of the tables.
static double given(const Metrics *metrics, TableSet tables, double value) {
    return metrics->missing & tables ? NAN : value;
}

static double length_quantile(const Metrics *metrics, Metric metric) {
    const Chases *chases = &metrics->chases;
    if (chases->count == 0) {
        return NAN;
    }
    double *ticks = memory_zeroed(chases->count, sizeof *ticks);
    for (uint32_t row = 0; row < chases->count; row++) {
        ticks[row] = chases->last_tick[row] - chases->first_tick[row];
    }
    double quantile =
        gsl_stats_select(ticks, 1, chases->count, quantile_index(metric_quantile(metric), chases->count));
    free(ticks);
    return quantile / metrics->tick_rate;
}

static void tally_chases(Tally *tally, const Metrics *metrics) {
    const Chases *chases = &metrics->chases;
    uint32_t outcomes[CHASE_OUTCOME_COUNT] = {0};
    uint64_t ticks_to_arrest = 0;
    for (uint32_t row = 0; row < chases->count; row++) {
        outcomes[chases->outcome[row]]++;
        if (chases->outcome[row] == CHASE_ARREST) {
            ticks_to_arrest += chases->last_tick[row] - chases->first_tick[row];
        }
    }
    // Either of the police's tables tells of a chase; only their events tell how it ended.
    TableSet endings = TABLE_BIT(POLICE_EVENTS);
    TableSet stars = metrics->missing & endings ? TABLE_BIT(SUSPECTS) : endings;
    TableSet arrests = stars | TABLE_BIT(SIM_EVENTS);
    double *sums = tally->sums;
    sums[SUM_CHASES] = given(metrics, stars, chases->count);
    sums[SUM_CHASE_SECONDS_P50] = given(metrics, stars, length_quantile(metrics, METRIC_CHASE_SECONDS_P50));
    sums[SUM_CHASE_SECONDS_P90] = given(metrics, stars, length_quantile(metrics, METRIC_CHASE_SECONDS_P90));
    sums[SUM_UNFINISHED] = given(metrics, stars, outcomes[CHASE_UNFINISHED]);
    sums[SUM_ESCAPES] = given(metrics, endings, outcomes[CHASE_ESCAPE]);
    sums[SUM_RESPRAYS] = given(metrics, endings, outcomes[CHASE_RESPRAY]);
    sums[SUM_DEATHS] = given(metrics, endings, outcomes[CHASE_DEATH]);
    sums[SUM_ARRESTED_CHASES] = given(metrics, arrests, outcomes[CHASE_ARREST]);
    sums[SUM_SECONDS_TO_ARREST] = given(metrics, arrests, (double)ticks_to_arrest / metrics->tick_rate);
}

static double counted(const Metrics *metrics, Sum sum) {
    const json_t *total = COUNTS[sum].name ? json_object_get(metrics->counts, COUNTS[sum].name) : NULL;
    return total ? given(metrics, COUNTS[sum].needs, json_real_value(total)) : NAN;
}

Tally metrics_tally(const Metrics *metrics) {
    Tally tally = {0};
    for (Sum sum = 0; sum < SUM_COUNT; sum++) {
        tally.sums[sum] = counted(metrics, sum) / (COUNTS[sum].in_ticks ? metrics->tick_rate : 1);
    }
    // A run that is older than a higher star's count had no such star.
    double wanted_ticks = counted(metrics, SUM_ONE_STAR);
    for (uint32_t stars = 2; stars <= MOST_STARS; stars++) {
        wanted_ticks += fmax(counted(metrics, sum_at_stars(stars)), 0);
    }
    tally.sums[SUM_WANTED] = wanted_ticks / metrics->tick_rate;
    tally.sums[SUM_WORLDS] = 1;
    tally.sums[SUM_TICKS] = metrics->ticks;
    tally_chases(&tally, metrics);
    own_metrics_tally(metrics, &tally);
    return tally;
}

const Chases *metrics_chases(const Metrics *metrics) {
    return &metrics->chases;
}

bool metrics_chase_is_over(const Metrics *metrics) {
    return metrics->ended_chases > 0;
}
