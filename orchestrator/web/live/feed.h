// The tick loop's side of one room: describes the world for its page, and packs each tick.
#pragma once

#include "orchestrator/web/live/live.h"
#include "orchestrator/web/live/room.h"

typedef struct Feed Feed;

// `run` and `room` are borrowed.
Feed *feed_new(const LiveRun *run, Room *room);
void feed_free(Feed *feed);
// The keys that browsers hold now. They last until the next call.
const Inputs *feed_inputs(Feed *feed);
void feed_publish(Feed *feed, const Frame *frame, const TickHashes *hashes, const StepTiming *timing);
