// A stored run's frames and events, cut down to what a page can hold.
#pragma once

#include "orchestrator/store/store.h"
#include "orchestrator/web/report/frame_packer.h"

// The most bytes of frames on a page, before they are deflated.
enum { REPLAY_DATA_BUDGET = 64 << 20 };

// Appends the run's frames to `frames`, in about `budget` bytes at most. Sets `events` and `heat`
// in `run`, and appends to its `notes` a sentence on each thing that was left out.
bool replay_data_make(Store *store, size_t budget, Bytes *frames, json_t *run, Error *error);
