// A runner: a cluster with one world on it, and the metrics and digest of that world so far.
#pragma once

#include "orchestrator/analysis/metrics.h"
#include "orchestrator/runs/played_world.h"
#include "orchestrator/store/store.h"

typedef struct {
    uint32_t tick;
    char *text;
} Notice;

// A zeroed runner is closed. An open one must not be moved.
typedef struct {
    ClusterOptions options;
    Cluster *cluster;
    PlayedWorld played;
    Settings settings; // all that the services declare, for the caller to change before it loads
    Inputs inputs;

    Store *source; // if set, the run whose keys are held, in the ticks that it has
    bool checked;  // each of those ticks must also have the source's hashes
    bool parted;   // one did not, first in `parted_role`
    Role parted_role;

    Notice *notices; // those that no one has stored yet
    size_t notice_count, notice_capacity;
} Runner;

// Starts the cluster and sends it the city. Close the runner after a failure too.
bool runner_open(Runner *runner, const ClusterOptions *options, const City *city, Error *error);
void runner_close(Runner *runner);

// Loads the world, as `from` has it. A zeroed `from` is the start of a run.
bool runner_load(Runner *runner, const Setup *setup, uint64_t seed, const StoredCheckpoint *from,
                 Error *error);
// Steps with `keys` held; NULL for the source's, or none.
bool runner_step(Runner *runner, const Inputs *keys, Error *error);
// The world as it stands. The caller frees it.
bool runner_save(Runner *runner, StoredCheckpoint *saved, Error *error);
// The same, to compare and not to restore: where a service has no snapshots, it takes the public tables
// alone.
bool runner_inspect(Runner *runner, StoredCheckpoint *seen, Error *error);

// Whether the role's service is the implementation that made the source, so that state hashes compare.
bool runner_has_same_service(const Runner *runner, Role role);
void runner_forget_notices(Runner *runner);

// The first role, in the order of a tick, whose hashes differ; ROLE_COUNT if there is none.
Role hashes_first_difference(const TickHashes *a, const TickHashes *b, const bool by_state[ROLE_COUNT]);
