// A service's process: its socket, and the loop that feeds requests to its session.
#include "common/service/session.h"
#include "common/wire/keys.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HANDSHAKES "inproc://handshakes"

enum { HELLO_AGAIN_MS = 1000, PROBE_SECONDS = 1, DEAD_LINK_MS = 10000 };

typedef struct {
    void *context, *socket;
    void *handshakes; // over TCP: reports a connection that the orchestrator turned down
} Connection;

static void set_number(void *socket, int option, int value) {
    zmq_setsockopt(socket, option, &value, sizeof value);
}

static bool use_keys(void *socket, Error *error) {
    const char *server_key = getenv("DRAGNET_SERVER_KEY"), *secret_path = getenv("DRAGNET_SECRET_KEY");
    if (!server_key && !secret_path) {
        return true;
    }
    if (!server_key || !secret_path) {
        return fail(error, EXIT_USAGE, "DRAGNET_SERVER_KEY and DRAGNET_SECRET_KEY are needed together");
    }
    Key secret, public;
    if (!keys_read_pair(secret_path, &secret, &public, error)) {
        return false;
    }
    if (zmq_setsockopt(socket, ZMQ_CURVE_SERVERKEY, server_key, strlen(server_key) + 1) != 0) {
        return fail(error, EXIT_USAGE, "DRAGNET_SERVER_KEY is not a key of 40 characters");
    }
    zmq_setsockopt(socket, ZMQ_CURVE_PUBLICKEY, public.text, sizeof public.text);
    zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, secret.text, sizeof secret.text);
    return true;
}

static void watch_link(Connection *connection) {
    set_number(connection->socket, ZMQ_RCVTIMEO, HELLO_AGAIN_MS);
    // The kernel finds a dead link. ZeroMQ's heartbeats wait behind a long message, and take it for one.
    set_number(connection->socket, ZMQ_TCP_KEEPALIVE, 1);
    set_number(connection->socket, ZMQ_TCP_KEEPALIVE_IDLE, PROBE_SECONDS);
    set_number(connection->socket, ZMQ_TCP_KEEPALIVE_INTVL, PROBE_SECONDS);
    set_number(connection->socket, ZMQ_TCP_MAXRT, DEAD_LINK_MS);
    zmq_socket_monitor(connection->socket, HANDSHAKES,
                       ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL);
    connection->handshakes = zmq_socket(connection->context, ZMQ_PAIR);
    set_number(connection->handshakes, ZMQ_RCVTIMEO, 0);
    zmq_connect(connection->handshakes, HANDSHAKES);
}

static bool connect_to(Connection *connection, const char *endpoint, Error *error) {
    const char *identity = getenv("DRAGNET_IDENTITY");
    int64_t largest = LARGEST_FRAME;
    connection->context = zmq_ctx_new();
    connection->socket = zmq_socket(connection->context, ZMQ_DEALER);
    set_number(connection->socket, ZMQ_LINGER, 0);
    zmq_setsockopt(connection->socket, ZMQ_MAXMSGSIZE, &largest, sizeof largest);
    if (identity) {
        zmq_setsockopt(connection->socket, ZMQ_ROUTING_ID, identity, strlen(identity));
    }
    if (strncmp(endpoint, "tcp:", 4) == 0) {
        watch_link(connection);
    }
    if (!use_keys(connection->socket, error)) {
        return false;
    }
    return zmq_connect(connection->socket, endpoint) == 0 ||
           fail(error, EXIT_USAGE, "cannot connect to %s: %s", endpoint, zmq_strerror(errno));
}

// If the link is down the reply is lost, and the orchestrator starts a new session.
static void send_reply(const Connection *connection, Envelope *reply) {
    bool sent = true;
    for (size_t frame = 0; sent && frame < reply->count; frame++) {
        sent = frame_send(&reply->frames[frame], connection->socket, frame + 1 < reply->count);
        zmq_msg_init(&reply->frames[frame]);
    }
}

static void serve(Session *session, const Connection *connection, Error *error) {
    Envelope request = {0}, reply = {0};
    session_hello(session, &reply);
    for (bool going = true; going;) {
        send_reply(connection, &reply);
        if (envelope_receive(&request, connection->socket)) {
            going = session_answer(session, &request, &reply, error);
        } else if (errno == EINTR) {
            envelope_clear(&reply);
        } else if (errno != EAGAIN) {
            going = fail(error, EXIT_SERVICE, "cannot receive: %s", zmq_strerror(errno));
        } else if (envelope_receive(&request, connection->handshakes)) {
            going = fail(
                error, EXIT_SERVICE,
                "the orchestrator refused this service: its key is missing, or is not on the allowed list");
        } else {
            session_hello(session, &reply);
        }
    }
    envelope_free(&request);
    envelope_free(&reply);
}

static int explain(const Service *service, const char *program, const char *argument) {
    if (argument && strcmp(argument, "--version") == 0) {
        printf("%s %s, behaviour %u, protocol %d\n", service->name, DRAGNET_VERSION, service->behaviour,
               PROTOCOL_VERSION);
        return EXIT_DONE;
    }
    const char *role = role_name(service->role);
    fprintf(argument ? stdout : stderr,
            "Examples:\n  dragnet run --service %s=%s\n  dragnet run --remote %s\n\n"
            "This is the %s service of a Dragnet cluster. The orchestrator starts it, or with --remote\n"
            "prints how to: it connects to the address in DRAGNET_ENDPOINT.\n",
            role, program, role, role);
    return argument ? EXIT_DONE : EXIT_USAGE;
}

int service_main(const Service *service, int argc, char **argv) {
    const char *endpoint = getenv("DRAGNET_ENDPOINT");
    bool asked = argc > 1 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "--version") == 0);
    if (asked || !endpoint) {
        return explain(service, argv[0], asked ? argv[1] : NULL);
    }
    // Standard output is a pipe to the orchestrator, which shows each line as it comes.
    setvbuf(stdout, NULL, _IOLBF, 0);
    envelope_keep_memory();
    Error error = {0};
    Connection connection = {0};
    Session session;
    session_open(&session, service);
    shared_memory_attach(&session.shared_memory);
    if (connect_to(&connection, endpoint, &error)) {
        serve(&session, &connection, &error);
    }
    if (connection.handshakes) {
        zmq_socket_monitor(connection.socket, NULL, 0);
        zmq_close(connection.handshakes);
    }
    zmq_close(connection.socket);
    zmq_ctx_term(connection.context);
    session_close(&session);
    if (error.code != EXIT_DONE) {
        fprintf(stderr, "%s: %s\n", service->name, error.message);
    }
    return (int)error.code;
}
