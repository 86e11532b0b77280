// Puts stored runs on a page.
#include "orchestrator/web/report/report.h"

#include "common/memory.h"
#include "orchestrator/analysis/own_metrics.h"
#include "orchestrator/analysis/summary.h"
#include "orchestrator/json.h"
#include "orchestrator/path.h"
#include "orchestrator/web/report/describe.h"
#include "orchestrator/web/report/featured.h"
#include "orchestrator/web/report/page.h"
#include "orchestrator/web/report/replay_data.h"

#include <stdlib.h>

enum { MOST_RUNS = 2, BLOBS_PER_RUN = 2, MOST_CHASES = 2000, MOST_NOTICES = 20 };

static json_t *metrics_json(const Tally *tally, const OwnRules *own) {
    json_t *metrics = json_array();
    for (Metric metric = 0; metric < metric_count(&tally->own); metric++) {
        MetricSpec spec = metric_spec(&tally->own, metric);
        json_array_append_new(metrics, json_pack("{ss ss ss so}", "name", spec.name, "unit", spec.unit,
                                                 "meaning", metric_meaning(own, metric).text, "value",
                                                 number_json(metric_value(tally, metric))));
    }
    return metrics;
}

static json_t *chases_json(const Chases *chases, json_t *notes) {
    json_t *list = json_array();
    for (uint32_t row = 0; row < chases->count; row++) {
        ChasesRow chase = chases_get(chases, row);
        if (chase.player >= FEATURED_FIRST_PLAYERS) {
            continue;
        }
        if (json_array_size(list) == MOST_CHASES) {
            json_array_append_new(notes, json_sprintf("Only the first %d chases are listed.", MOST_CHASES));
            break;
        }
        json_array_append_new(list,
                              json_pack("{si sI sI si ss}", "player", (int)chase.player, "firstTick",
                                        (json_int_t)chase.first_tick, "lastTick", (json_int_t)chase.last_tick,
                                        "stars", chase.stars, "outcome", chase_outcome_name(chase.outcome)));
    }
    return list;
}

static bool note_notice(void *notes, uint32_t tick, const char *text) {
    if (json_array_size(notes) >= MOST_NOTICES) {
        json_array_append_new(notes, json_sprintf("The notices from tick %u on are left out.", tick));
        return false;
    }
    char *note = memory_format("Tick %u: %s", tick, text);
    json_array_append_new(notes, text_json(note));
    free(note);
    return true;
}

static json_t *stored_run_json(const Store *store) {
    const RunFacts *facts = store_facts(store);
    const RunProgress *progress = store_progress(store);
    Tally tally = metrics_tally(store_metrics(store));
    json_t *run = describe_run(facts->scenario, facts->other_map, facts->seed, progress->ticks,
                               store_setup(store), store_settings(store));
    json_t *notes = json_array(), *services = json_object();
    if (progress->state != RUN_FINISHED) {
        json_array_append_new(notes, json_sprintf("This run is %s: it is shown as far as it went.",
                                                  run_state_name(progress->state)));
    }
    json_object_set_new(run, "firstTick", json_integer(facts->first_tick));
    if (facts->fork_tick > facts->first_tick) {
        json_array_append_new(notes, json_sprintf("A fork: before %g s it shows the run that it came from.",
                                                  (double)facts->fork_tick / facts->tick_rate));
    }
    TableSet published = 0;
    for (int role = 0; role < ROLE_COUNT; role++) {
        published |= facts->services[role].publishes;
        json_object_set_new(services, role_name(role), text_json(facts->services[role].name));
    }
    json_object_update_new(
        run, json_pack("{so so so so so so}", "published", describe_tables(published), "services", services,
                       "summary", summary_json(facts, progress, &tally, ""), "metrics",
                       metrics_json(&tally, store_setup(store)->own), "chases",
                       chases_json(metrics_chases(store_metrics(store)), notes), "notes", notes));
    return run;
}

// Appends the run to `runs`, and fills its two blobs: the city and the frames.
static bool add_run(json_t *runs, const char *folder, size_t budget, Bytes blobs[BLOBS_PER_RUN],
                    Error *error) {
    Store *store = store_open_verified(folder, error);
    if (!store) {
        return false;
    }
    json_t *run = stored_run_json(store);
    json_array_append_new(runs, run);
    bool added = store_visit_notices(store, note_notice, json_object_get(run, "notes"), error) &&
                 replay_data_make(store, budget, &blobs[1], run, error);
    if (added) {
        describe_city(&blobs[0], store_city(store, error));
    }
    store_close(store);
    return added;
}

// Takes `data`, and adds the runs to it.
static bool write_runs(const char *const *folders, size_t count, json_t *data, const char *path,
                       Error *error) {
    Bytes bytes[MOST_RUNS * BLOBS_PER_RUN] = {0};
    json_t *runs = json_array();
    json_object_set_new(data, "runs", runs);
    bool written = true;
    for (size_t index = 0; index < count && written; index++) {
        written = add_run(runs, folders[index], REPLAY_DATA_BUDGET, &bytes[index * BLOBS_PER_RUN], error);
    }
    PageBlob blobs[COUNT_OF(bytes)];
    for (size_t index = 0; index < COUNT_OF(bytes); index++) {
        blobs[index] = (PageBlob){bytes[index].data, bytes[index].size};
    }
    Page page = {.title = "Dragnet",
                 .style = "viewer/screen/screen.css",
                 .script = "viewer/replay/replay.js",
                 .data = data};
    page.blobs = blobs;
    page.blob_count = count * BLOBS_PER_RUN;
    written = written && page_write(&page, path, error);
    for (size_t index = 0; index < COUNT_OF(bytes); index++) {
        free(bytes[index].data);
    }
    json_decref(data);
    return written;
}

bool report_write(const char *folder, Error *error) {
    return write_runs(&folder, 1, json_object(), path_in(folder, REPORT_FILE).text, error);
}

bool report_write_pair(const ReportPair *pair, const char *path, Error *error) {
    json_t *data = json_pack("{s[oo] so}", "labels", text_json(pair->labels[0]), text_json(pair->labels[1]),
                             "at", number_json(pair->at));
    return write_runs(pair->folders, MOST_RUNS, data, path, error);
}
