// Splits each tick's time, and keeps the sums.
#include "orchestrator/studies/load/tick_sums.h"

#include "common/base/clock.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/load/service_time.h"

#define NANOSECONDS_A_MILLISECOND 1e6

static void split_time(TickSums *sums, CpuTimes cpu, double busy) {
    const StepTiming *timing = cluster_timing(sums->meters.cluster);
    TickClocks clocks = {.timing = timing, .cpu = cpu};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        clocks.is_swapped[role] = !cluster_service(sums->meters.cluster, role)->stock;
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

void tick_sums_sample_memory(TickSums *sums) {
    Footprint footprint = meters_survey(&sums->meters);
    sums->peak = footprint.total > sums->peak.total ? footprint : sums->peak;
    sums->first_memory = sums->first_memory > 0 ? sums->first_memory : footprint.total;
    sums->last_memory = footprint.total;
}

void tick_sums_start(TickSums *sums) {
    sums->core_wait = meters_core_wait(&sums->meters);
    meters_lap(&sums->meters);
    sums->started = clock_nanoseconds();
}

void tick_sums_add_frame(TickSums *sums, const Frame *frame, const Settings *settings) {
    LoadCounts counts = world_counts(frame);
    sums->counts = (LoadCounts){sums->counts.bodies + counts.bodies, sums->counts.wanted + counts.wanted,
                                sums->counts.units + counts.units};
    sums->table_bytes += (double)world_table_bytes(frame);
    if (sums->ticks + 1 == sums->planned) {
        sums->shortage_cause = units_shortage_cause(frame, settings);
    }
}

void tick_sums_add_tick(TickSums *sums, uint64_t duration, uint64_t busy) {
    CpuTimes cpu = meters_lap(&sums->meters);
    histogram_add(&sums->cpu, cpu.total);
    split_time(sums, cpu, (double)busy);
    uint64_t *worst = &sums->course[(uint64_t)sums->ticks * COURSE_POINTS / sums->planned];
    histogram_add(&sums->wall, duration);
    *worst = duration > *worst ? duration : *worst;
    sums->late += duration > NANOSECONDS_A_SECOND / sums->tick_rate;
    sums->ticks++;
}

void tick_sums_finish(TickSums *sums) {
    sums->core_wait = fmax(0, meters_core_wait(&sums->meters) - sums->core_wait);
    sums->restarts = cluster_restarts(sums->meters.cluster);
    sums->has_stock_players = cluster_service(sums->meters.cluster, ROLE_PLAYERS)->stock;
    tick_sums_sample_memory(sums);
}

static json_t *by_role(const double values[ROLE_COUNT], double divisor) {
    json_t *object = json_object();
    for (Role role = 0; role < ROLE_COUNT; role++) {
        json_object_set_new(object, role_name(role), json_real(values[role] / divisor));
    }
    return object;
}

static json_t *means_of(const TickSums *sums) {
    double ticks = sums->ticks, per_tick_ms = ticks * NANOSECONDS_A_MILLISECOND;
    json_t *memory = by_role(sums->peak.services, 1);
    json_object_set_new(memory, "orchestrator", json_real(sums->peak.orchestrator));
    return json_pack(
        "{sf so so so sf so sf sf sf sf sf sf so sf sf}", "core_wait_ms", sums->core_wait / per_tick_ms,
        "bodies", number_json(sums->counts.bodies / ticks), "wanted",
        number_json(sums->counts.wanted / ticks), "units", number_json(sums->counts.units / ticks),
        "late_share", sums->late / ticks, "service_ms", by_role(sums->services, per_tick_ms), "transport_ms",
        sums->transport / per_tick_ms, "hashing_ms", sums->hashing / per_tick_ms, "server_ms",
        fmax(0, sums->busy - sums->bots) / per_tick_ms, "bytes_per_tick", sums->table_bytes / ticks,
        "socket_bytes_per_tick", sums->bytes / ticks, "rss_mb", sums->peak.total, "process_rss_mb", memory,
        "rss_growth_mb", sums->last_memory - sums->first_memory, "warm_up_seconds",
        (double)sums->warm_up_ticks / sums->tick_rate);
}

static json_t *course_of(const TickSums *sums) {
    json_t *course = json_array();
    for (size_t point = 0; point < COURSE_POINTS; point++) {
        if (sums->course[point] > 0) {
            json_array_append_new(course, json_real((double)sums->course[point] / NANOSECONDS_A_MILLISECOND));
        }
    }
    return course;
}

static json_t *shortage_of(const LevelSetup *level_setup, const TickSums *sums, Level level) {
    double units = sums->counts.units / sums->ticks,
           due = units_due_for(level_setup) * fmax(1, level.counts[LOAD_MATCHES]);
    if (units_are_full(units, due)) {
        return json_null();
    }
    return json_sprintf("dispatch is starved, with %.0f of %.0f units out after %.0f s of warm-up: %s", units,
                        due, (double)sums->warm_up_ticks / sums->tick_rate,
                        sums->shortage_cause ? sums->shortage_cause : "no match is running");
}

json_t *tick_sums_measurement(const TickSums *sums, const LevelSetup *level_setup, Level level,
                              uint32_t repeat) {
    json_t *measurement = level_json(level);
    json_object_update_new(
        measurement,
        json_pack("{si sf so so so so so so si so so}", "repeat", (int)repeat, "wall_seconds",
                  (double)(sums->finished - sums->started) / NANOSECONDS_A_SECOND, "means", means_of(sums),
                  "wall", histogram_json(&sums->wall), "cpu", histogram_json(&sums->cpu), "course_ms",
                  course_of(sums), "shortage", shortage_of(level_setup, sums, level), "city_size",
                  number_json(level_setup->size > 0 ? level_setup->size : NAN), "restarts",
                  (int)(sums->restarts - level_setup->earlier_restarts), "digest", hash_json(sums->digest),
                  "machine", meters_machine()));
    json_object_set_new(measurement, "fingerprint", hash_json(level_setup->fingerprint));
    json_object_set_new(measurement, "stock_players", json_boolean(sums->has_stock_players));
    return measurement;
}
