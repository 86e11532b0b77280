// Listening for remote services, and deciding who may come in (ZeroMQ's ZAP).
#include "orchestrator/cluster/gate.h"

#include "common/memory.h"
#include "orchestrator/cluster/connection.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MONITOR "inproc://gate"

// The frames of a ZAP request.
enum { ZAP_VERSION, ZAP_ID, ZAP_DOMAIN, ZAP_ADDRESS, ZAP_IDENTITY, ZAP_MECHANISM, ZAP_KEY, ZAP_FRAMES };
enum { KEY_BYTES = 32 };

static void set_number(void *socket, int option, int value) {
    zmq_setsockopt(socket, option, &value, sizeof value);
}

static void *side_socket(void *context, int type) {
    void *socket = zmq_socket(context, type);
    set_number(socket, ZMQ_RCVTIMEO, 0);
    set_number(socket, ZMQ_LINGER, 0);
    // A full monitor would hold up every connection.
    set_number(socket, ZMQ_RCVHWM, 0);
    return socket;
}

void *gate_authority(void *context) {
    void *authority = side_socket(context, ZMQ_REP);
    if (zmq_bind(authority, "inproc://zeromq.zap.01") != 0) {
        zmq_close(authority);
        return NULL;
    }
    return authority;
}

static const char *prefix_of(const Gate *gate) {
    return gate->flag_prefix ? gate->flag_prefix : "";
}

static bool resolve(const Gate *gate, const char *listen, struct sockaddr_in *address, Error *error) {
    char *host = memory_text(listen), *colon = strrchr(host, ':');
    const char *port = colon && strcmp(colon + 1, "*") != 0 ? colon + 1 : "0";
    if (colon) {
        *colon = '\0';
    }
    struct addrinfo hints = {.ai_family = AF_INET,
                             .ai_socktype = SOCK_STREAM,
                             .ai_flags = AI_PASSIVE | AI_NUMERICSERV},
                    *found = NULL;
    int fault = strtoul(port, NULL, 10) > UINT16_MAX
                    ? EAI_SERVICE
                    : getaddrinfo(strcmp(host, "*") == 0 ? NULL : host, port, &hints, &found);
    free(host);
    if (fault) {
        return fail(error, EXIT_USAGE, "--%slisten %s: expected HOST or HOST:PORT, for IPv4: %s",
                    prefix_of(gate), listen, gai_strerror(fault));
    }
    memcpy(address, found->ai_addr, sizeof *address);
    freeaddrinfo(found);
    return true;
}

static bool require_keys(Gate *gate, void *context, void *socket, const ClusterOptions *options,
                         Error *error) {
    Key secret;
    if (!options->secret_key || !options->allowed_keys) {
        return fail(error, EXIT_USAGE,
                    "%s needs both --%ssecret-key and --%sallowed-keys; `dragnet keygen` makes keys",
                    options->secret_key || options->allowed_keys ? "CURVE" : "listening beyond loopback",
                    prefix_of(gate), prefix_of(gate));
    }
    if (!keys_read_pair(options->secret_key, &secret, &gate->public_key, error)) {
        return false;
    }
    gate->allowed = keys_read(options->allowed_keys, &gate->allowed_count, error);
    if (!gate->allowed) {
        return false;
    }
    // With no one at this address, ZeroMQ would let in any key at all.
    gate->authority = gate_authority(context);
    if (!gate->authority ||
        zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, secret.text, sizeof secret.text) != 0) {
        return fail(error, EXIT_USAGE, "cannot turn CURVE on: %s", zmq_strerror(errno));
    }
    set_number(socket, ZMQ_CURVE_SERVER, 1);
    return true;
}

static bool bind_port(Gate *gate, void *socket, const struct sockaddr_in *address, Error *error) {
    char host[256], bound[sizeof gate->endpoint];
    size_t size = sizeof bound;
    inet_ntop(AF_INET, &address->sin_addr, host, sizeof host);
    snprintf(bound, sizeof bound, "tcp://%s:%u", host, ntohs(address->sin_port));
    // The kernel answers these for a service that is stopped in a debugger, but not over a cut link.
    set_number(socket, ZMQ_TCP_KEEPALIVE, 1);
    set_number(socket, ZMQ_TCP_KEEPALIVE_IDLE, 5);
    set_number(socket, ZMQ_TCP_KEEPALIVE_INTVL, 2);
    set_number(socket, ZMQ_TCP_KEEPALIVE_CNT, 5);
    if (zmq_bind(socket, bound) != 0 || zmq_getsockopt(socket, ZMQ_LAST_ENDPOINT, bound, &size) != 0) {
        return fail(error, EXIT_USAGE, "cannot listen on %s: %s", bound, zmq_strerror(errno));
    }
    if (address->sin_addr.s_addr == htonl(INADDR_ANY)) {
        gethostname(host, sizeof host);
    }
    snprintf(gate->endpoint, sizeof gate->endpoint, "tcp://%s%s", host, strrchr(bound, ':'));
    return true;
}

bool gate_open(Gate *gate, void *context, void *socket, const ClusterOptions *options, Error *error) {
    struct sockaddr_in address;
    if (!resolve(gate, options->listen ? options->listen : "127.0.0.1", &address, error)) {
        return false;
    }
    bool loopback = ntohl(address.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    if ((!loopback || options->secret_key || options->allowed_keys) &&
        !require_keys(gate, context, socket, options, error)) {
        return false;
    }
    zmq_socket_monitor(socket, MONITOR,
                       ZMQ_EVENT_DISCONNECTED | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL |
                           (gate->reports_openings ? ZMQ_EVENT_ACCEPTED : 0));
    gate->monitor = side_socket(context, ZMQ_PAIR);
    zmq_connect(gate->monitor, MONITOR);
    return bind_port(gate, socket, &address, error);
}

static bool has_allowed_key(const Gate *gate, Envelope *request) {
    Key key;
    if (request->count != ZAP_FRAMES || zmq_msg_size(&request->frames[ZAP_KEY]) != KEY_BYTES) {
        return false;
    }
    zmq_z85_encode(key.text, zmq_msg_data(&request->frames[ZAP_KEY]), KEY_BYTES);
    for (size_t index = 0; index < gate->allowed_count; index++) {
        if (strcmp(gate->allowed[index].text, key.text) == 0) {
            return true;
        }
    }
    return false;
}

void gate_answer(void *authority, Envelope *question, bool is_allowed) {
    zmq_send(authority, "1.0", 3, ZMQ_SNDMORE);
    zmq_msg_send(&question->frames[ZAP_ID], authority, ZMQ_SNDMORE);
    zmq_send(authority, is_allowed ? "200" : "400", 3, ZMQ_SNDMORE);
    // No status text, user id or metadata.
    zmq_send(authority, "", 0, ZMQ_SNDMORE);
    zmq_send(authority, "", 0, ZMQ_SNDMORE);
    zmq_send(authority, "", 0, 0);
}

static bool judge_key(Gate *gate) {
    bool allowed = has_allowed_key(gate, &gate->envelope);
    gate_answer(gate->authority, &gate->envelope, allowed);
    return allowed;
}

bool gate_tend(Gate *gate, GateNews *news) {
    *news = (GateNews){.opened = -1, .closed = -1};
    if (gate->authority && envelope_receive(&gate->envelope, gate->authority)) {
        news->refusal = judge_key(gate) ? NULL : "its key is not on the allowed list";
        return true;
    }
    if (!gate->monitor || !envelope_receive(&gate->envelope, gate->monitor)) {
        return false;
    }
    // A monitor's event is 16 bits of kind and 32 of value.
    const char *event = zmq_msg_data(&gate->envelope.frames[0]);
    uint16_t kind = 0;
    memcpy(&kind, event, sizeof kind);
    if (kind == ZMQ_EVENT_DISCONNECTED) {
        memcpy(&news->closed, event + sizeof kind, sizeof news->closed);
    } else if (kind == ZMQ_EVENT_ACCEPTED) {
        memcpy(&news->opened, event + sizeof kind, sizeof news->opened);
    } else {
        news->refusal = gate->authority ? "it has no key, or the wrong key for this orchestrator"
                                        : "its handshake is not that of a service without keys";
    }
    return true;
}

const char *gate_objection(const Gate *gate, int connection) {
    if (gate->authority) {
        return NULL;
    }
    static const char *const objections[] = {
        [CALLER_SAME_USER] = NULL,
        [CALLER_OTHER_USER] = "it belongs to another user, who needs a key (--allowed-keys)",
        [CALLER_UNKNOWN] = "it has no key, and has hung up or cannot be traced to a user of this machine",
    };
    return objections[connection_caller(connection)];
}

char *gate_command(const Gate *gate, Role role) {
    if (!gate->authority) {
        return memory_format("DRAGNET_ENDPOINT=%s dragnet-%s", gate->endpoint, role_name(role));
    }
    // Z85 has no quote among its digits.
    return memory_format("DRAGNET_ENDPOINT=%s DRAGNET_SERVER_KEY='%s' DRAGNET_SECRET_KEY=%s.key dragnet-%s",
                         gate->endpoint, gate->public_key.text, role_name(role), role_name(role));
}

void gate_close(Gate *gate, void *socket) {
    if (gate->monitor) {
        zmq_socket_monitor(socket, NULL, 0);
        zmq_close(gate->monitor);
    }
    zmq_close(socket);
    if (gate->authority) {
        zmq_close(gate->authority);
    }
    envelope_free(&gate->envelope);
    free(gate->allowed);
}
