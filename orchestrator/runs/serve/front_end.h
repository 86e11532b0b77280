// A front end: a way for people or programs to play in a server's matches. It acts through their seats.
#pragma once

#include "orchestrator/cluster/cluster.h"
#include "orchestrator/runs/serve/seats.h"

// All of it lasts until the front end is closed.
typedef struct {
    const char *folder; // the server's, which it holds locked
    const char *name, *other_map;
    const City *city;
    const Setup *setup;
    const Settings *settings; // they change between ticks, so read them only in these calls
    Check check;
    uint32_t match_count;
    Seats *seats;
    const Cluster *cluster; // for its queries, and only in these calls
    json_t *addresses;      // `open` adds its own, such as `endpoint`, for the server's first line
} Served;

// A tick that has passed its checks and is stored. It lasts for the call.
typedef struct {
    uint32_t match;
    const Frame *frame; // its seed changes, and its tick goes back to 0, when the match starts again
    const TickHashes *hashes;
    const StepTiming *timing;
    double due; // when it was to begin, by clock_seconds
} ServedTick;

// All are called on the thread of the ticks, and must never wait for a client.
typedef struct {
    void *context;
    bool (*open)(void *context, const Served *served, Error *error);
    // Just before the seats' keys are taken for a tick. May be NULL.
    void (*gather)(void *context);
    void (*publish)(void *context, const ServedTick *tick);
    // Called if `open` succeeded. The HTTP server still runs: remove the handlers.
    void (*close)(void *context);
    // Asked between ticks: true stops the server. May be NULL.
    bool (*is_done)(void *context);
} FrontEnd;
