// Waiting for the services: taking their replies and hellos, and noticing deaths and missed deadlines.
#include "common/base/clock.h"
#include "orchestrator/cluster/connection.h"
#include "orchestrator/cluster/peers.h"
#include "orchestrator/interrupt.h"

#include <stdio.h>
#include <string.h>

// Longer than this between two looks, and it is we who were held up, as by Ctrl-Z.
#define LONGEST_LOOK 0.1
// How long a signal waits for the replies that would let the tick end whole.
#define INTERRUPT_GRACE 1.0

enum {
    TEND_NANOSECONDS = 5000000,
    PROGRESS_BYTES = 4096, // more than a link's own chatter, such as heartbeats, within a deadline
    FRAMING_BYTES = 64,    // the most that ZeroMQ and CURVE add to a frame
};

static bool is_awaited(const Peer *peer) {
    return peer->state == PEER_GREETING || peer->state == PEER_BUSY;
}

Peer *peers_lost(Peers *peers) {
    for (Peer *peer = peers->all; peer < peers->all + PEER_COUNT; peer++) {
        if (peer->state == PEER_LOST) {
            return peer;
        }
    }
    return NULL;
}

static void add_last_words(Peer *peer, Error *error) {
    process_listen(&peer->process);
    if (peer->process.last_words[0]) {
        error_append(error, ". Its last words:%s", peer->process.last_words);
    }
}

static bool report_loss(Peers *peers, Peer *peer, Error *error) {
    error_set(error, EXIT_SERVICE, "the %s %s during %s", peer->title, peer->loss, PEERS_MOMENT(peers));
    add_last_words(peer, error);
    return false;
}

static bool broke_protocol(const Peers *peers, Peer *peer, const char *how, Error *error) {
    error_set(error, EXIT_SERVICE, "the %s broke the protocol during %s: %s", peer->title,
              PEERS_MOMENT(peers), how);
    add_last_words(peer, error);
    return false;
}

bool peers_expect(Peers *peers, Peer *peer, Wire__Reply__BodyCase kind, Error *error) {
    if (peer->state == PEER_LOST && peers_is_extra(peers, peer)) {
        *error = peers->extra_faults[peer - peers->all - PEER_COUNT];
        return false;
    }
    const Wire__Reply *reply = peer->reply;
    if (reply->body_case == kind) {
        return true;
    }
    peers->blamed = peer;
    if (reply->body_case != WIRE__REPLY__BODY_FAILURE) {
        return broke_protocol(peers, peer, "its reply is not of the kind that was asked for", error);
    }
    if (reply->failure->kind == WIRE__FAILURE__KIND__DAMAGED) {
        return fail(error, EXIT_DESYNC, "desync at %s in the %s: %s", PEERS_MOMENT(peers), peer->title,
                    text_made_safe(reply->failure->message));
    }
    return fail(error, EXIT_SERVICE, "the %s failed during %s: %s", peer->title, PEERS_MOMENT(peers),
                text_made_safe(reply->failure->message));
}

static bool greet(Peers *peers, Peer *peer, const Wire__Hello *hello, Error *error) {
    Program *program = peers_program(peers, peer);
    Declaration *known = &program->declaration, declared;
    bool sound = declaration_read(&declared, hello, peer->role, error);
    if (sound && !known->info.name) {
        *known = declared;
        known->info.name = known->name;
        known->info.stock = !peer->remote && !program->command;
    } else {
        sound = sound && (declarations_agree(known, &declared) ||
                          fail(error, EXIT_SERVICE, "it is not the same as the %s that the run began with",
                               known->name));
        declaration_free(&declared);
    }
    if (sound) {
        peer->state = PEER_IDLE;
        peer->newcomer = true;
        peer->shares_memory = hello->shares_memory && !peer->remote && peer->area != NO_AREA;
        known->info.pid = peer->twin ? known->info.pid : peer->process.pid;
    }
    return sound;
}

static void note_refusal(Peers *peers, const char *cause) {
    uint64_t hash = block_hash(cause, strlen(cause), 0);
    if (hash != peers->last_refusal) {
        peers_notice(peers, "A service was refused: %s.", cause);
    }
    peers->last_refusal = hash;
}

static int incoming_connection(Peers *peers) {
    return zmq_msg_get(&peers->incoming.frames[peers->incoming.count - 1], ZMQ_SRCFD);
}

// Turns away the sender of the incoming message.
static void refuse(Peers *peers, const char *cause) {
    zmq_msg_t *address = &peers->incoming.frames[0];
    Peer stranger = {.identity_size = zmq_msg_size(address)};
    memcpy(stranger.identity, zmq_msg_data(address), stranger.identity_size);
    Wire__Stop stop = WIRE__STOP__INIT;
    stop.refusal = (char *)cause;
    Wire__Request request = WIRE__REQUEST__INIT;
    request.body_case = WIRE__REQUEST__BODY_STOP;
    request.stop = &stop;
    Error unused;
    peers_send(peers, &stranger, &request, NULL, 0, 0, &unused);
    note_refusal(peers, cause);
}

// A hello from an address that we did not hand out. One for a role that is taken is left unanswered:
// it comes again each second, and the service in its place may yet turn out to be gone.
static void meet_stranger(Peers *peers, const Wire__Hello *hello) {
    zmq_msg_t *address = &peers->incoming.frames[0];
    Role role = role_named(hello->role);
    Error error;
    if (role == ROLE_COUNT || !peers->all[role].remote) {
        error_set(&error, EXIT_SERVICE, "it has the role '%.32s', which is not awaited",
                  text_made_safe(hello->role));
        refuse(peers, error.message);
    } else if (peers->all[role].state == PEER_GREETING) {
        Peer *peer = &peers->all[role];
        if (!greet(peers, peer, hello, &error)) {
            refuse(peers, error.message);
            return;
        }
        peer->identity_size = zmq_msg_size(address);
        memcpy(peer->identity, zmq_msg_data(address), peer->identity_size);
        peer->connection = incoming_connection(peers);
        peer->bytes_seen = 0;
    }
}

static Peer *sender_of(Peers *peers, zmq_msg_t *address) {
    for (Peer *peer = peers->all; peer < peers->all + PEER_ROOM; peer++) {
        if (peer->state > PEER_LOST && peer->identity_size == zmq_msg_size(address) &&
            memcmp(peer->identity, zmq_msg_data(address), peer->identity_size) == 0) {
            return peer;
        }
    }
    return NULL;
}

static void keep_reply(Peers *peers, Peer *peer, Wire__Reply *reply, uint64_t now) {
    for (size_t frame = 1; frame < peers->incoming.count; frame++) {
        peers->bytes += zmq_msg_size(&peers->incoming.frames[frame]);
    }
    Envelope spare = peer->envelope;
    peer->envelope = peers->incoming;
    peers->incoming = spare;
    peer->reply = reply;
    peer->received = now;
    peer->state = PEER_IDLE;
}

static bool is_oversize(Envelope *envelope) {
    for (size_t frame = 0; frame < envelope->count; frame++) {
        if (zmq_msg_size(&envelope->frames[frame]) > LARGEST_FRAME) {
            return true;
        }
    }
    return false;
}

// `peer` is NULL for a stranger.
static bool take_message_of(Peers *peers, Peer *peer, uint64_t now, Error *error) {
    // Each message is checked, as a caller may take any routing id but a local service's, which is secret.
    const char *objection = peers->gate.monitor && (!peer || peer->remote)
                                ? gate_objection(&peers->gate, incoming_connection(peers))
                                : NULL;
    if (objection) {
        if (!peer) {
            refuse(peers, objection);
        }
        return true;
    }
    if (is_oversize(&peers->incoming)) {
        return !peer || broke_protocol(peers, peer, "it is over the limit of 256 MiB for one message", error);
    }
    Wire__Reply *reply = envelope_decode(&peers->incoming, 1, &wire__reply__descriptor);
    bool is_hello = reply && reply->body_case == WIRE__REPLY__BODY_HELLO;
    if (!peer) {
        if (is_hello && peers->gate.monitor) {
            meet_stranger(peers, reply->hello);
        }
        return true;
    }
    if (!reply) {
        return broke_protocol(peers, peer, "its message cannot be decoded", error);
    }
    if (peer->state == PEER_GREETING) {
        if (!is_hello) {
            return broke_protocol(peers, peer, "its first message is not a hello", error);
        }
        return greet(peers, peer, reply->hello, error) ||
               fail(error, EXIT_SERVICE, "the %s is refused: %s", peer->title, error->message);
    }
    if (is_hello || (peer->remote && reply->serial && reply->serial < peer->first_serial)) {
        peer->bytes_seen += zmq_msg_size(&peers->incoming.frames[1]) + FRAMING_BYTES;
        return true;
    }
    if (peer->state != PEER_BUSY || reply->serial != peer->serial) {
        return broke_protocol(peers, peer, "its reply does not answer the request that is open", error);
    }
    keep_reply(peers, peer, reply, now);
    return true;
}

static bool take_message(Peers *peers, uint64_t now, Error *error) {
    Peer *peer = sender_of(peers, &peers->incoming.frames[0]);
    if (take_message_of(peers, peer, now, error)) {
        return true;
    }
    if (peers_is_extra(peers, peer)) {
        peers_lose_extra(peers, peer, error);
        return true;
    }
    peers->blamed = peer;
    return false;
}

// A remote service's deadline starts again for as long as a request or a reply is crossing its link.
static void allow_for_transfer(Peer *peer) {
    uint64_t moved = connection_bytes_moved(peer->connection);
    if (moved >= peer->bytes_seen + PROGRESS_BYTES) {
        peer->bytes_seen = moved;
        peer->waited = 0;
    }
}

// Time that a service spends waiting for a core, as behind its own twin, is not held against it.
static bool is_overdue(Peer *peer, double since_last_look, uint64_t now) {
    double since_sent = (double)(now - peer->sent) / 1e9;
    if (peer->allowance == 0 || since_sent < TEND_NANOSECONDS / 1e9) {
        return false;
    }
    if (peer->remote) {
        allow_for_transfer(peer);
    }
    double starved = process_starved_seconds(&peer->process);
    if (peer->waited == 0) {
        peer->starved = starved;
    }
    peer->waited += fmin(fmin(since_last_look, since_sent), LONGEST_LOOK);
    // The excuse has a bound, or a spinning service on a crowded core would be let off for long.
    return peer->waited - fmin(starved - peer->starved, 2 * peer->allowance) > peer->allowance;
}

static void tend_peer(Peers *peers, Peer *peer, double since_last_look, uint64_t now) {
    process_listen(&peer->process);
    if (!is_awaited(peer)) {
        return;
    }
    if (!process_has_ended(&peer->process, peer->loss, sizeof peer->loss)) {
        if (!is_overdue(peer, since_last_look, now)) {
            return;
        }
        snprintf(peer->loss, sizeof peer->loss, "missed its deadline of %g s", peer->allowance);
    }
    peers_end(peer, PEER_LOST);
    if (peers_is_extra(peers, peer)) {
        report_loss(peers, peer, &peers->extra_faults[peer - peers->all - PEER_COUNT]);
    }
}

static void tend_gate(Peers *peers) {
    GateNews news;
    while (gate_tend(&peers->gate, &news)) {
        if (news.refusal) {
            note_refusal(peers, news.refusal);
        }
        for (Peer *peer = peers->all; peer < peers->all + ROLE_COUNT; peer++) {
            if (peer->remote && peer->state >= PEER_IDLE && news.closed >= 0 &&
                peer->connection == news.closed) {
                snprintf(peer->loss, sizeof peer->loss, "lost its connection");
                peer->state = PEER_LOST;
            }
        }
    }
}

static void tend(Peers *peers, uint64_t now) {
    for (Peer *peer = peers->all; peer < peers->all + PEER_ROOM; peer++) {
        tend_peer(peers, peer, (double)(now - peers->last_tended) / 1e9, now);
    }
    tend_gate(peers);
    peers->last_tended = now;
}

static Peer *first_awaited(Peers *peers) {
    for (Peer *peer = peers->all; peer < peers->all + PEER_ROOM; peer++) {
        if (is_awaited(peer) && !peer->in_background) {
            return peer;
        }
    }
    return NULL;
}

bool peers_await(Peers *peers, Error *error) {
    for (const Peer *awaited = first_awaited(peers); awaited; awaited = first_awaited(peers)) {
        bool came = envelope_receive(&peers->incoming, peers->socket);
        uint64_t now = clock_nanoseconds();
        if (came && !take_message(peers, now, error)) {
            return false;
        }
        if (!came && interrupt_requested() && (double)(now - awaited->sent) / 1e9 > INTERRUPT_GRACE) {
            return fail(error, EXIT_INTERRUPTED, "interrupted while waiting for the %s", awaited->title);
        }
        if (now - peers->last_tended > TEND_NANOSECONDS) {
            tend(peers, now);
        }
    }
    Peer *lost = peers_lost(peers);
    if (lost) {
        peers->blamed = lost;
        report_loss(peers, lost, error);
    }
    return !lost;
}

// A service that speaks out of turn is left to its next request, as its reply would be.
void peers_poll(Peers *peers) {
    Error unused;
    zmq_pollitem_t item = {.socket = peers->socket, .events = ZMQ_POLLIN};
    for (int taken = 0; taken < PEER_ROOM && zmq_poll(&item, 1, 0) > 0; taken++) {
        if (envelope_receive(&peers->incoming, peers->socket)) {
            take_message(peers, clock_nanoseconds(), &unused);
        }
    }
    tend(peers, clock_nanoseconds());
}
