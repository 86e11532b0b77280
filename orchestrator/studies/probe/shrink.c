// Plays excerpts of rising size, each as a design of its own, until one plays as the whole did.
#include "orchestrator/studies/probe/shrink.h"

#include "common/base/guard.h"
#include "common/memory.h"
#include "orchestrator/path.h"
#include "orchestrator/runs/run.h"
#include "orchestrator/store/file.h"
#include "orchestrator/studies/batches/pool.h"
#include "orchestrator/studies/probe/excerpt.h"
#include "orchestrator/texts.h"
#include "orchestrator/web/report/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define FINDINGS_FOLDER "findings"
enum { TRIAL_SEEDS = 4 };
// Less sight than this, in a chase, is none.
#define GLIMPSE_SECONDS 1.0

// Roads reach past the stock police.spawn_max.
static const Extent EXTENTS[] = {
    {300, 50, false}, {400, 250, false}, {1000, 1000, false}, {1500, 1500, true}};
static const Extent WHOLE = {INFINITY, INFINITY, true};

// An excerpt is the program's own work, so the warnings for a drawn map would be no one's to act on.
typedef struct {
    Scenario *scenario;
    Design *design; // to prepare, or else NULL to run the scenario
    const RunOptions *options;
    Error *error;
    bool ok;
} QuietWork;

static void do_work(void *context) {
    QuietWork *work = context;
    char *folder = NULL;
    work->ok = work->design ? design_prepare(work->design, work->error)
                            : run_scenario(work->scenario, work->options, &folder, work->error);
    free(folder);
}

static bool work_quietly(QuietWork work) {
    PrintedText warnings;
    FILE *stream = text_stream(&warnings);
    GuardOutcome outcome = guard_run(do_work, &work, stream, work.error);
    if (outcome != GUARD_RETURNED) {
        guard_give_up(outcome, work.error->message);
    }
    fclose(stream);
    free(warnings.text);
    return work.ok;
}

typedef struct {
    Weakness weakness;
    uint32_t taken, hits, first_hit;
    Tally tally;
} Trial;

static bool next_seed(void *context, RunId *id) {
    Trial *trial = context;
    *id = (RunId){trial->taken, 0};
    return trial->taken++ < TRIAL_SEEDS;
}

static bool note_record(void *context, json_t *record, Error *error) {
    (void)error;
    Trial *trial = context;
    if (json_object_get(record, "sums")) {
        Tally tally = sums_tally(json_object_get(record, "sums"));
        uint32_t number = record_id(record).number;
        tally_add(&trial->tally, &tally);
        if (weakness_in(&tally) == trial->weakness && (trial->hits++ == 0 || number < trial->first_hit)) {
            trial->first_hit = number;
        }
    }
    return true;
}

// An excerpt that cannot be loaded, as when its roads do not hold the traffic, has no hits.
static bool play_trial(const Study *study, const char *text, Trial *trial, Error *error) {
    Design design = {0};
    Scenario *scenario = scenario_parse(text, strlen(text), "an excerpt", error);
    if (scenario) {
        design_add(&design, memory_text("excerpt"), scenario, &study->design.arms[0].options);
    }
    uint32_t jobs = study->on_slurm ? 1 : study->jobs ? study->jobs : pool_default_jobs(&study->design);
    PoolWork work = {jobs, TRIAL_SEEDS, trial, next_seed, note_record, NULL};
    bool ok = scenario && work_quietly((QuietWork){.design = &design, .error = error}) &&
              pool_run(&design, &work, error);
    design_free(&design);
    return ok || error->code == EXIT_USAGE;
}

static bool was_seen(const Tally *tally) {
    return tally->sums[SUM_SEEN] > GLIMPSE_SECONDS * tally->sums[SUM_WORLDS];
}

// The police must also turn up as they did, or else the cut itself may be what beats them.
static bool plays_alike(const Trial *trial, const ProbeLead *finding) {
    uint32_t least = finding->weakness == WEAKNESS_STALEMATE
                         ? TRIAL_SEEDS * finding->hits / (2 * finding->seeds)
                         : TRIAL_SEEDS - 1;
    return trial->hits > least && was_seen(&trial->tally) == was_seen(&finding->tally) &&
           (trial->tally.sums[SUM_DISPATCHES] > 0) == (finding->tally.sums[SUM_DISPATCHES] > 0);
}

// NULL on failure.
static char *smallest_excerpt(const Study *study, const ProbeLead *finding, uint32_t *chases, Error *error) {
    for (const Extent *extent = EXTENTS; extent < EXTENTS + COUNT_OF(EXTENTS); extent++) {
        char *text = excerpt_scenario(&study->design, finding, *extent, FIRST_FRESH_SEED);
        Trial trial = {.weakness = finding->weakness};
        bool ok = play_trial(study, text, &trial, error);
        free(text);
        *chases += (uint32_t)trial.tally.sums[SUM_WORLDS];
        if (!ok || plays_alike(&trial, finding)) {
            return ok ? excerpt_scenario(&study->design, finding, *extent, FIRST_FRESH_SEED + trial.first_hit)
                      : NULL;
        }
    }
    return excerpt_scenario(&study->design, finding, WHOLE, finding->first_hit);
}

// What is in `folder` is a run that was cut short, since a whole one is a fact of the study.
static bool store_run(const Study *study, FilePath path, FilePath folder, Error *error) {
    path_remove_all(folder);
    RunOptions options = {.cluster = study->design.arms[0].options,
                          .out = folder.text,
                          .frame_rate = DEFAULT_FRAME_RATE,
                          .checkpoint_seconds = DEFAULT_CHECKPOINT_SECONDS,
                          .report = true};
    Scenario *scenario = scenario_open(path.text, error);
    bool ok = scenario && work_quietly((QuietWork){scenario, .options = &options, .error = error});
    scenario_free(scenario);
    return ok;
}

static json_t *write_files(const Study *study, const ProbeLead *finding, const char *name, Error *error) {
    FilePath parent = path_in(study->folder, FINDINGS_FOLDER), folder = path_in(study->folder, name),
             path = path_of("%s.yaml", folder.text);
    uint32_t chases = 1;
    char *text = smallest_excerpt(study, finding, &chases, error);
    bool ok = text &&
              (mkdir(parent.text, ACCESSPERMS) == 0 || errno == EEXIST ||
               fail(error, EXIT_STORAGE, "cannot make %s: %s", parent.text, strerror(errno))) &&
              file_write_text(path.text, text, error) && store_run(study, path, folder, error);
    free(text);
    return ok ? json_pack("{ss+ ss+ si}", "scenario", name, ".yaml", "page", name, "/" REPORT_FILE, "chases",
                          chases)
              : NULL;
}

json_t *shrink_finding(Study *study, const ProbeLead *finding, Error *error) {
    char *name = memory_format(FINDINGS_FOLDER "/%s-%s-%u", weakness_kind(finding->weakness),
                               tactic_name(finding->attempt.trick->tactic), finding->number + 1);
    json_t *files = path_exists(path_of("%s/%s.yaml", study->folder, name))
                        ? results_db_fact(study->results, name)
                        : NULL;
    if (!files && (files = write_files(study, finding, name, error))) {
        results_db_set_fact(study->results, name, json_incref(files));
        if (!results_db_commit(study->results, error)) {
            json_decref(files);
            files = NULL;
        }
    }
    free(name);
    return files;
}
