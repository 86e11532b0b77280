// Judges by figures that other work on the machine changes little, or by an amount that is known.
#include "orchestrator/studies/load/baseline.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/path.h"
#include "orchestrator/studies/load/result.h"

#include <math.h>

static const struct {
    const char *name, *group, *field;
    double tolerances; // a tail rests on a few ticks, so it is given more
    double floor;      // a change under this, in the figure's unit, is too small to tell
    double waits;      // how often a tick's wait for a core can count in it
} FIGURES[] = {
    {"cpu_ms.mean", "cpu_ms", "mean", 1, 0.1, 0},
    {"cpu_ms.p99", "cpu_ms", "p99", 4, 1, 0},
    {"work_ms", NULL, "work_ms", 1, 0.1, 1},
    {"input_to_frame_ms.p50", "input_to_frame_ms", "p50", 1, 2, 2},
    // A library's pages are divided among all who have it open, in the cluster or not.
    {"rss_mb", NULL, "rss_mb", 1, 16, 0},
};

// A result for each of the level's measurements alone.
static json_t *results_of(const json_t *measurements, Level level) {
    json_t *results = json_array(), *measurement;
    size_t row;
    json_array_foreach(measurements, row, measurement) {
        if (levels_equal(level_in(measurement), level)) {
            json_t *alone = json_pack("[O]", measurement), *result = result_make(alone, NULL, 0);
            double work =
                number_in(result, "server_ms") + number_in(json_object_get(result, "service_ms"), "players");
            json_object_set_new(result, "work_ms", number_json(work));
            json_array_append_new(results, result);
            json_decref(alone);
        }
    }
    return results;
}

static double figure_in(const json_t *result, size_t figure) {
    return number_in(FIGURES[figure].group ? json_object_get(result, FIGURES[figure].group) : result,
                     FIGURES[figure].field);
}

static json_t *compare_figure(size_t figure, const json_t *earlier, const json_t *later, double tolerance) {
    double before = NAN, now = NAN, waited = 0;
    const json_t *result;
    size_t row;
    json_array_foreach(earlier, row, result) {
        before = fmax(before, figure_in(result, figure));
    }
    json_array_foreach(later, row, result) {
        double value = figure_in(result, figure),
               wait = FIGURES[figure].waits * fmax(0, number_in(result, "core_wait_ms"));
        if (isnan(now) || value - wait < now - waited) {
            now = value;
            waited = wait;
        }
    }
    double allowed =
        before + waited + fmax(before * tolerance * FIGURES[figure].tolerances, FIGURES[figure].floor);
    if (isnan(before) || isnan(now)) {
        return NULL;
    }
    return json_pack("{ss so so so sb}", "figure", FIGURES[figure].name, "before", rounded_json(before, 1e5),
                     "now", rounded_json(now, 1e5), "allowed", rounded_json(allowed, 1e5), "regressed",
                     now > allowed);
}

json_t *baseline_compare(const Baseline *baseline, const json_t *measurements, Level level) {
    json_t *earlier = results_of(baseline->measurements, level), *later = results_of(measurements, level);
    json_t *comparison = json_array();
    for (size_t figure = 0; figure < COUNT_OF(FIGURES); figure++) {
        json_t *compared = compare_figure(figure, earlier, later, baseline->tolerance);
        if (compared) {
            json_array_append_new(comparison, compared);
        }
    }
    json_decref(earlier);
    json_decref(later);
    return comparison;
}

const json_t *baseline_regression(const json_t *comparison) {
    for (size_t row = 0; row < json_array_size(comparison); row++) {
        if (flag_in(json_array_get(comparison, row), "regressed")) {
            return json_array_get(comparison, row);
        }
    }
    return NULL;
}

bool baseline_has(const Baseline *baseline, Level level) {
    for (size_t row = 0; row < json_array_size(baseline->measurements); row++) {
        if (levels_equal(level_in(json_array_get(baseline->measurements, row)), level)) {
            return true;
        }
    }
    return false;
}

void baseline_warn_of_differences(const Baseline *baseline, const json_t *answer) {
    static const char *const CONDITIONS[] = {"scenario", "map",   "seed",     "tick_rate",
                                             "hold",     "check", "realtime", "machine"};
    FilePath path = path_in(baseline->folder, "load.json");
    json_t *earlier = json_load_file(path.text, 0, NULL);
    for (size_t row = 0; row < COUNT_OF(CONDITIONS); row++) {
        const json_t *was = json_object_get(earlier, CONDITIONS[row]);
        if (was && !json_equal(was, json_object_get(answer, CONDITIONS[row]))) {
            fprintf(stderr, "warning: `%s` is not as it was in the baseline, %s\n", CONDITIONS[row],
                    path.text);
        }
    }
    json_decref(earlier);
}
