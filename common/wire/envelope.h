// Envelopes: multipart ZeroMQ messages with a protobuf header, decoded into memory that is used again.
#pragma once

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>
#include <zmq.h>

enum { PROTOCOL_VERSION = 1, LARGEST_FRAME = 256 << 20, MOST_THREADS = 1024 };

// Memory that is handed out in pieces and taken back all at once. A zeroed arena is empty.
typedef struct {
    struct ArenaChunk *chunk;
    size_t used, total;
} Arena;

// Aligned to 16 bytes, and not cleared.
void *arena_take(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

// A zeroed envelope is empty.
typedef struct {
    zmq_msg_t *frames;
    size_t count, capacity;
    Arena arena;
} Envelope;

// Replaces the envelope's content by the next message. False, with errno, if none came.
bool envelope_receive(Envelope *envelope, void *socket);
// Adds an empty frame.
zmq_msg_t *envelope_add(Envelope *envelope);
// Decodes a frame into the envelope's arena. NULL if it is missing or is no such message.
void *envelope_decode(Envelope *envelope, size_t frame, const ProtobufCMessageDescriptor *type);
// A frame's bytes, aligned for columns: in place if they are, or else a copy in the arena.
const char *envelope_aligned(Envelope *envelope, size_t frame);
void envelope_clear(Envelope *envelope);
void envelope_free(Envelope *envelope);

// Fills a frame that is not yet initialised. False, leaving it empty, if the message is over LARGEST_FRAME.
bool frame_encode(zmq_msg_t *frame, const ProtobufCMessage *message);
// Sends a frame and closes it, whatever comes of it.
bool frame_send(zmq_msg_t *frame, void *socket, bool more);

// Keeps freed memory in the process. Otherwise each large frame is mapped afresh, and faulted in page by
// page.
void envelope_keep_memory(void);
