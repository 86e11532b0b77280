// Orders the measurements that are lacking, and leads the search for the capacity.
#include "orchestrator/studies/load/campaign.h"

#include "orchestrator/json.h"
#include "orchestrator/studies/load/result.h"
#include "orchestrator/studies/load/search.h"
#include "orchestrator/terminal.h"

#include <stdio.h>
#include <stdlib.h>

// Each repeat goes through all the levels, so that a slow spell of the machine does not fall on one alone.
static json_t *lacking(void *context, Error *error) {
    (void)error;
    const Campaign *campaign = context;
    json_t *orders = json_array();
    for (uint32_t repeat = 0; repeat < campaign->repeats; repeat++) {
        for (size_t row = 0; row < campaign->levels.count; row++) {
            json_t *order = level_json(campaign->levels.items[row]);
            json_object_set_new(order, "repeat", json_integer(repeat));
            json_object_set(order, "fingerprint", campaign->journal.fingerprint);
            if (!journal_find(&campaign->journal, campaign->levels.items[row], repeat)) {
                json_array_append(orders, order);
            }
            json_decref(order);
        }
    }
    return orders;
}

static json_t *carry_out(Campaign *campaign, const json_t *order, Error *error) {
    Level level = level_in(order);
    uint32_t repeat = (uint32_t)json_integer_value(json_object_get(order, "repeat"));
    fprintf(stderr, "Measuring %u players, %u cars, %u pedestrians", level.counts[LOAD_PLAYERS],
            level.counts[LOAD_CARS], level.counts[LOAD_PEDESTRIANS]);
    if (campaign->repeats > 1) {
        fprintf(stderr, " (%u of %u)", repeat + 1, campaign->repeats);
    }
    fputc('\n', stderr);
    return measurement_take(&campaign->level_setup, &campaign->method, level, repeat, error);
}

// A task of an earlier version may have left a measurement of who knows what.
static bool merge(void *context, const json_t *measurement, Error *error) {
    return !json_object_get(measurement, "fingerprint") ||
           journal_add(&((Campaign *)context)->journal, measurement, error);
}

static bool measure_here(Campaign *campaign, Error *error) {
    json_t *orders = lacking(campaign, error);
    bool ok = true;
    for (size_t row = 0; ok && row < json_array_size(orders); row++) {
        json_t *measurement = carry_out(campaign, json_array_get(orders, row), error);
        ok = measurement && merge(campaign, measurement, error);
        json_decref(measurement);
    }
    json_decref(orders);
    return ok;
}

static bool watch(void *context, const char *status) {
    Campaign *campaign = context;
    progress_show(&campaign->progress, json_array_size(campaign->journal.measurements), status);
    return true;
}

static bool measure_on_slurm(Campaign *campaign, Error *error) {
    level_setup_stop(&campaign->level_setup);
    uint32_t threads = campaign->level_setup.options.threads;
    TaskWork work = {.folder = campaign->journal.folder,
                     .argc = campaign->argc,
                     .argv = campaign->argv,
                     .cores = threads ? threads : 1,
                     .context = campaign,
                     .orders = lacking,
                     .merge = merge,
                     .watch = watch};
    json_t *orders = lacking(campaign, error);
    size_t taken = json_array_size(campaign->journal.measurements);
    campaign->progress = progress_start(taken, taken + json_array_size(orders));
    json_decref(orders);
    bool ok = tasks_run(campaign->slurm, &work, error);
    terminal_clear_status();
    return ok;
}

// The fingerprint covers all that stock services depend on, and one level bears that out. What a swapped
// service loads is unknown, and an edit to it may show at any level.
bool campaign_confirm(Campaign *campaign, Error *error) {
    const Journal *journal = &campaign->journal;
    size_t count = json_array_size(journal->measurements);
    bool replays_all = level_setup_has_swapped(&campaign->level_setup) || !journal->fingerprint;
    if (count > 0) {
        fprintf(stderr, "Going on from the %zu measurements in %s, after a replay.\n", count,
                journal->folder);
    }
    for (size_t row = 0; row < count && (row == 0 || replays_all); row++) {
        const json_t *measurement = json_array_get(journal->measurements, row);
        bool is_same = true;
        if ((row == 0 || number_in(measurement, "repeat") == 0) &&
            !measurement_replay(&campaign->level_setup, &campaign->method, measurement, &is_same, error)) {
            return false;
        }
        if (!is_same) {
            return fail(
                error, EXIT_USAGE,
                "the scenario, the map or a service has changed since the measurements in %s were taken, "
                "as they do not replay; undo that, or name a new folder",
                journal->folder);
        }
    }
    return true;
}

bool campaign_measure(Campaign *campaign, Error *error) {
    return campaign->slurm ? measure_on_slurm(campaign, error) : measure_here(campaign, error);
}

// NULL if the level has no measurement.
static json_t *result_of(const Campaign *campaign, Level level) {
    json_t *measurements = json_array();
    for (uint32_t repeat = 0; repeat < campaign->repeats; repeat++) {
        json_t *measurement = journal_find(&campaign->journal, level, repeat);
        if (measurement) {
            json_array_append(measurements, measurement);
        }
    }
    json_t *result = json_array_size(measurements)
                         ? result_make(measurements, campaign->thresholds, campaign->threshold_count)
                         : NULL;
    json_decref(measurements);
    return result;
}

json_t *campaign_results(const Campaign *campaign) {
    json_t *results = json_array();
    for (size_t row = 0; row < campaign->levels.count; row++) {
        json_t *result = result_of(campaign, campaign->levels.items[row]);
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

bool campaign_find_max(Campaign *campaign, Error *error) {
    Levels *levels = &campaign->levels;
    Level level = levels->items[0];
    uint32_t *count = &level.counts[levels->varied];
    CapacitySearch search = {
        .next = *count ? *count : 1,
        .ceiling = levels->count > 1 ? levels->items[1].counts[levels->varied]
                                     : level_setup_ceiling(&campaign->level_setup, level, levels->varied)};
    levels->count = 0;
    while (search.next) {
        *count = search.next;
        insert_in_order(levels, level);
        if (!campaign_measure(campaign, error)) {
            return false;
        }
        json_t *result = result_of(campaign, level);
        search_advance(&search, result_fits(result));
        json_decref(result);
    }
    return true;
}

bool campaign_answer(Campaign *campaign, const TaskFlags *flags, Error *error) {
    json_t *order = task_read_order(flags, error);
    json_t *measurement = order ? carry_out(campaign, order, error) : NULL;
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
