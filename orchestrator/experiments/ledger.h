// An experiment's SQLite file (docs/experiments.md): its question, and a row for each run.
//
// The first fault is kept, and makes all later calls do nothing. ledger_commit and ledger_check report it.
#pragma once

#include "orchestrator/analysis/metrics.h"
#include "orchestrator/experiments/span.h"

#include <jansson.h>

#define LEDGER_FILE "experiment.db"

typedef struct Ledger Ledger;

bool ledger_exists(const char *folder);
// For writing, it makes the file if need be, and keeps other writers out. NULL on failure.
Ledger *ledger_open(const char *folder, bool writing, Error *error);
// Drops what was not committed.
void ledger_close(Ledger *ledger);
bool ledger_check(const Ledger *ledger, Error *error);
bool ledger_commit(Ledger *ledger, Error *error);

// A new reference, or NULL if there is none of this name.
json_t *ledger_fact(Ledger *ledger, const char *name);
// Takes the reference.
void ledger_set_fact(Ledger *ledger, const char *name, json_t *value);

// Adds a worker's record, unless that run is there already. False if it is no record.
bool ledger_add(Ledger *ledger, uint64_t first_seed, json_t *record);
void ledger_forget_failures(Ledger *ledger);

bool ledger_has(Ledger *ledger, Ticket ticket);
uint64_t ledger_count(Ledger *ledger, Span span);

typedef struct {
    ExitCode code; // EXIT_DONE, unless it failed
    char failure[512];
    char digest[17], outputs[17];
    Tally tally;
} RunResult;

// Gets the span's arms, from its first. False stops the visit.
typedef bool SeedVisitor(void *context, uint32_t number, const RunResult *arms);
// Visits seeds in order, moving `span->first` past each, until one lacks a run. False if the visitor was.
bool ledger_visit(Ledger *ledger, Span *span, SeedVisitor *visit, void *context);

// A new array of where the first `most` chases of one arm ended: [outcome, x, y, seed].
json_t *ledger_chase_ends(Ledger *ledger, Span span, uint32_t most);
