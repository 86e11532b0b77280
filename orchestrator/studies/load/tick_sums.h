// What is added up over the ticks of a hold, and the measurement that comes of it.
#pragma once

#include "orchestrator/studies/load/histogram.h"
#include "orchestrator/studies/load/meters.h"
#include "orchestrator/studies/load/world_counts.h"

enum { NANOSECONDS_A_SECOND = 1000000000, COURSE_POINTS = 150 };

// Start with zeros, `tick_rate`, `planned` and the meters' cluster. Times are in nanoseconds.
typedef struct {
    uint32_t tick_rate, warm_up_ticks, planned, ticks, late, restarts;
    uint64_t digest, started, finished;
    Meters meters;
    Histogram wall, cpu;
    uint64_t course[COURSE_POINTS]; // the worst tick in each stretch of the hold
    double services[ROLE_COUNT], hashing, transport, bots, busy, bytes, table_bytes, core_wait;
    bool has_stock_players;
    const char *shortage_cause;
    LoadCounts counts;
    Footprint peak;
    double first_memory, last_memory;
} TickSums;

// It takes milliseconds, and must come once before the hold.
void tick_sums_sample_memory(TickSums *sums);
void tick_sums_start(TickSums *sums);
// For each world of a tick, and then for the tick: how long it took as it is judged, and how long at work.
void tick_sums_add_frame(TickSums *sums, const Frame *frame, const Settings *settings);
void tick_sums_add_tick(TickSums *sums, uint64_t duration, uint64_t busy);
// The last call that needs the cluster.
void tick_sums_finish(TickSums *sums);
json_t *tick_sums_measurement(const TickSums *sums, const LevelSetup *level_setup, Level level,
                              uint32_t repeat);
