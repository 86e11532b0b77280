// Fuzzes what clients may say to a server, through to the seats and the views.
#include "orchestrator/runs/serve/clients/request.h"
#include "orchestrator/runs/serve/clients/sessions.h"
#include "proto/client.pb-c.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

// An input is messages, each after a byte of these flags and a byte of length.
enum { CONNECTION_BITS = 3, SHOWS_TICKET = 4, TICK_FOLLOWS = 8, HANGS_UP = 16 };
enum { CONNECTIONS = 4, MATCHES = 2, SEATS = 2, TICKET_TAG = 0x0a };

// The field `ticket` for the last Joined that each connection had. A fuzzer could not guess one.
typedef uint8_t TicketField[2 + TICKET_BYTES];

static void receive(void *context, const ClientAddress *to, const ProtobufCMessage *message) {
    const Client__Reply *reply = (const Client__Reply *)message;
    INVARIANT(to->size == 1 && to->routing_id[0] == to->connection && protobuf_c_message_check(message));
    if (reply->body_case == CLIENT__REPLY__BODY_JOINED) {
        uint8_t *field = ((TicketField *)context)[to->connection];
        INVARIANT(reply->joined->match < MATCHES && reply->joined->player < SEATS);
        field[0] = TICKET_TAG;
        field[1] = TICKET_BYTES;
        memcpy(field + 2, reply->joined->ticket.data, TICKET_BYTES);
    }
}

static void tick(Seats *seats, Sessions *sessions, Frame *frame) {
    for (uint32_t match = 0; match < MATCHES; match++) {
        seats_fill_inputs(seats, match, 0, &frame->inputs);
        for (uint32_t row = 0; row < frame->inputs.count; row++) {
            INVARIANT(frame->inputs.keys[row] < 2 * KEY_WALK);
        }
        seats_note_frame(seats, match, frame);
        seats_announce(seats, match);
        sessions_post(sessions, match, frame);
    }
    sessions_send_views(sessions);
}

static void play(const uint8_t *data, const uint8_t *end, Seats *seats, Frame *frame) {
    TicketField tickets[CONNECTIONS] = {0};
    Sessions *sessions = sessions_new(seats, frame->setup, MATCHES, receive, tickets);
    while (end - data >= 2 && end - data >= 2 + data[1]) {
        uint8_t flags = data[0], connection = flags & CONNECTION_BITS, message[sizeof *tickets + UINT8_MAX];
        size_t start = flags & SHOWS_TICKET ? sizeof *tickets : 0;
        memcpy(message, tickets[connection], start);
        memcpy(message + start, data + 2, data[1]);
        sessions_hear(sessions, &(ClientAddress){connection, 1, {connection}}, message, start + data[1], 0);
        if (flags & TICK_FOLLOWS) {
            tick(seats, sessions, frame);
        }
        if (flags & HANGS_UP) {
            sessions_forget(sessions, connection);
        }
        data += 2 + data[1];
    }
    sessions_free(sessions);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    // Joins, holds a key, acknowledges an arrest, and leaves.
    static const uint8_t GAME[] = {8,  4,    0x1a, 2, 8,    1, 12, 6, 0x22, 4, 8,  1,
                                   16, 0x07, 28,   2, 0x10, 1, 12, 2, 0x2a, 0, 12, 0};
    fuzz_add_seed(GAME, sizeof GAME, "", 0);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Setup setup;
    Frame frame;
    setup_init(&setup);
    setup_world_add(&setup.world, (SetupWorldRow){.tick_rate = 30});
    for (int seat = 0; seat < SEATS; seat++) {
        setup_players_add(&setup.players, (SetupPlayersRow){.bot = BOT_HUMAN, .join_tick = JOIN_BY_INPUT});
    }
    frame_init(&frame, NULL, &setup, 0);
    bodies_add(&frame.bodies, (BodiesRow){.id = person_id(ROLE_PLAYERS, 0, 0)});
    events_add(&frame.sim_events, (EventsRow){.type = EVENT_ARREST});
    Seats *seats = seats_new(&setup, MATCHES);
    play(data, data + size, seats, &frame);
    seats_free(seats);
    for (int table = 0; table < PUBLIC_COUNT; table++) {
        table_free(frame_table(&frame, table));
    }
    setup_free(&setup);
    return 0;
}
