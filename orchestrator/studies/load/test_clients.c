// Sends each client's controls when they are due, and reads the views.
#include "orchestrator/studies/load/test_clients.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "common/wire/envelope.h"
#include "orchestrator/runs/serve/clients/request.h"
#include "proto/client.pb-c.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

// A little over a tick, so that even one client's controls fall at every moment of a tick.
#define TICKS_A_CONTROL 1.03
enum { CONTROLS_A_MOVE = 45, ONE_OFFENDER_IN = 4, EVENTS_AT_ONCE = 256 };
// Waking for each control would cost more than sending it.
enum { WAIT_MILLISECONDS = 1 };

typedef struct {
    void *socket;
    bool has_joined, has_body;
    uint8_t ticket[TICKET_BYTES];
    uint32_t arrests_received;
    uint64_t sent, shown; // sequences
} TestClient;

struct TestClients {
    void *context;
    TestClient *each;
    uint32_t count;
    int ready; // an epoll: zmq_poll would ask every socket each time
    pthread_t thread;
    uint64_t started, turn; // the clients take turns, and each round is one sequence
    double between_turns;
    _Atomic uint64_t timed_from, timed_until;
    atomic_uint playing;
    atomic_bool is_stopping, has_failed;
    Error failure;
    Envelope incoming;
    Histogram times;
};

static uint64_t turn_due(const TestClients *clients, uint64_t turn) {
    return clients->started + (uint64_t)((double)turn * clients->between_turns);
}

static void note_shown(TestClients *clients, uint32_t index, uint64_t sequence) {
    TestClient *client = &clients->each[index];
    for (uint64_t now = clock_nanoseconds(); client->shown < sequence; client->shown++) {
        uint64_t due = turn_due(clients, client->shown * clients->count + index);
        if (due >= clients->timed_from && due < clients->timed_until) {
            histogram_add(&clients->times, now - due);
        }
    }
}

static void take_view(TestClients *clients, uint32_t index, const Client__View *view) {
    TestClient *client = &clients->each[index];
    note_shown(clients, index, view->sequence < client->sent ? view->sequence : client->sent);
    if (view->n_arrests > 0) {
        client->arrests_received = view->arrests[view->n_arrests - 1]->number;
    }
    if (view->n_bodies > 0 && !client->has_body) {
        client->has_body = true;
        clients->playing++;
    }
}

// A socket's descriptor tells of news only after a read that finds none, so this follows each send too.
static void read_replies(TestClients *clients, uint32_t index) {
    TestClient *client = &clients->each[index];
    while (envelope_receive(&clients->incoming, client->socket)) {
        const Client__Reply *reply = envelope_decode(&clients->incoming, 0, &client__reply__descriptor);
        INVARIANT(reply);
        if (reply->body_case == CLIENT__REPLY__BODY_VIEW) {
            take_view(clients, index, reply->view);
        } else if (reply->body_case == CLIENT__REPLY__BODY_JOINED) {
            memcpy(client->ticket, reply->joined->ticket.data, TICKET_BYTES);
            client->has_joined = true;
        } else if (!clients->has_failed) {
            error_set(&clients->failure, EXIT_SERVICE, "a client was refused: %s", reply->refusal->text);
            clients->has_failed = true;
        }
    }
}

static void send_request(TestClients *clients, uint32_t index, const Client__Request *request) {
    zmq_msg_t frame;
    frame_encode(&frame, &request->base);
    frame_send(&frame, clients->each[index].socket, false);
    read_replies(clients, index);
}

static uint32_t keys_of(uint32_t index, uint64_t sequence) {
    static const uint32_t MOVES[] = {KEY_UP,   KEY_UP | KEY_LEFT, KEY_UP | KEY_RIGHT, KEY_LEFT,
                                     KEY_DOWN, KEY_RIGHT,         KEY_DOWN | KEY_LEFT};
    static const uint32_t OFFENCES[] = {KEY_USE, KEY_PUNCH, KEY_SHOOT};
    uint64_t draw = hash_combine((uint64_t[]){index, (sequence + index) / CONTROLS_A_MOVE}, 2);
    bool offends = hash_combine((uint64_t[]){index}, 1) % ONE_OFFENDER_IN == 0 &&
                   (sequence + index) % CONTROLS_A_MOVE == 0;
    return MOVES[draw % COUNT_OF(MOVES)] | (offends ? OFFENCES[draw % COUNT_OF(OFFENCES)] : 0);
}

static void take_turn(TestClients *clients) {
    uint32_t index = (uint32_t)(clients->turn % clients->count);
    TestClient *client = &clients->each[index];
    client->sent = clients->turn++ / clients->count + 1;
    if (!client->has_joined) {
        return;
    }
    Client__Controls controls = CLIENT__CONTROLS__INIT;
    controls.keys = keys_of(index, client->sent);
    controls.sequence = client->sent;
    Client__Request request = CLIENT__REQUEST__INIT;
    request.ticket = (ProtobufCBinaryData){TICKET_BYTES, client->ticket};
    request.arrests_received = client->arrests_received;
    request.body_case = CLIENT__REQUEST__BODY_CONTROLS;
    request.controls = &controls;
    send_request(clients, index, &request);
}

static void *play(void *context) {
    TestClients *clients = context;
    while (!clients->is_stopping) {
        for (uint64_t now = clock_nanoseconds(); turn_due(clients, clients->turn) <= now;) {
            take_turn(clients);
        }
        struct epoll_event events[EVENTS_AT_ONCE];
        int count = epoll_wait(clients->ready, events, EVENTS_AT_ONCE, WAIT_MILLISECONDS);
        for (int event = 0; event < count; event++) {
            read_replies(clients, events[event].data.u32);
        }
    }
    return NULL;
}

static bool join(TestClients *clients, uint32_t index, const char *endpoint, uint32_t match) {
    void *socket = clients->each[index].socket = zmq_socket(clients->context, ZMQ_DEALER);
    int descriptor = -1, none = 0;
    if (!socket || zmq_setsockopt(socket, ZMQ_LINGER, &none, sizeof none) != 0 ||
        zmq_setsockopt(socket, ZMQ_RCVTIMEO, &none, sizeof none) != 0 ||
        zmq_getsockopt(socket, ZMQ_FD, &descriptor, &(size_t){sizeof descriptor}) != 0 ||
        epoll_ctl(clients->ready, EPOLL_CTL_ADD, descriptor,
                  &(struct epoll_event){.events = EPOLLIN, .data.u32 = index}) != 0 ||
        zmq_connect(socket, endpoint) != 0) {
        return false;
    }
    Client__Join wish = CLIENT__JOIN__INIT;
    wish.protocol = CLIENT_PROTOCOL;
    wish.where_case = CLIENT__JOIN__WHERE_MATCH;
    wish.match = match;
    Client__Request request = CLIENT__REQUEST__INIT;
    request.body_case = CLIENT__REQUEST__BODY_JOIN;
    request.join = &wish;
    send_request(clients, index, &request);
    return true;
}

static void release(TestClients *clients) {
    envelope_free(&clients->incoming);
    for (uint32_t index = 0; index < clients->count && clients->each[index].socket; index++) {
        zmq_close(clients->each[index].socket);
    }
    zmq_ctx_term(clients->context);
    close(clients->ready);
    free(clients->each);
    free(clients);
}

TestClients *test_clients_start(const char *endpoint, uint32_t count, uint32_t matches, uint32_t tick_rate,
                                Error *error) {
    TestClients *clients = memory_zeroed(1, sizeof *clients);
    clients->context = zmq_ctx_new();
    clients->each = memory_zeroed(count, sizeof *clients->each);
    clients->count = count;
    clients->ready = epoll_create1(EPOLL_CLOEXEC);
    clients->between_turns = TICKS_A_CONTROL * 1e9 / tick_rate / count;
    clients->timed_from = clients->timed_until = UINT64_MAX;
    zmq_ctx_set(clients->context, ZMQ_MAX_SOCKETS, (int)count);
    int fault = 0;
    for (uint32_t index = 0; !fault && index < count; index++) {
        fault = join(clients, index, endpoint, index % matches) ? 0 : errno;
    }
    clients->started = clock_nanoseconds();
    fault = fault ? fault : pthread_create(&clients->thread, NULL, play, clients);
    if (fault) {
        error_set(error, EXIT_USAGE, "cannot start %u clients: %s", count, zmq_strerror(fault));
        release(clients);
        return NULL;
    }
    return clients;
}

bool test_clients_are_playing(TestClients *clients) {
    return clients->playing == clients->count;
}

bool test_clients_have_failed(TestClients *clients) {
    return clients->has_failed;
}

void test_clients_begin_timing(TestClients *clients) {
    clients->timed_from = clock_nanoseconds();
}

void test_clients_end_timing(TestClients *clients) {
    clients->timed_until = clock_nanoseconds();
}

bool test_clients_stop(TestClients *clients, Histogram *times, Error *error) {
    clients->is_stopping = true;
    pthread_join(clients->thread, NULL);
    for (uint32_t index = 0; index < clients->count; index++) {
        note_shown(clients, index, clients->each[index].sent);
    }
    *times = clients->times;
    bool ok = !clients->has_failed;
    if (!ok) {
        *error = clients->failure;
    }
    release(clients);
    return ok;
}
