// Plays a seed in both arms, and finds the moment at which they part.
#include "orchestrator/studies/experiments/show.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/path.h"
#include "orchestrator/runs/run.h"
#include "orchestrator/store/results_folder.h"
#include "orchestrator/store/store.h"
#include "orchestrator/studies/experiments/question.h"
#include "orchestrator/web/report/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static char *make_folder(const char *out, const char *seed, Error *error) {
    if (!out || !results_db_exists(out)) {
        return results_folder_make(out, "show", error);
    }
    FilePath inside = path_of("%s/seed-%s", out, seed);
    for (unsigned number = 2; path_exists(inside); number++) {
        inside = path_of("%s/seed-%s-%u", out, seed, number);
    }
    return results_folder_make(inside.text, "show", error);
}

static bool play_arm(const Arm *arm, const char *out, Error *error) {
    RunOptions options = {.cluster = arm->options,
                          .out = out,
                          .frame_rate = DEFAULT_FRAME_RATE,
                          .checkpoint_seconds = DEFAULT_CHECKPOINT_SECONDS,
                          .report = true,
                          .progress = true,
                          .rules_of_arm = arm->setup.own};
    options.cluster.placement = PLACE_AUTO;
    char *folder = NULL;
    bool ok = run_scenario(arm->scenario, &options, &folder, error);
    free(folder);
    return ok;
}

// When the sim's bodies first differ, which is what can be seen; failing that, when any public table does.
static bool find_divergence(Store *const *runs, double *seconds, Error *error) {
    uint32_t ticks[2] = {store_progress(runs[0])->ticks, store_progress(runs[1])->ticks};
    *seconds = NAN;
    for (uint32_t tick = 0; tick < ticks[0] && tick < ticks[1]; tick++) {
        TickHashes a, b;
        if (!store_hashes(runs[0], tick, &a, error) || !store_hashes(runs[1], tick, &b, error)) {
            return false;
        }
        bool is_seen = a.output[ROLE_SIM] != b.output[ROLE_SIM];
        if (is_seen || (isnan(*seconds) && memcmp(a.output, b.output, sizeof a.output) != 0)) {
            *seconds = tick / (double)store_facts(runs[0])->tick_rate;
        }
        if (is_seen) {
            break;
        }
    }
    return true;
}

// The seed as an experiment stored it. An arm that it lacks, or that failed, has no digest.
typedef struct {
    const char *folder;
    char digests[MOST_ARMS][17];
} StoredSeed;

static bool note_digest(void *context, RunId id, const RunResult *run) {
    memcpy(((StoredSeed *)context)->digests[id.arm], run->digest, sizeof run->digest);
    return true;
}

static bool read_stored(StoredSeed *stored, const json_t *conditions, uint64_t seed, Error *error) {
    Question question = {0};
    ResultsDb *results = results_db_open(stored->folder, false, error);
    bool ok = results && question_read(&question, results, error);
    ok = ok && (question.conditions == conditions || json_equal(question.conditions, conditions) ||
                fail(error, EXIT_USAGE, "%s has other conditions. Give the same ones, or leave out --out",
                     stored->folder));
    if (ok && !question.axes && seed >= question.first_seed && seed - question.first_seed < MOST_SEEDS) {
        uint32_t number = (uint32_t)(seed - question.first_seed);
        results_db_visit_runs(results, (Span){number, number + 1, 0, MOST_ARMS}, note_digest, stored);
        ok = results_db_check(results, error);
    }
    question_free(&question);
    results_db_close(results);
    return ok;
}

static bool is_as_stored(const StoredSeed *stored, uint32_t arm, const Store *run, Error *error) {
    return !stored->digests[arm][0] ||
           strtoull(stored->digests[arm], NULL, 16) == store_progress(run)->digest ||
           fail(error, EXIT_USAGE,
                "arm %c does not play this seed as it did in %s: its scenario, settings or services differ. "
                "Without --out, it is shown as it plays now",
                "AB"[arm % 2], stored -> folder);
}

static bool write_page(ReportPair *pair, const StoredSeed *stored, uint32_t first_arm, const char *path,
                       Error *error) {
    Store *runs[2] = {store_open_verified(pair->folders[0], error), NULL};
    runs[1] = runs[0] ? store_open_verified(pair->folders[1], error) : NULL;
    bool ok = runs[1] && is_as_stored(stored, first_arm, runs[0], error) &&
              is_as_stored(stored, first_arm + 1, runs[1], error) && find_divergence(runs, &pair->at, error);
    store_close(runs[0]);
    store_close(runs[1]);
    return ok && report_write_pair(pair, path, error);
}

static void tell(const json_t *shown) {
    if (json_object_get(shown, "label")) {
        printf("Under %s: ", text_in(shown, "label"));
    }
    if (isnan(number_in(shown, "parts_at"))) {
        printf("The arms never differ on this seed.\n%s\n", text_in(shown, "page"));
    } else {
        printf("The arms part at %.2f s, where this page opens:\n%s\n", number_in(shown, "parts_at"),
               text_in(shown, "page"));
    }
}

// Gives `page` and `parts_at`, or NULL.
static json_t *show_in(const Design *design, const StoredSeed *stored, uint32_t first_arm, const char *folder,
                       const char *condition, Error *error) {
    const Arm *arms = &design->arms[first_arm];
    const char *under = condition[0] ? ", under " : "";
    FilePath a = path_in(folder, "a"), b = path_in(folder, "b"), path = path_in(folder, PAIR_FILE);
    char *labels[2] = {memory_format("A: %s%s%s", arms[0].label, under, condition),
                       memory_format("B: %s%s%s", arms[1].label, under, condition)};
    ReportPair pair = {{a.text, b.text}, {labels[0], labels[1]}, NAN};
    bool ok = play_arm(&arms[0], a.text, error) && play_arm(&arms[1], b.text, error) &&
              write_page(&pair, stored, first_arm, path.text, error);
    free(labels[0]);
    free(labels[1]);
    return ok ? json_pack("{so so}", "page", text_json(path.text), "parts_at", number_json(pair.at)) : NULL;
}

// Each has a folder of its own, by its number.
static json_t *show_condition(const Design *design, const StoredSeed *stored, const json_t *conditions,
                              uint32_t number, const char *folder, Error *error) {
    char *made = results_folder_make(path_of("%s/condition-%u", folder, number).text, "show", error);
    json_t *label = axes_label(conditions, number, AXES_ALL);
    json_t *shown = made ? show_in(design, stored, 2 * number, made, json_string_value(label), error) : NULL;
    json_object_set_new(shown, "label", label);
    free(made);
    return shown;
}

static bool show_all(const Design *design, const StoredSeed *stored, const json_t *conditions,
                     const char *folder, bool as_json, Error *error) {
    json_t *all = json_array();
    bool ok = true;
    for (uint32_t number = 0; ok && number < axes_cells(conditions); number++) {
        json_t *shown = conditions ? show_condition(design, stored, conditions, number, folder, error)
                                   : show_in(design, stored, 0, folder, "", error);
        ok = json_array_append_new(all, shown) == 0;
        if (ok && !as_json) {
            tell(shown);
        }
    }
    if (ok && as_json) {
        const json_t *first = json_array_get(all, 0);
        print_json_line(json_pack("{sO sO sO*}", "page", json_object_get(first, "page"), "parts_at",
                                  json_object_get(first, "parts_at"), "conditions", conditions ? all : NULL));
    }
    json_decref(all);
    return ok;
}

bool show_seed(Design *design, const json_t *conditions, const char *seed, const char *out, bool as_json,
               Error *error) {
    char *assignment = memory_format("seed=%s", seed);
    ScenarioPlan plan = {0};
    bool ok = true;
    for (size_t arm = 0; ok && arm < design->arm_count; arm++) {
        ok = scenario_override(design->arms[arm].scenario, assignment, "--show", error) &&
             scenario_plan(design->arms[arm].scenario, &plan, error);
    }
    StoredSeed stored = {.folder = out};
    ok = ok && design_prepare(design, error) &&
         (!out || !results_db_exists(out) || read_stored(&stored, conditions, plan.seed, error));
    char *folder = ok ? make_folder(out, seed, error) : NULL;
    ok = folder && show_all(design, &stored, conditions, folder, as_json, error);
    free(folder);
    free(assignment);
    return ok;
}
