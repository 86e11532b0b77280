// The worker: plays runs as worlds in a batch, which each joins and leaves by itself.
#pragma once

#include "orchestrator/studies/experiments/design.h"
#include "orchestrator/studies/experiments/span.h"

// A record has `number` and `arm`, and either `code` and `failure`, or `digest`, `outputs` (a digest of the
// public tables alone), `sums` (a Tally) and `chases`, each [outcome, stars, seconds, x, y].
typedef struct {
    void *context;
    bool (*take)(void *context, Ticket *ticket); // false when there are no more
    void (*give)(void *context, const json_t *record);
} Feed;

// Plays every ticket, at most `width` at a time. A run that fails gives a record like any other, so it is
// false only if it was interrupted.
bool batch_play(const Design *design, const Feed *feed, uint32_t width);
