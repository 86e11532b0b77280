// A world with what has been counted in it so far. Runs, futures, served matches and the batches of studies
// all play their worlds as this.
#pragma once

#include "orchestrator/analysis/metrics.h"
#include "orchestrator/store/store.h"

// Start with a zeroed one. Its owner frees the metrics.
typedef struct {
    World *world; // NULL unless it is loaded
    Metrics *metrics;
    uint64_t digest;
} PlayedWorld;

// Adds it to the cluster's batch, as `from` has it. A zeroed `from` is the start of a run.
bool played_world_load(PlayedWorld *played, Cluster *cluster, const Setup *setup, const Settings *settings,
                       uint64_t seed, const StoredCheckpoint *from, Error *error);
// Counts the tick that cluster_step has just run.
void played_world_count_tick(PlayedWorld *played);
// The metrics and the digest stay.
bool played_world_unload(PlayedWorld *played, Cluster *cluster, Error *error);
