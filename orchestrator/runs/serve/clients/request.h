// What a client may say (proto/client.proto), checked and in plain terms.
#pragma once

#include "orchestrator/runs/serve/seats.h"

enum { CLIENT_PROTOCOL = 1, CLIENT_REQUEST_MOST_BYTES = 256, TICKET_BYTES = 24 };

typedef enum { CLIENT_JOIN, CLIENT_CONTROLS, CLIENT_LEAVE, CLIENT_STAY } ClientVerb;

typedef struct {
    ClientVerb verb;
    uint32_t match; // to join, or ANY_MATCH
    Ticket ticket;
    uint32_t arrests_received, keys;
    uint64_t sequence;
} ClientRequest;

// Takes any bytes. The error's message is for the client.
bool client_request_parse(const void *bytes, size_t size, ClientRequest *request, Error *error);
void ticket_encode(const Ticket *ticket, uint8_t bytes[TICKET_BYTES]);
bool tickets_equal(const Ticket *a, const Ticket *b);
