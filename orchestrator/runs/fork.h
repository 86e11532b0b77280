// Going on from a moment of a stored run: into one new run, or into many futures.
#pragma once

#include "orchestrator/runs/run.h"
#include "orchestrator/runs/runner.h"
#include "orchestrator/texts.h"

typedef struct {
    double at;       // seconds
    double duration; // of the whole run, from its start; 0 for the parent's
    uint64_t seed;
    Texts sets;            // KEY=VALUE
    ClusterOptions parent; // its commands are the parent's services, where they are not the fork's
} ForkPlan;

// The services of a fork, with its settings, and the moment that they start from. It must not be moved.
typedef struct {
    Runner runner; // with no world yet
    StoredCheckpoint moment;
    RunFacts facts;
} Fork;

// Close it after a failure too.
bool fork_open(Fork *fork, Store *parent, const ForkPlan *plan, const ClusterOptions *options, Error *error);
void fork_close(Fork *fork);

// Stores a new run, as run_scenario does.
bool run_fork(Store *parent, const ForkPlan *plan, const RunOptions *options, char **folder, Error *error);
