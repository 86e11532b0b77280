// What `run`, `replay` and `fork` share: their flags, and their last words.
#pragma once

#include "orchestrator/cli/launch.h"
#include "orchestrator/runs/run.h"

// --out, --frame-rate, --checkpoint-every, --realtime, --serve, --no-report and --json, with the cluster's
// flags. It must not be moved.
typedef struct {
    ClusterFlags cluster;
    const char *out;
    double frame_rate, checkpoint_seconds; // negative unless given
    bool realtime, serve, no_report, json;
    Option options[8];
} RunFlags;

void run_flags_init(RunFlags *flags);
void run_flags_free(RunFlags *flags);
// What the flags leave open is taken from `stored`, or with NULL from the defaults.
bool run_flags_options(const RunFlags *flags, const RunFacts *stored, RunOptions *options, Error *error);

// Prints the summary of the run in `folder`, unless it failed, and judges its expectations if it is `ok`.
// Takes the outcome of the run, and gives that of the command.
bool run_summarise(const char *folder, const RunFlags *flags, bool ok, Error *error);
