// A study's SQLite file (docs/format.md): its facts, and a row for each run.
//
// The first fault is kept, and makes all later calls do nothing. results_db_commit and results_db_check
// report it.
#pragma once

#include "orchestrator/analysis/metrics.h"
#include "orchestrator/studies/batches/span.h"

#include <jansson.h>

#define RESULTS_DB_FILE "experiment.db"

typedef struct ResultsDb ResultsDb;

bool results_db_exists(const char *folder);
// Whether the folder's experiment has this fingerprint and was never finished. It checks nothing else.
bool results_db_is_unfinished(const char *folder, uint64_t fingerprint);
// Reads the whole file, to find damage anywhere in it. For writing, it makes the file if need be and keeps
// other writers out, and the first commit brings an earlier format up to date. NULL on failure.
ResultsDb *results_db_open(const char *folder, bool writing, Error *error);
// Drops what was not committed.
void results_db_close(ResultsDb *results);
bool results_db_check(const ResultsDb *results, Error *error);
bool results_db_commit(ResultsDb *results, Error *error);

// A new reference, or NULL if there is none of this name.
json_t *results_db_fact(ResultsDb *results, const char *name);
// Takes the reference.
void results_db_set_fact(ResultsDb *results, const char *name, json_t *value);

// For how long its runs have been played, over all the commands that did so.
double results_db_wall_seconds(ResultsDb *results);

// Why a run was played: as one of the seeds that were asked for, or to confirm what those gave.
#define PURPOSE_MAIN "main"
#define PURPOSE_CONFIRMATION "confirmation"

// A worker's record (batch.h): its `sums`, as a new object with those that are known by name; the way back;
// and whose it is.
json_t *record_sums(const Tally *tally);
Tally sums_tally(const json_t *sums);
RunId record_id(const json_t *record);

// Adds a worker's record, unless that run is there already. False if it is no record.
bool results_db_add(ResultsDb *results, uint64_t first_seed, const char *purpose, json_t *record);
void results_db_set_purpose(ResultsDb *results, Span span, const char *purpose);
void results_db_forget_failures(ResultsDb *results, Span span);

// One more than the highest number of a seed that has a run.
uint32_t results_db_end(ResultsDb *results);
bool results_db_has(ResultsDb *results, RunId id);
uint64_t results_db_count(ResultsDb *results, Span span);

typedef struct {
    ExitCode code; // EXIT_DONE, unless it failed
    char failure[512];
    char digest[17], outputs[17], purpose[32];
    Tally tally;
} RunResult;

// Gets the span's arms, from its first. False stops the visit.
typedef bool SeedVisitor(void *context, uint32_t number, const RunResult *arms);
// Visits seeds in order, moving `span->first` past each, until one lacks a run. False if the visitor was.
bool results_db_visit(ResultsDb *results, Span *span, SeedVisitor *visit, void *context);

// False stops the visit.
typedef bool RunVisitor(void *context, RunId id, const RunResult *run);
// Visits every run that the span has, by seed and then by arm.
void results_db_visit_runs(ResultsDb *results, Span span, RunVisitor *visit, void *context);

typedef struct {
    const char *outcome;  // a chase_outcome_name
    uint32_t stars;       // the most that it reached
    double seconds, x, y; // an unfinished chase has no end place
} ChaseResult;

// False stops the visit.
typedef bool ChaseVisitor(void *context, RunId id, const ChaseResult *chase);
// Visits the chases of the span's runs, in the same order.
void results_db_visit_chases(ResultsDb *results, Span span, ChaseVisitor *visit, void *context);
