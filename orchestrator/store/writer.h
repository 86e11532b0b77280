// Writing a stored run. Nothing shows, to a reader or after a crash, until it is committed.
//
// A failure to write is EXIT_STORAGE, after which only writer_close may follow.
#pragma once

#include "orchestrator/store/store.h"

typedef struct Writer Writer;

// Between a run's commits, and so what a kill can lose.
#define COMMIT_SECONDS 0.5

// All give NULL on failure. A folder that holds a run already is EXIT_USAGE. Nothing is kept of the
// arguments.
Writer *writer_create(const char *folder, const RunFacts *facts, const City *city, const Setup *setup,
                      const Settings *settings, Error *error);
// Goes on after the last tick of an open run, which it releases (store_release). A run that another process
// is writing, or has added to since it was opened, is EXIT_USAGE.
Writer *writer_append(Store *store, Error *error);
// Drops what was not committed; a new run that never was leaves no file.
void writer_close(Writer *writer);

// Starts a fork with its parent's hashes, events and frames from before `next_tick`.
bool writer_copy(Writer *writer, Store *parent, uint32_t next_tick, Error *error);
// Stores a world's last step: its hashes, inputs and events, its frame if one is due, and what its live
// services made of it.
bool writer_step(Writer *writer, const World *world, Error *error);
bool writer_checkpoint(Writer *writer, const Checkpoint *checkpoint, const Metrics *metrics, uint64_t digest,
                       Error *error);
bool writer_notice(Writer *writer, uint32_t tick, const char *text, Error *error);
// The keys that were held in the tick that failed; NULL for none.
bool writer_last_inputs(Writer *writer, const Inputs *inputs, Error *error);
// The counts of events, frames and notices are not taken from `progress`. It takes over `values`, the metrics
// by name for users' own queries.
bool writer_commit(Writer *writer, const RunProgress *progress, const Metrics *metrics, json_t *values,
                   Error *error);
