// A world's metrics and its list of chases, from public tables alone.
#pragma once

#include "orchestrator/store/counts.h"

// What is added up. Tallies of several worlds merge by adding, but for the two quantiles.
#define SUM_NAMES(X)     \
    X(WORLDS)            \
    X(CRIMES)            \
    X(CHASES)            \
    X(ARRESTS)           \
    X(ESCAPES)           \
    X(RESPRAYS)          \
    X(DEATHS)            \
    X(UNFINISHED)        \
    X(ARRESTED_CHASES)   \
    X(SECONDS_TO_ARREST) \
    X(ONE_STAR)          \
    X(TWO_STARS)         \
    X(THREE_STARS)       \
    X(WANTED)            \
    X(SEEN)              \
    X(DISPATCHES)        \
    X(RAMS)              \
    X(SHOTS)             \
    X(STRIPS)            \
    X(PUNCTURES)         \
    X(FINES)             \
    X(CHASE_SECONDS_P50) \
    X(CHASE_SECONDS_P90) \
    X(TICKS)             \
    X(BODY_TICKS)        \
    X(STALEMATES)        \
    X(FOUR_STARS)        \
    X(FIVE_STARS)        \
    X(SIX_STARS)         \
    X(SEVEN_STARS)       \
    X(EIGHT_STARS)       \
    X(ROADBLOCKS)        \
    X(HELICOPTERS)
#define SUM_ENUM(name) SUM_##name,
typedef enum { SUM_NAMES(SUM_ENUM) SUM_COUNT, MOST_SUMS = SUM_COUNT + MOST_OWN } Sum;

// The metrics that a scenario or a service declares. The nth is the metric METRIC_COUNT + n, and has the sum
// SUM_COUNT + n.
typedef struct {
    uint32_t count;
    char names[MOST_OWN][OWN_NAME_SIZE];
} MetricNames;

// False if the list is full.
bool metric_names_add(MetricNames *own, const char *name);

// The sum of the time at so many stars, from 1 to MOST_STARS.
static inline Sum sum_at_stars(uint32_t stars) {
    return stars <= STOCK_STARS ? SUM_ONE_STAR + stars - 1 : SUM_FOUR_STARS + stars - STOCK_STARS - 1;
}

// A sum is NAN if the services do not publish what it needs, or if its run is older than it. A zeroed tally
// is empty.
typedef struct {
    double sums[MOST_SUMS];
    MetricNames own;
} Tally;

// A metric is one sum over another, so over many seeds it is a ratio of sums, or a mean a world. The
// quantiles are those of one world; studies/chase_lengths.h has those of many.
#define METRICS(X)                                                                                          \
    X(CRIMES, "crimes", CRIMES, WORLDS, "count", "Crimes by players")                                       \
    X(CHASES, "chases", CHASES, WORLDS, "count", "Spells from a player's first star until they have none")  \
    X(ARRESTS, "arrests", ARRESTS, WORLDS, "count", "Arrests that the sim applied")                         \
    X(ESCAPES, "escapes", ESCAPES, WORLDS, "count", "Chases that ended by losing the police")               \
    X(RESPRAYS, "resprays", RESPRAYS, WORLDS, "count", "Chases that ended in a respray")                    \
    X(DEATHS, "deaths", DEATHS, WORLDS, "count", "Chases that ended with the player down, not arrested")    \
    X(UNFINISHED, "unfinished", UNFINISHED, WORLDS, "count", "Chases still on at the end")                  \
    X(ARREST_RATE, "arrest_rate", ARRESTED_CHASES, CHASES, "share", "Share of chases that ended in arrest") \
    X(ESCAPE_RATE, "escape_rate", ESCAPES, CHASES, "share", "Share of chases that ended in an escape")      \
    X(TIME_TO_ARREST, "time_to_arrest", SECONDS_TO_ARREST, ARRESTED_CHASES, "s",                            \
      "Mean time from the first star to the arrest")                                                        \
    X(ONE_STAR_SECONDS, "one_star_seconds", ONE_STAR, WORLDS, "s", "Time at one star, over all players")    \
    X(TWO_STAR_SECONDS, "two_star_seconds", TWO_STARS, WORLDS, "s", "Time at two stars")                    \
    X(THREE_STAR_SECONDS, "three_star_seconds", THREE_STARS, WORLDS, "s", "Time at three stars")            \
    X(WANTED_SECONDS, "wanted_seconds", WANTED, WORLDS, "s", "Time with any star")                          \
    X(SEEN_SECONDS, "seen_seconds", SEEN, WORLDS, "s", "Time wanted and in an officer's sight")             \
    X(DISPATCHES, "dispatches", DISPATCHES, WORLDS, "count", "Police cars sent")                            \
    X(RAMS, "rams", RAMS, WORLDS, "count", "Rams by the police")                                            \
    X(SHOTS, "shots", SHOTS, WORLDS, "count", "Shots by the police")                                        \
    X(STRIPS, "strips", STRIPS, WORLDS, "count", "Nail strips laid")                                        \
    X(PUNCTURES, "punctures", PUNCTURES, WORLDS, "count", "Cars punctured")                                 \
    X(FINES, "fines", FINES, WORLDS, "money", "Fines charged")                                              \
    X(RESPRAY_RATE, "respray_rate", RESPRAYS, CHASES, "share", "Share of chases that ended in a respray")   \
    X(STALEMATES, "stalemates", STALEMATES, WORLDS, "count", "Chases with 90 s within 40 m of one place")   \
    X(FOUR_STAR_SECONDS, "four_star_seconds", FOUR_STARS, WORLDS, "s", "Time at four stars")                \
    X(FIVE_STAR_SECONDS, "five_star_seconds", FIVE_STARS, WORLDS, "s", "Time at five stars")                \
    X(SIX_STAR_SECONDS, "six_star_seconds", SIX_STARS, WORLDS, "s", "Time at six stars")                    \
    X(SEVEN_STAR_SECONDS, "seven_star_seconds", SEVEN_STARS, WORLDS, "s", "Time at seven stars")            \
    X(EIGHT_STAR_SECONDS, "eight_star_seconds", EIGHT_STARS, WORLDS, "s", "Time at eight stars")            \
    X(ROADBLOCKS, "roadblocks", ROADBLOCKS, WORLDS, "count", "Roadblocks set up")                           \
    X(HELICOPTERS, "helicopters", HELICOPTERS, WORLDS, "count", "Helicopters sent")                         \
    X(CHASE_SECONDS_P50, "chase_seconds_p50", CHASE_SECONDS_P50, WORLDS, "s",                               \
      "Half of all chases are over within this")                                                            \
    X(CHASE_SECONDS_P90, "chase_seconds_p90", CHASE_SECONDS_P90, WORLDS, "s",                               \
      "Nine chases in ten are over within this")
#define METRIC_ENUM(constant, ...) METRIC_##constant,
typedef enum { METRICS(METRIC_ENUM) METRIC_COUNT, MOST_METRICS = METRIC_COUNT + MOST_OWN } Metric;

typedef struct {
    const char *name;
    Sum over, under;
    const char *unit, *meaning;
} MetricSpec;

extern const MetricSpec METRIC_SPECS[METRIC_COUNT];

// The built-in metrics and these.
static inline Metric metric_count(const MetricNames *own) {
    return METRIC_COUNT + own->count;
}
// A declared one's name is borrowed from the list, and its meaning is left to metric_meaning.
MetricSpec metric_spec(const MetricNames *own, Metric metric);
// An unknown name is EXIT_USAGE, with the near miss.
bool metric_named(const MetricNames *own, const char *name, Metric *metric, Error *error);
// NAN if it is unavailable, or a rate over nothing.
double metric_value(const Tally *tally, Metric metric);
// The share of chases that are no longer than the metric, or 0 if it is no quantile.
static inline double metric_quantile(Metric metric) {
    return metric == METRIC_CHASE_SECONDS_P50 ? 0.5 : metric == METRIC_CHASE_SECONDS_P90 ? 0.9 : 0;
}
// Of `count` values in order, the first that has this share at or below it.
size_t quantile_index(double share, size_t count);
void tally_put_own(Tally *tally, const char *name, double sum);
// Both must have the same declared metrics, unless one has none.
void tally_add(Tally *total, const Tally *tally);

// It counts the built-in metrics; own_metrics_start adds the others.
Metrics *metrics_new(void);
// Takes each tick's frame, in order.
void metrics_feed(Metrics *metrics, const Frame *frame);

Tally metrics_tally(const Metrics *metrics);
// Lasts until the next frame is fed.
const Chases *metrics_chases(const Metrics *metrics);
// The row of the player's unfinished chase, or NO_ROW.
uint32_t metrics_open_chase(const Metrics *metrics, uint32_t player);
// For `end: chase`: whether any chase is over.
bool metrics_chase_is_over(const Metrics *metrics);
