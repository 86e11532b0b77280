// The two halves of a tick's exchange with one service, for step.c.
#pragma once

#include "orchestrator/cluster/state.h"

// The worlds that a service is asked about. `kept` is as for step_worlds.
typedef struct {
    Cluster *cluster;
    World **worlds;
    size_t count;
    Checkpoint *kept;
} BatchStep;

// tick_request.c. Sends the tables that the peer reads, and does not wait.
bool tick_send(const BatchStep *batch, Peer *peer, Error *error);

// tick_reply.c. Whether the peer's reply is well formed. Parts that it left out are added, empty.
bool tick_check_form(const BatchStep *batch, Peer *peer, Error *error);
// Checks the role's reply against the hashes and its twin's, and points the worlds' frames at its tables.
bool tick_take_reply(const BatchStep *batch, Role role, Error *error);
