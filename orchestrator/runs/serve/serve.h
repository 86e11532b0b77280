// A server: many matches in one cluster, in real time, until it is stopped (docs/serving.md).
#pragma once

#include "orchestrator/inputs/scenario/scenario.h"
#include "orchestrator/runs/serve/front_end.h"

enum { MOST_MATCHES = 256, LEAST_MEGABYTES_A_MATCH = 16 };
enum { DEFAULT_RUN_SECONDS = 300, DEFAULT_MEGABYTES = 4096 };

typedef struct {
    ClusterOptions cluster; // its notices and output are logged
    const char *out;        // new, empty, or an earlier server's, whose matches are then resumed
    uint32_t matches, seats;
    uint32_t port; // of the HTTP server; 0 for any
    double frame_rate, checkpoint_seconds;
    double run_seconds; // of a match in one stored run
    uint64_t most_bytes;
    bool flat_out;
    bool ends; // after the scenario's duration
    bool json;
    bool quiet; // prints no addresses, and logs only warnings and errors
    const FrontEnd *front_ends;
    size_t front_end_count;
} ServeOptions;

// Returns when it is stopped, by a signal or through its control socket, which is no failure.
bool serve_scenario(Scenario *scenario, const ServeOptions *options, Error *error);
