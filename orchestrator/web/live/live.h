// The live view: serves the page on loopback, paces the run, and takes the keys of human players.
//
//     while (more) {
//         live_wait(live);
//         world_set_inputs(world, live_inputs(live));
//         cluster_step(cluster, error);
//         live_publish(live, 0, world_frame(world), world_hashes(world), cluster_timing(cluster));
//     }
//
// A server of matches keeps its own pace, and calls only live_publish. No call waits for a browser, or writes
// to one.
#pragma once

#include "orchestrator/cluster/cluster.h"
#include "orchestrator/web/live/seating.h"

// All is borrowed until live_stop.
typedef struct {
    const char *name, *other_map;
    const City *city;
    const Setup *setup;
    const Settings *settings;
    uint64_t seed;
    uint32_t ticks; // at which the run ends
    Check check;
    uint32_t match_count;    // of a server; 0 for a run
    const Seating *seatings; // by match
} LiveRun;

typedef struct Live Live;

// NULL on failure.
Live *live_start(const LiveRun *run, Error *error);
// What to open in a browser, with its token.
const char *live_address(const Live *live);
// Closes the browsers' connections, and frees `live`, which may be NULL.
void live_stop(Live *live);

// Returns when the next tick is due, by the clock and the viewers' pause, step and speed, or as soon as
// interrupt_requested().
void live_wait(Live *live);
// The keys that are held now. They last until the next call.
const Inputs *live_inputs(Live *live);
// Offers the browsers a tick that has passed its checks.
void live_publish(Live *live, uint32_t match, const Frame *frame, const TickHashes *hashes,
                  const StepTiming *timing);
