// A reel: a stored run's frames and events, cut down to what a page can hold.
#pragma once

#include "orchestrator/report/codec.h"
#include "orchestrator/store/store.h"

// The most bytes of frames on a page, before base64.
enum { REEL_BUDGET = 12 << 20 };

// Appends the run's frames to `film`, in about `budget` bytes at most. Sets `events` and `heat`
// in `run`, and appends to its `notes` a sentence on each thing that was left out.
bool reel_make(Store *store, size_t budget, Bytes *film, json_t *run, Error *error);
