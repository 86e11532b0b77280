// Pools the ticks of a level's repeats, and finds the capacity among the levels.
#include "orchestrator/studies/load/result.h"

#include "common/base/ids.h"
#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/load/histogram.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

static json_t *rounded(double value) {
    return rounded_json(value, 1e5);
}

static json_t *members_of(const json_t *objects, const char *key) {
    json_t *members = json_array();
    for (size_t row = 0; row < json_array_size(objects); row++) {
        json_t *member = json_object_get(json_array_get(objects, row), key);
        json_array_append(members, member ? member : json_null());
    }
    return members;
}

// `values` all have the same shape: a number, or an object of such. The result has it too.
static json_t *mean_of(const json_t *values) {
    json_t *first = json_array_get(values, 0), *value;
    size_t row;
    if (!json_is_object(first)) {
        double sum = 0;
        json_array_foreach(values, row, value) {
            sum += json_is_number(value) ? json_number_value(value) : NAN;
        }
        return rounded(sum / (double)json_array_size(values));
    }
    json_t *mean = json_object(), *unused;
    const char *key;
    json_object_foreach(first, key, unused) {
        json_t *members = members_of(values, key);
        json_object_set_new(mean, key, mean_of(members));
        json_decref(members);
    }
    return mean;
}

static json_t *times_of(const Histogram *histogram) {
    return json_pack(
        "{so so so so}", "mean", rounded((double)histogram->sum / (double)histogram->count / 1e6), "p50",
        rounded(histogram_quantile(histogram, 0.5) / 1e6), "p99",
        rounded(histogram_quantile(histogram, 0.99) / 1e6), "max", rounded((double)histogram->most / 1e6));
}

static json_t *spread_of(const double *values, size_t count) {
    return json_pack("{so so so}", "min", rounded(gsl_stats_min(values, 1, count)), "max",
                     rounded(gsl_stats_max(values, 1, count)), "sd", rounded(gsl_stats_sd(values, 1, count)));
}

static json_t *spread_of_repeats(const json_t *measurements) {
    size_t count = json_array_size(measurements);
    double *rates = memory_zeroed(3 * count, sizeof *rates), *means = rates + count, *tails = means + count;
    for (size_t row = 0; row < count; row++) {
        Histogram wall = {0};
        histogram_merge(&wall, json_object_get(json_array_get(measurements, row), "wall"));
        rates[row] = (double)wall.count / number_in(json_array_get(measurements, row), "wall_seconds");
        means[row] = (double)wall.sum / (double)wall.count / 1e6;
        tails[row] = histogram_quantile(&wall, 0.99) / 1e6;
    }
    json_t *spread = json_pack("{so so so}", "ticks_per_second", spread_of(rates, count), "mean_ms",
                               spread_of(means, count), "p99_ms", spread_of(tails, count));
    free(rates);
    return spread;
}

static json_t *pool_ticks(const json_t *measurements) {
    Histogram wall = {0}, cpu = {0}, input = {0};
    double seconds = 0, restarts = 0;
    for (size_t row = 0; row < json_array_size(measurements); row++) {
        const json_t *measurement = json_array_get(measurements, row);
        histogram_merge(&wall, json_object_get(measurement, "wall"));
        histogram_merge(&cpu, json_object_get(measurement, "cpu"));
        histogram_merge(&input, json_object_get(measurement, "input_to_frame"));
        seconds += number_in(measurement, "wall_seconds");
        restarts += number_in(measurement, "restarts");
    }
    return json_pack("{so* sI so so so so sI so*}", "input_to_frame_ms",
                     input.count ? times_of(&input) : NULL, "ticks", (json_int_t)wall.count,
                     "ticks_per_second", rounded((double)wall.count / seconds), "tick_ms", times_of(&wall),
                     "cpu_ms", times_of(&cpu), "restarts", rounded(restarts), "repeats",
                     (json_int_t)json_array_size(measurements), "spread",
                     json_array_size(measurements) > 1 ? spread_of_repeats(measurements) : NULL);
}

// The stock bots are left out: a real server does not run them.
static const char *slowest_service(const json_t *result, bool counts_players) {
    const json_t *times = json_object_get(result, "service_ms");
    Role slowest = ROLE_SIM;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if ((role != ROLE_PLAYERS || counts_players) &&
            number_in(times, role_name(role)) > number_in(times, role_name(slowest))) {
            slowest = role;
        }
    }
    return role_name(slowest);
}

// Processor time over the time that ticks took. Well under 1, something else had the core, or a service
// slept.
static double cpu_share_of(const json_t *result) {
    double busy =
        number_in(result, "server_ms") + number_in(json_object_get(result, "service_ms"), "players");
    return number_in(json_object_get(result, "cpu_ms"), "mean") / busy;
}

static json_t *failures_of(const json_t *result, const Threshold *thresholds, size_t count) {
    json_t *failures = json_array();
    for (const Threshold *threshold = thresholds; threshold < thresholds + count; threshold++) {
        if (!threshold_holds(threshold, result)) {
            json_array_append_new(failures,
                                  json_pack("{so so}", "threshold", text_json(threshold->text), "value",
                                            number_json(threshold_figure(threshold, result))));
        }
    }
    if (number_in(result, "restarts") > 0) {
        json_array_append_new(failures, json_pack("{ss sO}", "threshold", "restarts<1", "value",
                                                  json_object_get(result, "restarts")));
    }
    return failures;
}

json_t *result_make(const json_t *measurements, const Threshold *thresholds, size_t threshold_count) {
    const json_t *first = json_array_get(measurements, 0);
    json_t *result = level_json(level_in(first)), *means = members_of(measurements, "means");
    json_object_update_new(result, mean_of(means));
    json_object_update_new(result, pool_ticks(measurements));
    json_decref(means);
    json_object_set_new(result, "cpu_share", rounded(cpu_share_of(result)));
    bool counts_players = json_is_false(json_object_get(first, "stock_players"));
    json_t *failures = failures_of(result, thresholds, threshold_count),
           *shortage = json_object_get(first, "shortage");
    json_object_update_new(
        result, json_pack("{sO? sO? ss sb sO? sb so}", "city_size", json_object_get(first, "city_size"),
                          "digest", json_object_get(first, "digest"), "slowest",
                          slowest_service(result, counts_players), "starved", json_is_string(shortage),
                          "shortage", shortage, "pass", json_array_size(failures) == 0, "failed", failures));
    return result;
}

bool result_passes(const json_t *result) {
    return flag_in(result, "pass");
}

bool result_fits(const json_t *result) {
    return result_passes(result) && !flag_in(result, "starved");
}

json_t *results_conclude(json_t *results, LoadKind varied) {
    const char *kind = load_kind_name(varied);
    const json_t *largest = NULL, *fitting = NULL, *failing = NULL, *result;
    size_t row;
    json_array_foreach(results, row, result) {
        double count = number_in(result, kind);
        if (!largest || count > number_in(largest, kind)) {
            largest = result;
        }
        if (result_fits(result) && (!fitting || count > number_in(fitting, kind))) {
            fitting = result;
        }
        if (!result_passes(result) && (!failing || count < number_in(failing, kind))) {
            failing = result;
        }
    }
    const json_t *limiting = failing ? failing : largest;
    return json_pack("{sO? ss sO? sO? sO}", "capacity", json_object_get(fitting, kind), "capacity_of", kind,
                     "limited_by", json_object_get(limiting, "slowest"), "limited_at",
                     json_object_get(limiting, kind), "levels", results);
}
