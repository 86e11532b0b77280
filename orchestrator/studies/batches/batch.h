// The worker: plays runs as worlds in a batch, which each joins and leaves by itself.
#pragma once

#include "orchestrator/studies/batches/design.h"
#include "orchestrator/studies/batches/span.h"

// A record has `number` and `arm`, and either `code` and `failure`, or `digest`, `outputs` (a digest of the
// public tables alone), `sums` (by name) and `chases`, each [outcome, stars, seconds, x, y].
typedef struct {
    void *context;
    bool (*take)(void *context, RunId *id); // false when there are no more
    void (*give)(void *context, const json_t *record);
} BatchFeed;

// Plays every run, at most `width` at a time. A run that fails gives a record like any other, so it is
// false only if it was interrupted.
bool batch_play(const Design *design, const BatchFeed *feed, uint32_t width);
