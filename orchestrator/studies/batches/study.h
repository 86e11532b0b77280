// The one player of batches. A study is a plan, which asks this for runs, and a summary of what they gave.
//
// A run is one seed of one arm. A plan names runs by spans (span.h), has them played, reads them, and decides
// what to play next. Only runs that the folder lacks are played, by local workers or by Slurm's tasks. So a
// plan that decides from its flags and from runs that it has had played, never from the clock or from what
// else is stored, gives the same answer with any --jobs, and after a kill goes quickly to where it was.
//
//     // For each base arm: a case, a map, a side of an A/B test.
//     design_add(&study.design, label, scenario, &options);
//     study_prepare(&study, error);
//     if (study_is_task(&study)) { // Slurm repeats the command up to here
//         return study_run_task(&study, error);
//     }
//     study_open(&study, NULL, NULL, error);
//     while (in doubt) {
//         study_vary(&study, base, (const char *[]){"police.sight_reach=40"}, 1, &arm, error);
//         spans[count++] = (Span){0, 20, arm, arm + 1}; // any number, which are played together
//         study_play(&study, spans, count, PURPOSE_MAIN, error);
//         total = study_total(&study, spans[0]); // or visit seeds, runs or chases: results_db.h
//     }
//     give the answer, then study_finish(&study, error);
//     study_close(&study);
//
// Seed number n is the same seed in every arm, so arms pair up. For fresh seeds, take numbers not yet used.
// A study keeps anything else that it needs as a fact (results_db_set_fact). cli/study_flags.h has the flags.
#pragma once

#include "orchestrator/studies/batches/design.h"
#include "orchestrator/studies/batches/results_db.h"
#include "orchestrator/studies/slurm/tasks.h"

// Start it zeroed, and do not move it.
typedef struct {
    Design design;
    const char *out; // the folder; NULL for one under runs/
    TaskFlags task_flags;
    bool on_slurm;
    uint32_t jobs;       // workers here, or tasks at once on Slurm; 0 for as many as fit
    uint32_t task_seeds; // 0 to choose
    int argc;            // the command, with its name first, which tasks repeat
    char **argv;
    const char *stage; // if the plan sets it, the progress bar shows it
    // Set by study_open.
    char *folder;
    ResultsDb *results;
    bool is_new;
    json_t *variants; // the arm of each, by its text
} Study;

// Checks `out` and the base arms, of which there must be one at least. From here on a signal gives
// EXIT_INTERRUPTED, with what ran stored.
bool study_prepare(Study *study, Error *error);

static inline bool study_is_task(const Study *study) {
    return study->task_flags.task;
}
// In a task of a job array: plays its order and writes its result. The plan does not run there.
bool study_run_task(Study *study, Error *error);

// Whether an unfinished study under runs/ is one to go on with. If not, `cause` says why.
typedef bool StudyFilter(const void *context, ResultsDb *results, Error *cause);
// Goes on with the study of this command and these base arms, if `out` holds it or, with no `out`, if one
// under runs/ is unfinished and `suits` it (NULL for any). Some of its runs must first play again as they
// did. Otherwise it starts one, and never over another result. Nothing is committed until runs are played.
bool study_open(Study *study, StudyFilter *suits, const void *context, Error *error);

// Gives the arm that is `base` with these changes, each KEY=VALUE as for --set, but not of `map` or `seed`.
// The same changes in the same order give the same arm, with its runs, also after a resume. Arms that were
// stored come first, so let no decision depend on an arm's number. It may move `design.arms`.
bool study_vary(Study *study, uint32_t base, const char *const *changes, size_t count, uint32_t *arm,
                Error *error);

// Plays every run of the spans that is lacking or failed. A run that fails is stored as such, and is no
// error.
bool study_play(Study *study, const Span *spans, size_t count, const char *purpose, Error *error);
// The same for one span, but `enough`, if given, visits the seeds in order as they come in, and ends the work
// by giving false. So does a long row of failed seeds. Which later seeds are stored then depends on the jobs.
bool study_play_until(Study *study, Span span, const char *purpose, SeedVisitor *enough, void *context,
                      Error *error);

typedef struct {
    Tally tally; // of the runs that did not fail
    uint64_t runs, failed;
} StudyTotal;

StudyTotal study_total(const Study *study, Span span);

// Every run that it has.
static inline Span study_span(const Study *study) {
    return (Span){0, UINT32_MAX, 0, (uint32_t)study->design.arm_count};
}
// The words after `dragnet`, as a new list.
json_t *study_command_json(const Study *study);

// Marks it as one that is not resumed unless --out names it. Give the answer first, so that a kill or a full
// disk on the way loses nothing.
bool study_finish(Study *study, Error *error);
// Call it after a failure too.
void study_close(Study *study);
