// What has been counted in a world so far, as a run stores it: counts by name, and the chases.
// orchestrator/analysis/metrics.h does the counting, and makes metrics of it.
#pragma once

#include "common/model/frame.h"
#include "common/model/ladder.h"

#include <jansson.h>

#define CHASE_OUTCOMES(X)             \
    X(CHASE_UNFINISHED, "unfinished") \
    X(CHASE_ARREST, "arrest")         \
    X(CHASE_ESCAPE, "escape")         \
    X(CHASE_RESPRAY, "respray")       \
    X(CHASE_DEATH, "death")           \
    X(CHASE_LEAVE, "leave")           \
    X(CHASE_UNKNOWN, "unknown") /* the stars went, and the police did not say why */
typedef enum { CHASE_OUTCOMES(WORD_ENUM) CHASE_OUTCOME_COUNT } ChaseOutcome;

const char *chase_outcome_name(ChaseOutcome outcome);

// In the order in which they began. An unfinished chase ends at the latest tick and has no end place.
// A column that a stored run lacks is read as zeros.
#define CHASE_COLUMNS(X)                        \
    X(u32, player)                              \
    X(u32, first_tick)                          \
    X(u32, last_tick)                           \
    X(f32, start_x)                             \
    X(f32, start_y)                             \
    X(f32, end_x)                               \
    X(f32, end_y)                               \
    X(u8, stars) /* the most that it reached */ \
    X(u8, outcome)                              \
    X(u8, is_stalemate)
DECLARE_TABLE(Chases, chases, CHASE_COLUMNS);

// Where each player has lately been while wanted, in blocks of equal length by player. A tick of 0 ends a
// block.
#define RECENT_PLACE_COLUMNS(X)       \
    X(u32, tick) /* counted from 1 */ \
    X(f32, x)                         \
    X(f32, y)
DECLARE_TABLE(RecentPlaces, recent_places, RECENT_PLACE_COLUMNS);

enum { MOST_FOUND_COUNTS = 48 };

typedef struct {
    json_t *counts; // reals by name; one that was not counted from the first tick is not there
    json_t *found[MOST_FOUND_COUNTS]; // those that a tick has already looked up, by its own numbers
    uint32_t ticks, tick_rate;
    TableSet missing; // what some frame lacked
    Chases chases;
    RecentPlaces recent_places;

    // These follow from the chases.
    uint32_t ended_chases;
    uint32_t *latest; // by player: the row of their last chase, or NO_ROW
    size_t player_count, player_capacity;
} Metrics;

// Takes over `counts`.
Metrics *metrics_with_counts(json_t *counts);
Metrics *metrics_copy(const Metrics *metrics);
void metrics_free(Metrics *metrics);
// Gives its row.
uint32_t metrics_add_chase(Metrics *metrics, ChasesRow chase);

// As bytes that the caller frees; and back, or NULL if they make no sense.
uint8_t *metrics_encode(const Metrics *metrics, size_t *size);
Metrics *metrics_decode(const uint8_t *bytes, size_t size, Error *error);
