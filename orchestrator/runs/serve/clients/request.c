// Decodes a client's request, and refuses what protobuf lets through.
#include "orchestrator/runs/serve/clients/request.h"

#include "proto/client.pb-c.h"

#include <string.h>

static_assert(sizeof(Ticket) == TICKET_BYTES, "a ticket travels as its bytes, so it has no padding");

void ticket_encode(const Ticket *ticket, uint8_t bytes[TICKET_BYTES]) {
    memcpy(bytes, ticket, TICKET_BYTES);
}

bool tickets_equal(const Ticket *a, const Ticket *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static bool read_join(const Client__Join *join, ClientRequest *request, Error *error) {
    bool names_match = join->where_case == CLIENT__JOIN__WHERE_MATCH;
    *request = (ClientRequest){.verb = CLIENT_JOIN, .match = names_match ? join->match : ANY_MATCH};
    if (join->protocol != CLIENT_PROTOCOL) {
        return fail(error, EXIT_USAGE, "the client speaks protocol %u, and this server speaks %d",
                    join->protocol, CLIENT_PROTOCOL);
    }
    return !names_match || join->match != ANY_MATCH ||
           fail(error, EXIT_USAGE, "there is no match %u", join->match);
}

static bool read_request(const Client__Request *message, ClientRequest *request, Error *error) {
    if (message->body_case == CLIENT__REQUEST__BODY_JOIN) {
        return read_join(message->join, request, error);
    }
    if (message->ticket.len != TICKET_BYTES) {
        return fail(error, EXIT_USAGE, "a request must be a Join, or have the ticket that Joined gave");
    }
    *request = (ClientRequest){.verb = message->body_case == CLIENT__REQUEST__BODY_LEAVE ? CLIENT_LEAVE
                                                                                         : CLIENT_STAY,
                               .arrests_received = message->arrests_received};
    memcpy(&request->ticket, message->ticket.data, TICKET_BYTES);
    if (message->body_case == CLIENT__REQUEST__BODY_CONTROLS) {
        request->verb = CLIENT_CONTROLS;
        request->keys = message->controls->keys;
        request->sequence = message->controls->sequence;
    }
    return request->keys < 2 * KEY_WALK ||
           fail(error, EXIT_USAGE, "keys %u has a bit that is no key", request->keys);
}

bool client_request_parse(const void *bytes, size_t size, ClientRequest *request, Error *error) {
    Client__Request *message =
        size <= CLIENT_REQUEST_MOST_BYTES ? client__request__unpack(NULL, size, bytes) : NULL;
    if (!message) {
        return fail(error, EXIT_USAGE, "expected one frame of at most %d bytes, with a client.Request",
                    CLIENT_REQUEST_MOST_BYTES);
    }
    bool ok = read_request(message, request, error);
    client__request__free_unpacked(message, NULL);
    return ok;
}
