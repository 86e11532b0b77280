// The floor under a tick: three ZeroMQ round trips of 64 bytes, to three processes that do no work.
// `floor SECONDS` prints the ticks a second.
#include "common/base/clock.h"
#include "common/base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zmq.h>

enum { PEERS = 3, MESSAGE_BYTES = 64, WARM_UP_TICKS = 500, PATIENCE_MS = 10000 };

// With a timeout, so that no process outlives the others for long.
static void *open_socket(void *context, int type) {
    void *socket = zmq_socket(context, type);
    INVARIANT(zmq_setsockopt(socket, ZMQ_RCVTIMEO, &(int){PATIENCE_MS}, sizeof(int)) == 0);
    return socket;
}

// Says hello, then sends each message back until an empty one comes.
static void echo(const char *endpoint, char name) {
    char message[MESSAGE_BYTES] = {0};
    void *socket = open_socket(zmq_ctx_new(), ZMQ_DEALER);
    INVARIANT(zmq_setsockopt(socket, ZMQ_ROUTING_ID, &name, 1) == 0 && zmq_connect(socket, endpoint) == 0);
    do {
        zmq_send(socket, message, sizeof message, 0);
    } while (zmq_recv(socket, message, sizeof message, 0) > 0);
}

static void send_to(void *socket, int peer, size_t size) {
    char name = (char)('a' + peer), message[MESSAGE_BYTES] = {0};
    INVARIANT(zmq_send(socket, &name, 1, ZMQ_SNDMORE) == 1 &&
              zmq_send(socket, message, size, 0) == (int)size);
}

static void receive(void *socket) {
    char message[MESSAGE_BYTES];
    INVARIANT(zmq_recv(socket, message, sizeof message, 0) == 1);
    INVARIANT(zmq_recv(socket, message, sizeof message, 0) == MESSAGE_BYTES);
}

static void tick(void *socket) {
    for (int peer = 0; peer < PEERS; peer++) {
        send_to(socket, peer, MESSAGE_BYTES);
        receive(socket);
    }
}

static double ticks_a_second(void *socket, double seconds) {
    for (int count = 0; count < WARM_UP_TICKS; count++) {
        tick(socket);
    }
    double started = clock_seconds();
    uint64_t ticks = 0;
    for (; clock_seconds() - started < seconds; ticks++) {
        tick(socket);
    }
    return (double)ticks / (clock_seconds() - started);
}

int main(int argc, char **argv) {
    double seconds = argc == 2 ? strtod(argv[1], NULL) : 0;
    if (!(seconds > 0)) {
        fputs("usage: floor SECONDS\n", stderr);
        return EXIT_USAGE;
    }
    char endpoint[64];
    snprintf(endpoint, sizeof endpoint, "ipc://@dragnet-floor-%d", getpid());
    for (int peer = 0; peer < PEERS; peer++) {
        if (fork() == 0) {
            echo(endpoint, (char)('a' + peer));
            _exit(0);
        }
    }
    void *socket = open_socket(zmq_ctx_new(), ZMQ_ROUTER);
    INVARIANT(zmq_bind(socket, endpoint) == 0);
    for (int peer = 0; peer < PEERS; peer++) {
        receive(socket);
    }
    printf("%.0f\n", ticks_a_second(socket, seconds));
    for (int peer = 0; peer < PEERS; peer++) {
        send_to(socket, peer, 0);
        wait(NULL);
    }
    return EXIT_DONE;
}
