// Lets clients in by key or by user, and cuts off those who flood.
//
// ZeroMQ names a connection by its file descriptor, which may be another's by the time that a message is
// read. So no message is judged by it. Another user's connection is cut as soon as it is reported, and no
// keyless handshake is let through while such a connection is left.
#include "orchestrator/runs/serve/clients/port.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/cluster/connection.h"
#include "orchestrator/cluster/gate.h"
#include "orchestrator/path.h"
#include "orchestrator/runs/serve/clients/request.h"
#include "orchestrator/runs/serve/log.h"
#include "orchestrator/store/file.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PORT_FILE "clients.port"
#define WARNING_SECONDS 5.0
enum { SWEEP_MILLISECONDS = 100, MESSAGES_AT_ONCE = 1024, NEWS_AT_ONCE = 4096 };
// What the transport adds to a message, with CURVE.
enum { FRAMING_BYTES = 48 };
enum { BACKLOG = 1024, SEND_BUFFER_BYTES = 64 << 10, FAREWELL_MILLISECONDS = 200 };

typedef enum { LINK_CLOSED, LINK_OPEN, LINK_CUT, LINK_BARRED } LinkState;

typedef struct {
    LinkState state;
    uint64_t heard_bytes;
} Link;

struct ClientPort {
    void *context, *socket;
    Gate gate;
    void *keyless_authority; // answers for handshakes when there are no keys
    uint16_t number;
    Link *links; // by file descriptor
    size_t link_count, link_capacity, barred_count;
    Envelope incoming, handshake;
    bool is_handshake_held;
    double swept_at, warned_at;
};

static void set_number(void *socket, int option, int value) {
    zmq_setsockopt(socket, option, &value, sizeof value);
}

static ClientPort *listen_at(const ClientAccess *access, const char *listen, Error *error) {
    ClientPort *port = memory_zeroed(1, sizeof *port);
    port->context = zmq_ctx_new();
    port->socket = zmq_socket(port->context, ZMQ_ROUTER);
    port->gate = (Gate){.flag_prefix = "client-", .reports_openings = true};
    port->warned_at = -INFINITY;
    set_number(port->socket, ZMQ_LINGER, FAREWELL_MILLISECONDS);
    set_number(port->socket, ZMQ_RCVTIMEO, 0);
    set_number(port->socket, ZMQ_BACKLOG, BACKLOG);
    set_number(port->socket, ZMQ_SNDHWM, 4 * VIEWS_UNANSWERED);
    set_number(port->socket, ZMQ_SNDBUF, SEND_BUFFER_BYTES);
    // It covers the handshake's messages too, which are longer than any request.
    zmq_setsockopt(port->socket, ZMQ_MAXMSGSIZE, &(int64_t){4096}, sizeof(int64_t));
    // With a domain, ZeroMQ asks about every handshake, and refuses its old protocols, which have none.
    zmq_setsockopt(port->socket, ZMQ_ZAP_DOMAIN, "clients", strlen("clients"));
    if (!access->secret_key && !access->allowed_keys) {
        port->keyless_authority = gate_authority(port->context);
    }
    ClusterOptions options = {
        .listen = listen, .secret_key = access->secret_key, .allowed_keys = access->allowed_keys};
    if (!gate_open(&port->gate, port->context, port->socket, &options, error)) {
        client_port_close(port);
        return NULL;
    }
    port->number = (uint16_t)strtoul(strrchr(port->gate.endpoint, ':') + 1, NULL, 10);
    return port;
}

static ClientPort *listen_as_before(const ClientAccess *access, FilePath path) {
    char number[16];
    if ((access->listen && strchr(access->listen, ':')) || !path_read_start(path, number, sizeof number)) {
        return NULL;
    }
    char *listen =
        memory_format("%s:%lu", access->listen ? access->listen : "127.0.0.1", strtoul(number, NULL, 10));
    Error unused;
    ClientPort *port = listen_at(access, listen, &unused);
    free(listen);
    return port;
}

ClientPort *client_port_open(const ClientAccess *access, const char *folder, Error *error) {
    FilePath path = path_in(folder, PORT_FILE);
    ClientPort *port = listen_as_before(access, path);
    if (!port && (port = listen_at(access, access->listen, error))) {
        char *number = memory_format("%u\n", port->number);
        if (!file_write_text(path.text, number, error)) {
            serve_log(LOG_WARNING, "port_not_kept", NULL, "%s", error->message);
        }
        free(number);
    }
    return port;
}

void client_port_close(ClientPort *port) {
    gate_close(&port->gate, port->socket);
    if (port->keyless_authority) {
        zmq_close(port->keyless_authority);
    }
    envelope_free(&port->incoming);
    envelope_free(&port->handshake);
    zmq_ctx_term(port->context);
    free(port->links);
    free(port);
}

const char *client_port_endpoint(const ClientPort *port) {
    return port->gate.endpoint;
}

void client_port_send(void *context, const ClientAddress *to, const ProtobufCMessage *reply) {
    ClientPort *port = context;
    zmq_msg_t frame;
    frame_encode(&frame, reply);
    if (zmq_send(port->socket, to->routing_id, to->size, ZMQ_SNDMORE | ZMQ_DONTWAIT) < 0) {
        zmq_msg_close(&frame);
        return;
    }
    frame_send(&frame, port->socket, false);
}

// Whoever is refused tries again at once, and would fill the log.
static void warn(ClientPort *port, const char *cause) {
    if (clock_seconds() - port->warned_at >= WARNING_SECONDS) {
        port->warned_at = clock_seconds();
        serve_log(LOG_WARNING, "client_refused", NULL, "A client was turned away: %s.", cause);
    }
}

static Link *link_of(ClientPort *port, int connection) {
    while (port->link_count <= (size_t)connection) {
        MEMORY_APPEND(port->links, port->link_count, port->link_capacity, (Link){0});
    }
    return &port->links[connection];
}

static void set_link(ClientPort *port, int connection, LinkState state) {
    Link *link = link_of(port, connection);
    port->barred_count += (size_t)(state == LINK_BARRED) - (size_t)(link->state == LINK_BARRED);
    *link = (Link){.state = state};
}

// Works on a copy of the descriptor, which cannot become another's between the look and the cut.
static void cut(const ClientPort *port, int connection, bool spares_own_user) {
    struct sockaddr_in near = {0};
    int copy = fcntl(connection, F_DUPFD_CLOEXEC, 0), listens = 1;
    if (copy < 0) {
        return;
    }
    getsockname(copy, (struct sockaddr *)&near, &(socklen_t){sizeof near});
    getsockopt(copy, SOL_SOCKET, SO_ACCEPTCONN, &listens, &(socklen_t){sizeof listens});
    if (near.sin_family == AF_INET && ntohs(near.sin_port) == port->number && !listens &&
        !(spares_own_user && connection_caller(copy) == CALLER_SAME_USER)) {
        shutdown(copy, SHUT_RDWR);
    }
    close(copy);
}

static void note_opening(ClientPort *port, int connection) {
    Caller caller = port->keyless_authority ? connection_caller(connection) : CALLER_SAME_USER;
    set_link(port, connection, caller == CALLER_SAME_USER ? LINK_OPEN : LINK_BARRED);
    if (caller != CALLER_SAME_USER) {
        cut(port, connection, true);
    }
    if (caller == CALLER_OTHER_USER) {
        warn(port, "it belongs to another user, who needs a key (--client-allowed-keys)");
    }
}

// False if there may be more.
static bool take_gate_news(ClientPort *port, Sessions *sessions) {
    for (int count = 0; count < NEWS_AT_ONCE; count++) {
        GateNews news;
        if (!gate_tend(&port->gate, &news)) {
            return true;
        }
        if (news.refusal) {
            warn(port, news.refusal);
        } else if (news.opened >= 0) {
            note_opening(port, news.opened);
        } else if (news.closed >= 0) {
            set_link(port, news.closed, LINK_CLOSED);
            sessions_forget(sessions, news.closed);
        }
    }
    return false;
}

// A connection is reported before its handshake is, so the news that follows a handshake includes it.
static void admit(ClientPort *port, Sessions *sessions) {
    for (int count = 0; count < MESSAGES_AT_ONCE; count++) {
        if (port->keyless_authority && !port->is_handshake_held) {
            port->is_handshake_held = envelope_receive(&port->handshake, port->keyless_authority);
        }
        if (!take_gate_news(port, sessions) || !port->is_handshake_held || port->barred_count > 0) {
            return;
        }
        gate_answer(port->keyless_authority, &port->handshake, true);
        port->is_handshake_held = false;
    }
}

static void hear(ClientPort *port, Sessions *sessions, double now) {
    Envelope *message = &port->incoming;
    zmq_msg_t *sender = &message->frames[0], *body = &message->frames[message->count - 1];
    ClientAddress from = {.connection = zmq_msg_get(body, ZMQ_SRCFD), .size = (uint8_t)zmq_msg_size(sender)};
    memcpy(from.routing_id, zmq_msg_data(sender), from.size);
    if (from.connection < 0) {
        return;
    }
    // Several frames are refused as an empty one is.
    size_t size = message->count == 2 ? zmq_msg_size(body) : 0;
    if (sessions_hear(sessions, &from, zmq_msg_data(body), size, now) && size <= CLIENT_REQUEST_MOST_BYTES) {
        link_of(port, from.connection)->heard_bytes += size + FRAMING_BYTES;
    }
}

// By the kernel's count, which has what ZeroMQ keeps back too: a message whose frames never end.
static void cut_off_floods(ClientPort *port) {
    for (int connection = 0; (size_t)connection < port->link_count; connection++) {
        Link *link = &port->links[connection];
        uint64_t received = link->state == LINK_OPEN ? connection_bytes_received(connection) : 0;
        link->heard_bytes = link->heard_bytes < received ? link->heard_bytes : received;
        if (received - link->heard_bytes > MOST_UNHEARD_BYTES) {
            cut(port, connection, false);
            link->state = LINK_CUT;
            warn(port, "it sent too much");
        }
    }
}

void client_port_attend(ClientPort *port, Sessions *sessions, int wake) {
    enum { MESSAGE, NEWS, HANDSHAKE, WAKE, ITEMS };
    zmq_pollitem_t items[ITEMS] = {
        [MESSAGE] = {.socket = port->socket, .events = ZMQ_POLLIN},
        [NEWS] = {.socket = port->gate.monitor, .events = ZMQ_POLLIN},
        [HANDSHAKE] = {.socket = port->keyless_authority ? port->keyless_authority : port->gate.authority,
                       .events = ZMQ_POLLIN},
        [WAKE] = {.fd = wake, .events = ZMQ_POLLIN}};
    zmq_poll(items, ITEMS, SWEEP_MILLISECONDS);
    double now = clock_seconds();
    bool sweeps = now - port->swept_at >= SWEEP_MILLISECONDS / 1e3;
    if (items[NEWS].revents || items[HANDSHAKE].revents || sweeps) {
        admit(port, sessions);
    }
    for (int count = 0; count < MESSAGES_AT_ONCE && envelope_receive(&port->incoming, port->socket);
         count++) {
        hear(port, sessions, now);
    }
    if (sweeps) {
        port->swept_at = now;
        cut_off_floods(port);
    }
}
