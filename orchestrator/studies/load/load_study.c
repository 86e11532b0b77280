// Orders the measurements that are lacking, and leads the search for the capacity.
#include "orchestrator/studies/load/load_study.h"

#include "orchestrator/json.h"
#include "orchestrator/studies/load/result.h"
#include "orchestrator/studies/load/search.h"
#include "orchestrator/terminal.h"

#include <math.h>
#include <stdio.h>

// Each repeat goes through all the levels, so that a slow spell of the machine does not fall on one alone.
static json_t *lacking(void *context, Error *error) {
    (void)error;
    const LoadStudy *study = context;
    json_t *orders = json_array();
    for (uint32_t repeat = 0; repeat < study->repeats; repeat++) {
        for (size_t row = 0; row < study->levels.count; row++) {
            json_t *order = level_json(study->levels.items[row]);
            json_object_set_new(order, "repeat", json_integer(repeat));
            json_object_set(order, "fingerprint", study->db.fingerprint);
            if (!measurements_db_find(&study->db, study->levels.items[row], repeat)) {
                json_array_append(orders, order);
            }
            json_decref(order);
        }
    }
    return orders;
}

static json_t *carry_out(LoadStudy *study, const json_t *order, Error *error) {
    Level level = level_in(order);
    uint32_t repeat = (uint32_t)integer_in(order, "repeat");
    fprintf(stderr, "Measuring %u players, %u cars, %u pedestrians", level.counts[LOAD_PLAYERS],
            level.counts[LOAD_CARS], level.counts[LOAD_PEDESTRIANS]);
    if (level_has(level, LOAD_MATCHES)) {
        fprintf(stderr, " in each match; matches: %u, clients: %u", level.counts[LOAD_MATCHES],
                level.counts[LOAD_CLIENTS]);
    }
    if (study->repeats > 1) {
        fprintf(stderr, " (%u of %u)", repeat + 1, study->repeats);
    }
    fputc('\n', stderr);
    return measurement_take(&study->level_setup, &study->method, level, repeat, error);
}

// A task of an earlier version may have left a measurement of who knows what.
static bool merge(void *context, const json_t *measurement, Error *error) {
    return !json_object_get(measurement, "fingerprint") ||
           measurements_db_add(&((LoadStudy *)context)->db, measurement, error);
}

static bool measure_here(LoadStudy *study, Error *error) {
    json_t *orders = lacking(study, error);
    bool ok = true;
    for (size_t row = 0; ok && row < json_array_size(orders); row++) {
        json_t *measurement = carry_out(study, json_array_get(orders, row), error);
        ok = measurement && merge(study, measurement, error);
        json_decref(measurement);
    }
    json_decref(orders);
    return ok;
}

static bool watch(void *context, const char *status) {
    LoadStudy *study = context;
    progress_show(&study->progress, json_array_size(study->db.measurements), status);
    return true;
}

static bool measure_on_slurm(LoadStudy *study, Error *error) {
    level_setup_stop(&study->level_setup);
    uint32_t threads = study->level_setup.options.threads;
    TaskWork work = {.folder = study->db.folder,
                     .argc = study->argc,
                     .argv = study->argv,
                     .cores = threads ? threads : 1,
                     .context = study,
                     .orders = lacking,
                     .merge = merge,
                     .watch = watch};
    json_t *orders = lacking(study, error);
    size_t taken = json_array_size(study->db.measurements);
    study->progress = progress_start(taken, taken + json_array_size(orders));
    json_decref(orders);
    bool ok = tasks_run(study->slurm, &work, error);
    terminal_clear_status();
    return ok;
}

// The fingerprint covers all that stock services depend on, and one level bears that out. What a swapped
// service loads is unknown, and an edit to it may show at any level.
bool load_study_confirm(LoadStudy *study, Error *error) {
    const MeasurementsDb *db = &study->db;
    // What clients do depends on when their controls arrive, so only the fingerprint speaks for those levels.
    size_t count = level_has(study->levels.items[0], LOAD_CLIENTS) ? 0 : json_array_size(db->measurements);
    bool replays_all = level_setup_has_swapped(&study->level_setup) || !db->fingerprint;
    if (count > 0) {
        fprintf(stderr, "Going on from the %zu measurements in %s, after a replay.\n", count, db->folder);
    }
    for (size_t row = 0; row < count && (row == 0 || replays_all); row++) {
        const json_t *measurement = json_array_get(db->measurements, row);
        bool is_same = true;
        if ((row == 0 || number_in(measurement, "repeat") == 0) &&
            !measurement_replay(&study->level_setup, &study->method, measurement, &is_same, error)) {
            return false;
        }
        if (!is_same) {
            return fail(
                error, EXIT_USAGE,
                "the scenario, the map or a service has changed since the measurements in %s were taken, "
                "as they do not replay; undo that, or name a new folder",
                db->folder);
        }
    }
    return true;
}

bool load_study_measure(LoadStudy *study, Error *error) {
    return study->slurm ? measure_on_slurm(study, error) : measure_here(study, error);
}

// NULL if the level has no measurement.
static json_t *result_of(const LoadStudy *study, Level level) {
    json_t *measurements = json_array();
    for (uint32_t repeat = 0; repeat < study->repeats; repeat++) {
        json_t *measurement = measurements_db_find(&study->db, level, repeat);
        if (measurement) {
            json_array_append(measurements, measurement);
        }
    }
    json_t *result = json_array_size(measurements)
                         ? result_make(measurements, study->thresholds, study->threshold_count)
                         : NULL;
    json_decref(measurements);
    if (result && study->baseline.measurements) {
        json_object_set_new(result, "baseline",
                            baseline_compare(&study->baseline, study->db.measurements, level));
    }
    return result;
}

static bool seems_worse(const LoadStudy *study) {
    bool is_worse = false;
    for (size_t row = 0; !is_worse && row < study->levels.count; row++) {
        json_t *result = result_of(study, study->levels.items[row]);
        is_worse = baseline_regression(json_object_get(result, "baseline"));
        json_decref(result);
    }
    return is_worse;
}

bool load_study_confirm_regressions(LoadStudy *study, Error *error) {
    bool ok = true;
    while (ok && study->repeats < MEASUREMENTS_TO_CONFIRM && seems_worse(study)) {
        fputs("A level seems worse than the baseline. Measuring again, in case that was noise.\n", stderr);
        study->repeats++;
        ok = load_study_measure(study, error);
    }
    return ok;
}

json_t *load_study_results(const LoadStudy *study) {
    json_t *results = json_array();
    for (size_t row = 0; row < study->levels.count; row++) {
        json_t *result = result_of(study, study->levels.items[row]);
        if (result) {
            json_array_append_new(results, result);
        }
    }
    return results;
}

static void insert_in_order(Levels *levels, Level level) {
    INVARIANT(levels->count < MOST_LEVELS);
    size_t place = levels->count++;
    for (; place > 0 && levels->items[place - 1].counts[levels->varied] > level.counts[levels->varied];
         place--) {
        levels->items[place] = levels->items[place - 1];
    }
    levels->items[place] = level;
}

bool load_study_find_max(LoadStudy *study, Error *error) {
    Levels *levels = &study->levels;
    Level level = levels->items[0];
    uint32_t *count = &level.counts[levels->varied];
    CapacitySearch search = {
        .next = *count ? *count : 1,
        .ceiling = levels->count > 1 ? levels->items[1].counts[levels->varied]
                                     : level_setup_ceiling(&study->level_setup, level, levels->varied)};
    uint32_t seats = level_seats(level);
    levels->count = 0;
    while (search.next) {
        *count = search.next;
        if (levels->varied == LOAD_MATCHES) {
            level.counts[LOAD_CLIENTS] = (uint32_t)fmin(MOST_CLIENTS, (double)seats * *count);
        }
        insert_in_order(levels, level);
        if (!load_study_measure(study, error)) {
            return false;
        }
        json_t *result = result_of(study, level);
        search_advance(&search, result_fits(result));
        json_decref(result);
    }
    return true;
}

bool load_study_answer(LoadStudy *study, const TaskFlags *flags, Error *error) {
    json_t *order = task_read_order(flags, error);
    json_t *measurement = order ? carry_out(study, order, error) : NULL;
    bool ok =
        measurement &&
        (json_equal(json_object_get(measurement, "fingerprint"), json_object_get(order, "fingerprint")) ||
         fail(error, EXIT_USAGE,
              "%s orders another load test: the scenario, the map or a service here is not the "
              "submitter's",
              flags->task)) &&
        task_write_result(flags, measurement, error);
    json_decref(measurement);
    json_decref(order);
    return ok;
}
