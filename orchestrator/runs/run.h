// The run loop: one world stepped to its end, and stored as it goes.
#pragma once

#include "orchestrator/analysis/metrics.h"
#include "orchestrator/inputs/scenario/scenario.h"
#include "orchestrator/store/store.h"

enum { DEFAULT_FRAME_RATE = 10, DEFAULT_CHECKPOINT_SECONDS = 10 };

// Zeroed, it makes a quiet run flat out, with no frames, checkpoints or report.
typedef struct {
    ClusterOptions cluster; // its notices are stored, and printed to standard error
    const char *out;        // NULL for a new folder under runs/
    double frame_rate;      // taken down to the tick rate, if above it
    double checkpoint_seconds;
    bool report;   // writes report.html
    bool story;    // tells the chase on standard output
    bool progress; // shows a line on standard error, if that is a terminal
    bool realtime;
    bool serve;
    const OwnRules *rules_of_arm; // if it is one seed of a study; they replace the scenario's
} RunOptions;

// Gives the run's folder in `*folder`, which the caller frees; read the result with store_open. After a
// failure it is NULL if nothing was stored. Expectations are checked for sense, but not judged.
bool run_scenario(Scenario *scenario, const RunOptions *options, char **folder, Error *error);
// Finishes a stored run, with its own frame rate and checkpoints, if these services still give all its
// hashes. Afterwards the store can only be closed.
bool run_resume(Store *store, const RunOptions *options, Error *error);
// Runs a stored run again against its hashes, and on into the tick in which it failed, if it did. It stores
// a copy only if `options` names a folder.
bool run_replay(Store *store, const RunOptions *options, RunProgress *progress, Tally *tally, Error *error);
