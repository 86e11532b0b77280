// The clients' sessions: what their requests do to the seats, and what they are sent. There is no socket
// here.
//
// The thread of the ticks calls sessions_post, and one other thread calls the rest.
#pragma once

#include "orchestrator/runs/serve/seats.h"

#include <protobuf-c/protobuf-c.h>

enum {
    // A client is sent no more views than this after its last request, so none piles up for a slow one.
    VIEWS_UNANSWERED = 8,
    // A client may send this many, and one more for each view. The rest are not heard.
    REQUESTS_A_SECOND = 500,
};

// Whom a message is from, or to.
typedef struct {
    int connection; // a small number, which a later connection may have again
    uint8_t size, routing_id[UINT8_MAX];
} ClientAddress;

// It must not wait, and may lose the message.
typedef void ClientSender(void *context, const ClientAddress *to, const ProtobufCMessage *reply);

typedef struct Sessions Sessions;

Sessions *sessions_new(Seats *seats, const Setup *setup, uint32_t match_count, ClientSender *send,
                       void *context);
void sessions_free(Sessions *sessions);

// Takes any bytes. False if they came too fast to be heard. `now` is by clock_seconds.
bool sessions_hear(Sessions *sessions, const ClientAddress *from, const void *bytes, size_t size, double now);
// The seat stays, for the client to come back to.
void sessions_forget(Sessions *sessions, int connection);

// Copies what the views need, in place of any earlier tick that was not sent. False if no client is there.
bool sessions_post(Sessions *sessions, uint32_t match, const Frame *frame);
// Sends the views of the ticks that were posted.
void sessions_send_views(Sessions *sessions);
