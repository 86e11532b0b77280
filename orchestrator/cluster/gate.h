// The gate for remote services, or for clients: the TCP port, and who may come in, by key or by user.
#pragma once

#include "common/wire/envelope.h"
#include "common/wire/keys.h"
#include "orchestrator/cluster/cluster.h"

// A zeroed gate is shut.
typedef struct {
    const char *flag_prefix; // before `listen` and the like, in messages; may be NULL
    bool reports_openings;
    void *authority; // answers ZeroMQ's question whether a key is allowed
    void *monitor;
    Key public_key, *allowed;
    size_t allowed_count;
    char endpoint[320]; // as a service should write it
    Envelope envelope;
} Gate;

typedef struct {
    const char *refusal; // why a peer was turned away, if one was
    int opened;          // the file descriptor of a new connection, or -1
    int closed;          // the file descriptor of a connection that ended, or -1
} GateNews;

// Makes `socket` listen on TCP as well. Its earlier addresses are not affected.
bool gate_open(Gate *gate, void *context, void *socket, const ClusterOptions *options, Error *error);
// Deals with one thing that has happened at the gate. False if nothing has.
bool gate_tend(Gate *gate, GateNews *news);
// Why a message that came by this file descriptor is not to be heard, or NULL if it is.
const char *gate_objection(const Gate *gate, int connection);
// The socket at which ZeroMQ asks about the context's handshakes; NULL if it has one already.
void *gate_authority(void *context);
void gate_answer(void *authority, Envelope *question, bool is_allowed);
// The line that starts a service, which the caller frees.
char *gate_command(const Gate *gate, Role role);
void gate_close(Gate *gate, void *socket);
