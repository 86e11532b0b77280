// A server's HTTP side, on loopback: /healthz, /readyz and /metrics. No request waits for a tick.
#pragma once

#include "common/base/error.h"
#include "common/base/ids.h"

enum { TICK_BUCKETS = 12 };

// What /metrics shows. None of it tells of a player.
typedef struct {
    uint64_t tick_buckets[TICK_BUCKETS], ticks, late_ticks;
    double tick_seconds, service_seconds[ROLE_COUNT];
    uint64_t restarts, match_faults, write_failures, changes, failed_swaps;
    uint64_t shadow_ticks, shadow_differing_ticks;
    uint32_t matches, running_matches, recorded_matches;
    uint64_t stored_bytes;
} Figures;

void figures_add_tick(Figures *figures, double seconds);

typedef struct Monitor Monitor;

// It is unhealthy once `patience` seconds pass without a tick; 0 for never. NULL on failure.
Monitor *monitor_start(uint32_t port, double patience, Error *error);
// Takes NULL too.
void monitor_stop(Monitor *monitor);
const char *monitor_address(const Monitor *monitor);
// After each tick, and when the server begins to stop.
void monitor_update(Monitor *monitor, const Figures *figures, bool is_serving);
