// The loop that `run`, `replay` and `fork` share: it steps a runner, tells the story and stores the run.
#pragma once

#include "orchestrator/runs/run.h"
#include "orchestrator/runs/runner.h"
#include "orchestrator/store/writer.h"

// The caller fills in the first three, with the runner's world loaded.
typedef struct {
    Runner *runner;
    const RunOptions *options;
    RunFacts facts;
    RunProgress progress; // what went before, for a run that is resumed
    Tally tally;          // once it has run
    Writer *writer;       // NULL to store nothing
    char *folder;         // the caller's to free
} Loop;

// Completes the facts from the runner and the options, and starts a new stored run. A runner that is past its
// first tick makes it a fork of its source.
bool loop_record(Loop *loop, Error *error);
// Steps up to `end_tick`, or to the end of the chase if the facts say so. It closes the writer, having stored
// all that ran, and how it ended.
bool loop_run(Loop *loop, uint32_t end_tick, Error *error);
// Once the runner is closed: writes the report, if one is wanted, and says how to go on after a failure.
// Gives `ok`, or false if the report fails.
bool loop_conclude(const Loop *loop, bool ok, Error *error);
