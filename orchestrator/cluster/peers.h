// The orchestrator's socket and the services at the other end: launching, sending, and waiting for replies.
#pragma once

#include "common/wire/shared_memory.h"
#include "orchestrator/cluster/gate.h"
#include "orchestrator/cluster/hello.h"
#include "orchestrator/cluster/process.h"

typedef enum {
    PEER_UNUSED,
    PEER_LOST,     // not started, dead, or past its deadline
    PEER_GREETING, // its hello is awaited
    PEER_IDLE,
    PEER_BUSY, // its reply is awaited
} PeerState;

typedef struct {
    Role role;
    bool twin, remote, shares_memory;
    char title[32]; // "police", or "police's twin"
    PeerState state;
    bool newcomer; // has said hello, but has had no welcome
    Process process;
    char identity[256];
    size_t identity_size;
    int connection;      // of a remote service: the file descriptor
    uint64_t bytes_seen; // on that connection: those that show no new progress

    uint64_t serial, first_serial;     // of its last request, and the first that this incarnation got
    uint64_t sent, received;           // when, in nanoseconds
    double allowance, waited, starved; // seconds; an allowance of 0 is no limit
    char loss[96];                     // how it was lost

    Envelope envelope; // its last reply: the routing id, the header, then parts
    Wire__Reply *reply;
} Peer;

enum { PEER_COUNT = 2 * ROLE_COUNT, FIRST_PART_FRAME = 2, NO_TICK = -1 };

typedef struct {
    ClusterOptions options;
    void *context, *socket;
    char endpoint[64];
    uint64_t token; // makes this cluster's address and routing ids its own
    Gate gate;
    SharedMemory shared_memory;
    const char **commands[ROLE_COUNT];
    Declaration declarations[ROLE_COUNT];
    Peer all[PEER_COUNT]; // by role; then the twins, by role
    Envelope incoming;
    uint64_t serial, last_tended, bytes;
    int64_t tick;          // for messages: the tick that is under way, or is next
    uint64_t last_refusal; // the hash of its text, so that a peer that keeps trying is reported once
} Peers;

static inline Peer *peers_twin(Peers *peers, Role role) {
    return peers->all[ROLE_COUNT + role].state == PEER_UNUSED ? NULL : &peers->all[ROLE_COUNT + role];
}

// Opens the socket. Every peer starts out lost. Close it even if this fails.
bool peers_open(Peers *peers, const ClusterOptions *options, Error *error);
void peers_close(Peers *peers);
// Starts each lost peer, or asks the user to. Their hellos are then awaited.
bool peers_launch(Peers *peers, Error *error);

// Sends a request under a new serial, with `frames` after it, which it closes. The peer may take
// `extra_seconds` more than the deadline.
bool peers_send(Peers *peers, Peer *peer, Wire__Request *request, zmq_msg_t *frames, size_t frame_count,
                double extra_seconds, Error *error);
// Waits until nothing is awaited. False if a peer is lost, breaks the protocol, or a signal comes.
bool peers_await(Peers *peers, Error *error);
// The first peer that is lost, or NULL.
Peer *peers_lost(Peers *peers);
// Fails unless the peer's reply is of this kind.
bool peers_expect(const Peers *peers, Peer *peer, Wire__Reply__BodyCase kind, Error *error);

void peers_notice(const Peers *peers, const char *format, ...) __attribute__((format(printf, 2, 3)));
// "tick 12", or "start-up". The text lasts until the end of the caller's block.
#define PEERS_MOMENT(peers) peers_moment(peers, (char[32]){0})
const char *peers_moment(const Peers *peers, char buffer[32]);
