// Steps a level's world, and times each tick.
#include "orchestrator/studies/load/measurement.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/json.h"
#include "orchestrator/pace.h"
#include "orchestrator/studies/load/histogram.h"
#include "orchestrator/studies/load/service_time.h"
#include "orchestrator/studies/load/world_counts.h"

#include <stdlib.h>

// In simulated seconds: time for the traffic to appear and to get going.
#define SHORTEST_WARM_UP 5.0
// A warm-up goes a little past what counts as full, so that the hold does not start on the edge.
#define WARM_UP_MARGIN 0.92
#define NANOSECONDS_A_MILLISECOND 1e6
enum { NANOSECONDS_A_SECOND = 1000000000, COURSE_POINTS = 150, MEMORY_SAMPLES = 20 };

// Sums over the ticks that are measured. Times are in nanoseconds.
typedef struct {
    uint32_t warm_up_ticks, planned, ticks, late;
    uint64_t digest, started, finished;
    Meters meters;
    Histogram wall, cpu;
    uint64_t course[COURSE_POINTS]; // the worst tick in each stretch of the hold
    double services[ROLE_COUNT], hashing, transport, bots, busy, bytes, table_bytes;
    LoadCounts counts;
    Footprint peak;
    double first_memory, last_memory;
} Sums;

static bool step(LevelSetup *level_setup, Sums *sums, Error *error) {
    if (interrupt_requested()) {
        return fail(error, EXIT_INTERRUPTED, "interrupted");
    }
    if (!cluster_step(level_setup->cluster, error)) {
        return false;
    }
    sums->digest = digest_add(sums->digest, world_hashes(level_setup->world));
    return true;
}

static bool warm_up(LevelSetup *level_setup, const LoadMethod *method, Sums *sums, Error *error) {
    double units_due = units_due_for(level_setup);
    for (; sums->warm_up_ticks < method->longest_warm_up * level_setup->tick_rate; sums->warm_up_ticks++) {
        if (sums->warm_up_ticks >= SHORTEST_WARM_UP * level_setup->tick_rate &&
            units_are_full(world_counts(world_frame(level_setup->world)).units * WARM_UP_MARGIN, units_due)) {
            break;
        }
        if (!step(level_setup, sums, error)) {
            return false;
        }
    }
    return true;
}

static void split_time(const LevelSetup *level_setup, Sums *sums, CpuTimes cpu, double busy) {
    const StepTiming *timing = cluster_timing(level_setup->cluster);
    TickClocks clocks = {.timing = timing, .cpu = cpu};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        clocks.is_swapped[role] = !cluster_service(level_setup->cluster, role)->stock;
    }
    double accounted = (double)timing->hashing;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        double spent = service_time(&clocks, role),
               hashing = fmin((double)timing->services[role].hashing, spent);
        sums->services[role] += spent - hashing;
        sums->hashing += hashing;
        accounted += spent;
    }
    sums->hashing += (double)timing->hashing;
    sums->transport += fmax(0, busy - accounted);
    sums->bots += service_time(&clocks, ROLE_PLAYERS);
    sums->busy += busy;
    sums->bytes += (double)timing->bytes;
}

static void sample_memory(Sums *sums) {
    Footprint footprint = meters_survey(&sums->meters);
    sums->peak = footprint.total > sums->peak.total ? footprint : sums->peak;
    sums->first_memory = sums->first_memory > 0 ? sums->first_memory : footprint.total;
    sums->last_memory = footprint.total;
}

static void note_tick(const LevelSetup *level_setup, Sums *sums, uint64_t duration) {
    uint64_t *worst = &sums->course[(uint64_t)sums->ticks * COURSE_POINTS / sums->planned];
    LoadCounts counts = world_counts(world_frame(level_setup->world));
    histogram_add(&sums->wall, duration);
    *worst = duration > *worst ? duration : *worst;
    sums->late += duration > NANOSECONDS_A_SECOND / level_setup->tick_rate;
    sums->counts = (LoadCounts){sums->counts.bodies + counts.bodies, sums->counts.wanted + counts.wanted,
                                sums->counts.units + counts.units};
    sums->table_bytes += (double)world_table_bytes(world_frame(level_setup->world));
    sums->ticks++;
}

static uint64_t next_due(const LevelSetup *level_setup, const Sums *sums) {
    return sums->started + (uint64_t)sums->ticks * NANOSECONDS_A_SECOND / level_setup->tick_rate;
}

// The hold's clock stands still for any of the sampling that would keep a tick waiting.
static void sample_between_ticks(const LevelSetup *level_setup, const LoadMethod *method, Sums *sums) {
    uint64_t free_until = clock_nanoseconds();
    if (method->realtime && next_due(level_setup, sums) > free_until) {
        free_until = next_due(level_setup, sums);
    }
    sample_memory(sums);
    uint64_t now = clock_nanoseconds();
    sums->started += now > free_until ? now - free_until : 0;
}

// Paced, every tick has a moment at which it is due, and its time counts from then. So the ticks that queue
// up behind a stall are all slow, as they are to a player, and not only the one that stalled.
static bool measure_tick(LevelSetup *level_setup, const LoadMethod *method, Sums *sums, Error *error) {
    uint64_t due = next_due(level_setup, sums);
    if (method->realtime) {
        pace_sleep_until((double)due / NANOSECONDS_A_SECOND);
    }
    uint64_t begun = clock_nanoseconds();
    if (!step(level_setup, sums, error)) {
        return false;
    }
    sums->finished = clock_nanoseconds();
    CpuTimes cpu = meters_lap(&sums->meters);
    histogram_add(&sums->cpu, cpu.total);
    split_time(level_setup, sums, cpu, (double)(sums->finished - begun));
    note_tick(level_setup, sums, sums->finished - (method->realtime ? due : begun));
    if (method->profiler) {
        profiler_note(method->profiler, cluster_timing(level_setup->cluster),
                      world_frame(level_setup->world)->tick);
    }
    return true;
}

static uint32_t ticks_held(const LevelSetup *level_setup, const LoadMethod *method) {
    return (uint32_t)fmax(1, round(method->hold * level_setup->tick_rate));
}

static bool hold(LevelSetup *level_setup, const LoadMethod *method, Sums *sums, Error *error) {
    sums->planned = ticks_held(level_setup, method);
    uint32_t between_samples = level_setup->tick_rate + sums->planned / MEMORY_SAMPLES;
    sample_memory(sums);
    meters_lap(&sums->meters);
    sums->started = clock_nanoseconds();
    while (sums->ticks < sums->planned) {
        if (!measure_tick(level_setup, method, sums, error)) {
            return false;
        }
        if (sums->ticks % between_samples == 0 && sums->ticks < sums->planned) {
            sample_between_ticks(level_setup, method, sums);
        }
    }
    sample_memory(sums);
    if (method->realtime) {
        // The last tick has its whole period, like the others.
        uint64_t end = next_due(level_setup, sums);
        sums->finished = end > sums->finished ? end : sums->finished;
    }
    return true;
}

static json_t *by_role(const double values[ROLE_COUNT], double divisor) {
    json_t *object = json_object();
    for (Role role = 0; role < ROLE_COUNT; role++) {
        json_object_set_new(object, role_name(role), json_real(values[role] / divisor));
    }
    return object;
}

static json_t *means_of(const LevelSetup *level_setup, const Sums *sums) {
    double ticks = sums->ticks, per_tick_ms = ticks * NANOSECONDS_A_MILLISECOND;
    json_t *memory = by_role(sums->peak.services, 1);
    json_object_set_new(memory, "orchestrator", json_real(sums->peak.orchestrator));
    return json_pack(
        "{so so so sf so sf sf sf sf sf sf so sf sf}", "bodies", number_json(sums->counts.bodies / ticks),
        "wanted", number_json(sums->counts.wanted / ticks), "units", number_json(sums->counts.units / ticks),
        "late_share", sums->late / ticks, "service_ms", by_role(sums->services, per_tick_ms), "transport_ms",
        sums->transport / per_tick_ms, "hashing_ms", sums->hashing / per_tick_ms, "server_ms",
        fmax(0, sums->busy - sums->bots) / per_tick_ms, "bytes_per_tick", sums->table_bytes / ticks,
        "socket_bytes_per_tick", sums->bytes / ticks, "rss_mb", sums->peak.total, "process_rss_mb", memory,
        "rss_growth_mb", sums->last_memory - sums->first_memory, "warm_up_seconds",
        (double)sums->warm_up_ticks / level_setup->tick_rate);
}

static json_t *course_of(const Sums *sums) {
    json_t *course = json_array();
    for (size_t point = 0; point < COURSE_POINTS; point++) {
        if (sums->course[point] > 0) {
            json_array_append_new(course, json_real((double)sums->course[point] / NANOSECONDS_A_MILLISECOND));
        }
    }
    return course;
}

static json_t *shortage_of(const LevelSetup *level_setup, const Sums *sums) {
    double units = sums->counts.units / sums->ticks, due = units_due_for(level_setup);
    if (units_are_full(units, due)) {
        return json_null();
    }
    return json_sprintf("dispatch is starved, with %.0f of %.0f units out after %.0f s of warm-up: %s", units,
                        due, (double)sums->warm_up_ticks / level_setup->tick_rate,
                        units_shortage_cause(world_frame(level_setup->world), &level_setup->settings));
}

static json_t *measurement_of(const LevelSetup *level_setup, const Sums *sums, Level level, uint32_t repeat) {
    json_t *measurement = level_json(level);
    json_object_update_new(
        measurement, json_pack("{si sf so so so so so so si so so}", "repeat", (int)repeat, "wall_seconds",
                               (double)(sums->finished - sums->started) / NANOSECONDS_A_SECOND, "means",
                               means_of(level_setup, sums), "wall", histogram_json(&sums->wall), "cpu",
                               histogram_json(&sums->cpu), "course_ms", course_of(sums), "shortage",
                               shortage_of(level_setup, sums), "city_size",
                               number_json(level_setup->size > 0 ? level_setup->size : NAN), "restarts",
                               (int)(cluster_restarts(level_setup->cluster) - level_setup->earlier_restarts),
                               "digest", hash_json(sums->digest), "machine", meters_machine()));
    json_object_set_new(measurement, "fingerprint", hash_json(level_setup->fingerprint));
    json_object_set_new(measurement, "stock_players",
                        json_boolean(cluster_service(level_setup->cluster, ROLE_PLAYERS)->stock));
    return measurement;
}

json_t *measurement_take(LevelSetup *level_setup, const LoadMethod *method, Level level, uint32_t repeat,
                         Error *error) {
    if (!level_setup_load(level_setup, level, error)) {
        return NULL;
    }
    Sums *sums = memory_zeroed(1, sizeof *sums);
    sums->meters.cluster = level_setup->cluster;
    bool ok = warm_up(level_setup, method, sums, error) && hold(level_setup, method, sums, error);
    json_t *measurement = ok ? measurement_of(level_setup, sums, level, repeat) : NULL;
    if (method->profiler) {
        profiler_write_level(method->profiler, level);
    }
    meters_free(&sums->meters);
    free(sums);
    return measurement;
}

bool measurement_replay(LevelSetup *level_setup, const LoadMethod *method, const json_t *measurement,
                        bool *is_same, Error *error) {
    Sums *sums = memory_zeroed(1, sizeof *sums);
    bool ok = level_setup_load(level_setup, level_in(measurement), error) &&
              warm_up(level_setup, method, sums, error);
    for (uint32_t tick = 0; ok && tick < ticks_held(level_setup, method); tick++) {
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
