// Steps a level's world, and times each tick.
#include "orchestrator/studies/load/measurement.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/json.h"
#include "orchestrator/pace.h"
#include "orchestrator/studies/load/served_measurement.h"
#include "orchestrator/studies/load/tick_sums.h"

#include <stdlib.h>

// In simulated seconds: time for the traffic to appear and to get going.
#define SHORTEST_WARM_UP 5.0
// A warm-up goes a little past what counts as full, so that the hold does not start on the edge.
#define WARM_UP_MARGIN 0.92
enum { MEMORY_SAMPLES = 20 };

static bool step(LevelSetup *level_setup, TickSums *sums, Error *error) {
    if (!interrupt_check(error) || !cluster_step(level_setup->cluster, error)) {
        return false;
    }
    sums->digest = digest_add(sums->digest, world_hashes(level_setup->world));
    return true;
}

bool measurement_is_warm(const LevelSetup *level_setup, const LoadMethod *method, uint32_t ticks,
                         const Frame *frame) {
    return ticks >= method->longest_warm_up * level_setup->tick_rate ||
           (ticks >= SHORTEST_WARM_UP * level_setup->tick_rate &&
            units_are_full(world_counts(frame).units * WARM_UP_MARGIN, units_due_for(level_setup)));
}

static bool warm_up(LevelSetup *level_setup, const LoadMethod *method, TickSums *sums, Error *error) {
    for (; !measurement_is_warm(level_setup, method, sums->warm_up_ticks, world_frame(level_setup->world));
         sums->warm_up_ticks++) {
        if (!step(level_setup, sums, error)) {
            return false;
        }
    }
    return true;
}

static uint64_t next_due(const LevelSetup *level_setup, const TickSums *sums) {
    return sums->started + (uint64_t)sums->ticks * NANOSECONDS_A_SECOND / level_setup->tick_rate;
}

// The hold's clock stands still for any of the sampling that would keep a tick waiting.
static void sample_between_ticks(const LevelSetup *level_setup, const LoadMethod *method, TickSums *sums) {
    uint64_t free_until = clock_nanoseconds();
    if (method->realtime && next_due(level_setup, sums) > free_until) {
        free_until = next_due(level_setup, sums);
    }
    tick_sums_sample_memory(sums);
    uint64_t now = clock_nanoseconds();
    sums->started += now > free_until ? now - free_until : 0;
}

// Paced, every tick has a moment at which it is due, and its time counts from then. So the ticks that queue
// up behind a stall are all slow, as they are to a player, and not only the one that stalled.
static bool measure_tick(LevelSetup *level_setup, const LoadMethod *method, TickSums *sums, Error *error) {
    uint64_t due = next_due(level_setup, sums);
    if (method->realtime) {
        pace_sleep_until((double)due / NANOSECONDS_A_SECOND);
    }
    uint64_t begun = clock_nanoseconds();
    if (!step(level_setup, sums, error)) {
        return false;
    }
    sums->finished = clock_nanoseconds();
    tick_sums_add_frame(sums, world_frame(level_setup->world), &level_setup->settings);
    tick_sums_add_tick(sums, sums->finished - (method->realtime ? due : begun), sums->finished - begun);
    if (method->profiler) {
        profiler_note(method->profiler, cluster_timing(level_setup->cluster),
                      world_frame(level_setup->world)->tick);
    }
    return true;
}

uint32_t measurement_ticks(const LevelSetup *level_setup, const LoadMethod *method) {
    return (uint32_t)fmax(1, round(method->hold * level_setup->tick_rate));
}

static bool hold(LevelSetup *level_setup, const LoadMethod *method, TickSums *sums, Error *error) {
    sums->planned = measurement_ticks(level_setup, method);
    uint32_t between_samples = level_setup->tick_rate + sums->planned / MEMORY_SAMPLES;
    tick_sums_sample_memory(sums);
    tick_sums_start(sums);
    while (sums->ticks < sums->planned) {
        if (!measure_tick(level_setup, method, sums, error)) {
            return false;
        }
        if (sums->ticks % between_samples == 0 && sums->ticks < sums->planned) {
            sample_between_ticks(level_setup, method, sums);
        }
    }
    tick_sums_finish(sums);
    if (method->realtime) {
        // The last tick has its whole period, like the others.
        uint64_t end = next_due(level_setup, sums);
        sums->finished = end > sums->finished ? end : sums->finished;
    }
    return true;
}

json_t *measurement_take(LevelSetup *level_setup, const LoadMethod *method, Level level, uint32_t repeat,
                         Error *error) {
    if (level.counts[LOAD_MATCHES] > 0) {
        return served_measurement_take(level_setup, method, level, repeat, error);
    }
    if (!level_setup_load(level_setup, level, error)) {
        return NULL;
    }
    TickSums *sums = memory_zeroed(1, sizeof *sums);
    sums->tick_rate = level_setup->tick_rate;
    sums->meters.cluster = level_setup->cluster;
    bool ok = warm_up(level_setup, method, sums, error) && hold(level_setup, method, sums, error);
    json_t *measurement = ok ? tick_sums_measurement(sums, level_setup, level, repeat) : NULL;
    if (method->profiler) {
        profiler_write_level(method->profiler, level);
    }
    meters_free(&sums->meters);
    free(sums);
    return measurement;
}

bool measurement_replay(LevelSetup *level_setup, const LoadMethod *method, const json_t *measurement,
                        bool *is_same, Error *error) {
    TickSums *sums = memory_zeroed(1, sizeof *sums);
    bool ok = level_setup_load(level_setup, level_in(measurement), error) &&
              warm_up(level_setup, method, sums, error);
    for (uint32_t tick = 0; ok && tick < measurement_ticks(level_setup, method); tick++) {
        ok = step(level_setup, sums, error);
    }
    json_t *digest = hash_json(sums->digest);
    *is_same = json_equal(digest, json_object_get(measurement, "digest"));
    json_decref(digest);
    free(sums);
    return ok;
}

bool measurement_is_sound(const json_t *measurement) {
    Histogram histogram = {0};
    return json_is_integer(json_object_get(measurement, "repeat")) &&
           json_is_object(json_object_get(measurement, "means")) &&
           json_number_value(json_object_get(measurement, "wall_seconds")) > 0 &&
           histogram_merge(&histogram, json_object_get(measurement, "wall")) &&
           histogram_merge(&histogram, json_object_get(measurement, "cpu"));
}
