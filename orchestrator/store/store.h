// Reading a stored run (docs/format.md). It needs no service, and writes nothing.
//
// All that is read is checked. Every error is EXIT_USAGE: no such run, a damaged one, or a newer format.
#pragma once

#include "orchestrator/cluster/cluster.h"
#include "orchestrator/store/counts.h"

// What is settled before the first tick.
typedef struct {
    const char *scenario;  // its name
    const char *other_map; // the map file that was played in place of the scenario's own, or NULL
    const char *version;   // of the program that made the run
    uint64_t seed;
    uint32_t tick_rate;
    uint32_t planned_ticks;
    bool ends_with_chase;
    const char *const *expectations;
    size_t expectation_count;
    double frame_rate;         // 0 for no frames
    uint32_t checkpoint_ticks; // between checkpoints; 0 for none
    Check check;
    bool sync_test;
    ServiceInfo services[ROLE_COUNT];
    // For a fork: the folder that it came from, and its own first tick. What lies before that is a copy,
    // made with the other run's settings and services. Otherwise NULL and 0.
    const char *parent;
    uint32_t fork_tick;
    // The first tick that it holds, at most `fork_tick`. It is 0 but in a served match's later runs, which
    // copy nothing of the run before, and in forks of those.
    uint32_t first_tick;
} RunFacts;

#define RUN_STATES(X)                                            \
    X(RUN_UNFINISHED, "unfinished") /* still going, or killed */ \
    X(RUN_FINISHED, "finished")                                  \
    X(RUN_INTERRUPTED, "interrupted")                            \
    X(RUN_FAILED, "failed") /* by a desync or a service, in the tick after the last */
typedef enum { RUN_STATES(WORD_ENUM) RUN_STATE_COUNT } RunState;

const char *run_state_name(RunState state);
const char *run_check_name(Check check);

// How far it got.
typedef struct {
    RunState state;
    uint32_t ticks; // it holds those from first_tick to ticks - 1
    uint64_t digest;
    uint64_t hashes_checked;
    uint32_t restarts;
    uint32_t timed_ticks; // those that wall_seconds covers
    double wall_seconds;
    uint64_t events, frames, notices; // how many are stored
} RunProgress;

static inline void run_progress_add_tick(RunProgress *progress, uint64_t digest) {
    progress->ticks++;
    progress->timed_ticks++;
    progress->hashes_checked += ROLE_COUNT;
    progress->digest = digest;
}

// Of a blob, by role and tick.
#define LIVE_OUTPUT_NAME "live.%s.%u"

typedef struct Store Store;

// Opens the run in a folder; NULL on failure. Of a run that is still going it shows what was there then.
Store *store_open(const char *folder, Error *error);
void store_close(Store *store);
// Opens it and reads the whole file, to find damage anywhere in it.
Store *store_open_verified(const char *folder, Error *error);
// Lets go of the file, so that it can be written. Only what was already read may be asked for after this.
void store_release(Store *store);

// All that these give belongs to the store.
const char *store_folder(const Store *store);
const RunFacts *store_facts(const Store *store);
const RunProgress *store_progress(const Store *store);
const Setup *store_setup(const Store *store);
const Settings *store_settings(const Store *store);
const Metrics *store_metrics(const Store *store);
// Read and opened on the first call; NULL on failure.
const City *store_city(Store *store, Error *error);

// Visitors give false to stop, which is no error.
typedef bool NoticeVisitor(void *context, uint32_t tick, const char *text);
typedef bool EventVisitor(void *context, uint32_t tick, const EventsRow *event);

// What befell the cluster, such as restarts, and why a run failed.
bool store_visit_notices(Store *store, NoticeVisitor *visit, void *context, Error *error);
// Every event from `first_tick` on, in order: within a tick the police's, then the sim's.
bool store_visit_events(Store *store, uint32_t first_tick, EventVisitor *visit, void *context, Error *error);

// A stored frame has every public table that was published but controls and requests; its events are those
// of its own tick alone. Positions and velocities are kept to a centimetre. Its `city` is NULL until
// store_city has been called. It lasts until the next of these two calls, and is NULL if there is none.
//
// The last frame at or before `tick`.
bool store_frame_at(Store *store, uint32_t tick, const Frame **frame, Error *error);
// The frame after the one last given, or at first the first.
bool store_next_frame(Store *store, const Frame **frame, Error *error);

// `tick` must be one that the run holds.
bool store_hashes(Store *store, uint32_t tick, TickHashes *hashes, Error *error);
// Makes `inputs` the keys that were held in `tick`, or in the one in which the run failed; later, none.
bool store_inputs(Store *store, uint32_t tick, Inputs *inputs, Error *error);
// What a live service made of a tick, from the run's fork_tick on. The caller frees it. NULL on failure.
Bundle *store_live_output(Store *store, Role role, uint32_t tick, Error *error);

// A checkpoint, with the run as it then stood. A zeroed one is the start of the run, and has no metrics.
typedef struct {
    Checkpoint checkpoint;
    Metrics *metrics;
    uint64_t digest;
} StoredCheckpoint;

// The last whose next tick is at most `next_tick`, or a zeroed one. The caller frees it.
bool store_checkpoint(Store *store, uint32_t next_tick, StoredCheckpoint *stored, Error *error);
// The first whose next tick is at least `next_tick`, likewise.
bool store_later_checkpoint(Store *store, uint32_t next_tick, StoredCheckpoint *stored, Error *error);
void stored_checkpoint_free(StoredCheckpoint *stored);
