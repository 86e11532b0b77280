// Reads a browser's WebSocket frames. civetweb's own reader takes in a whole frame, of up to 2 GiB, before
// anyone can judge its length, so this one reads in its place.
#pragma once

#include "orchestrator/web/live/message.h"

#include <civetweb.h>
#include <stdatomic.h>

typedef struct {
    int opcode;
    bool whole; // not a fragment of a message
    size_t size;
    char bytes[MESSAGE_MOST_BYTES];
} WebSocketFrame;

typedef enum {
    WEBSOCKET_FRAME,
    WEBSOCKET_TOO_LONG, // by the length that it declares: none of it has been read
    WEBSOCKET_UNMASKED,
    WEBSOCKET_ENDED, // the connection is gone, or `stopping` was set
} WebSocketResult;

// The connection's descriptor, which stays civetweb's; or -1.
int websocket_descriptor(const struct mg_connection *connection);
// Waits for the next frame.
WebSocketResult websocket_read(int descriptor, const atomic_bool *stopping, WebSocketFrame *frame);
// Ends the connection, and leaves nothing on it for civetweb to read.
void websocket_shut(int descriptor);
