// The orchestrator's socket and the services at the other end: launching, sending, and waiting for replies.
#pragma once

#include "common/wire/shared_memory.h"
#include "orchestrator/cluster/changes.h"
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
    bool in_background; // nothing waits for its replies
    int area;           // of the shared memory, or NO_AREA
    char title[40];     // "police", or "police's twin"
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

enum { PEER_COUNT = 2 * ROLE_COUNT, PEER_ROOM = PEER_COUNT + EXTRA_COUNT };
enum { FIRST_PART_FRAME = 2, NO_TICK = -1, NO_AREA = -1 };

// What a service and its twin, or an extra, are started from. It owns all.
typedef struct {
    char *command; // NULL for the stock service
    const char **words;
    Declaration declaration; // empty until its first hello
} Program;

typedef struct {
    ClusterOptions options;
    void *context, *socket;
    char endpoint[64];
    uint64_t token; // makes this cluster's address and routing ids its own
    Gate gate;
    SharedMemory shared_memory;
    Program programs[ROLE_COUNT + EXTRA_COUNT];
    Peer all[PEER_ROOM];             // by role; then the twins, by role; then the extras, by kind
    Error extra_faults[EXTRA_COUNT]; // why each that is lost was
    const Peer *blamed;              // for the last failure
    Envelope incoming;
    uint64_t serial, last_tended, bytes;
    int64_t tick;          // for messages: the tick that is under way, or is next
    uint64_t last_refusal; // the hash of its text, so that a peer that keeps trying is reported once
} Peers;

static inline Peer *peers_twin(Peers *peers, Role role) {
    return peers->all[ROLE_COUNT + role].state == PEER_UNUSED ? NULL : &peers->all[ROLE_COUNT + role];
}

static inline bool peers_is_extra(const Peers *peers, const Peer *peer) {
    return peer >= peers->all + PEER_COUNT;
}

static inline Program *peers_program(Peers *peers, const Peer *peer) {
    return &peers->programs[peers_is_extra(peers, peer) ? ROLE_COUNT + (peer - peers->all - PEER_COUNT)
                                                        : peer->role];
}

// Fails with EXIT_USAGE. Free it either way.
bool program_init(Program *program, Role role, const char *command, Error *error);
void program_free(Program *program);

// Opens the socket. Every peer starts out lost. Close it even if this fails.
bool peers_open(Peers *peers, const ClusterOptions *options, Error *error);
void peers_close(Peers *peers);
// Starts each lost peer, or asks the user to. Their hellos are then awaited.
bool peers_launch(Peers *peers, Error *error);
bool peers_launch_one(Peers *peers, Peer *peer, Error *error);
// Gives the role a twin, which is lost, if it should have one and has none. True if it did.
bool peers_add_twin(Peers *peers, Role role);
// Kills its process, and leaves it in this state.
void peers_end(Peer *peer, PeerState state);
// Ends an extra, and keeps the cause for whoever tends it.
void peers_lose_extra(Peers *peers, Peer *peer, const Error *cause);

// Sends a request under a new serial, with `frames` after it, which it closes. The peer may take
// `extra_seconds` more than the deadline.
bool peers_send(Peers *peers, Peer *peer, Wire__Request *request, zmq_msg_t *frames, size_t frame_count,
                double extra_seconds, Error *error);
// Waits until nothing is awaited. False if a peer is lost, breaks the protocol, or a signal comes.
bool peers_await(Peers *peers, Error *error);
// Takes what has come, and does not wait.
void peers_poll(Peers *peers);
// The first service or twin that is lost, or NULL.
Peer *peers_lost(Peers *peers);
// Fails unless the peer's reply is of this kind.
bool peers_expect(Peers *peers, Peer *peer, Wire__Reply__BodyCase kind, Error *error);

void peers_notice(const Peers *peers, const char *format, ...) __attribute__((format(printf, 2, 3)));
// "tick 12", or "start-up". The text lasts until the end of the caller's block.
#define PEERS_MOMENT(peers) peers_moment(peers, (char[32]){0})
const char *peers_moment(const Peers *peers, char buffer[32]);
