// Plays excerpts of rising size, each as a design of its own, until one plays as the whole did.
#include "orchestrator/studies/probe/shrink.h"

#include "common/base/guard.h"
#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/runs/run.h"
#include "orchestrator/store/file.h"
#include "orchestrator/studies/batches/pool.h"
#include "orchestrator/studies/probe/excerpt.h"
#include "orchestrator/web/report/report.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FINDINGS_FOLDER "findings"
enum { TRIAL_SEEDS = 4, OPEN_FOLDERS = 8 };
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
    char *warnings = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&warnings, &size);
    INVARIANT(stream);
    GuardOutcome outcome = guard_run(do_work, &work, stream, work.error);
    if (outcome != GUARD_RETURNED) {
        guard_give_up(outcome, work.error->message);
    }
    fclose(stream);
    free(warnings);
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

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

// What is in `folder` is a run that was cut short, since a whole one is a fact of the study.
static bool store_run(const Study *study, const char *path, const char *folder, Error *error) {
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    RunOptions options = {.cluster = study->design.arms[0].options,
                          .out = folder,
                          .frame_rate = DEFAULT_FRAME_RATE,
                          .checkpoint_seconds = DEFAULT_CHECKPOINT_SECONDS,
                          .report = true};
    Scenario *scenario = scenario_open(path, error);
    bool ok = scenario && work_quietly((QuietWork){scenario, .options = &options, .error = error});
    scenario_free(scenario);
    return ok;
}

static json_t *write_files(const Study *study, const ProbeLead *finding, const char *name, Error *error) {
    char *parent = memory_format("%s/" FINDINGS_FOLDER, study->folder);
    char *folder = memory_format("%s/%s", study->folder, name), *path = memory_format("%s.yaml", folder);
    uint32_t chases = 1;
    char *text = smallest_excerpt(study, finding, &chases, error);
    bool ok = text &&
              (mkdir(parent, ACCESSPERMS) == 0 || errno == EEXIST ||
               fail(error, EXIT_STORAGE, "cannot make %s: %s", parent, strerror(errno))) &&
              file_write_text(path, text, error) && store_run(study, path, folder, error);
    free(text);
    free(path);
    free(folder);
    free(parent);
    return ok ? json_pack("{ss+ ss+ si}", "scenario", name, ".yaml", "page", name, "/" REPORT_FILE, "chases",
                          chases)
              : NULL;
}

json_t *shrink_finding(Study *study, const ProbeLead *finding, Error *error) {
    char *name = memory_format(FINDINGS_FOLDER "/%s-%s-%u", weakness_kind(finding->weakness),
                               tactic_name(finding->attempt.trick->tactic), finding->number + 1);
    char *path = memory_format("%s/%s.yaml", study->folder, name);
    json_t *files = access(path, F_OK) == 0 ? results_db_fact(study->results, name) : NULL;
    if (!files && (files = write_files(study, finding, name, error))) {
        results_db_set_fact(study->results, name, json_incref(files));
        if (!results_db_commit(study->results, error)) {
            json_decref(files);
            files = NULL;
        }
    }
    free(path);
    free(name);
    return files;
}
