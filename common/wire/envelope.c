// Receiving, decoding and sending envelopes.
#include "common/wire/envelope.h"

#include "common/memory.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CHUNK = 8192,
    LARGEST_KEPT_CHUNK = 1 << 20, // a city or a snapshot needs more, but seldom
    LARGEST_DECODED = 2 * LARGEST_FRAME,
};

struct ArenaChunk {
    struct ArenaChunk *older;
    size_t size;
    _Alignas(16) char bytes[];
};

static void add_chunk(Arena *arena, size_t size) {
    struct ArenaChunk *chunk = memory_resize(NULL, 1, sizeof *chunk + size);
    *chunk = (struct ArenaChunk){.older = arena->chunk, .size = size};
    arena->chunk = chunk;
    arena->used = 0;
    arena->total += size;
}

void *arena_take(Arena *arena, size_t count, size_t size) {
    size_t bytes = (count * size + 15) & ~(size_t)15;
    if (!arena->chunk || arena->used + bytes > arena->chunk->size) {
        add_chunk(arena, bytes + FIRST_CHUNK);
    }
    arena->used += bytes;
    return arena->chunk->bytes + arena->used - bytes;
}

void arena_reset(Arena *arena) {
    size_t total = arena->total;
    if (arena->chunk && (arena->chunk->older || total > LARGEST_KEPT_CHUNK)) {
        arena_free(arena);
        add_chunk(arena, total <= LARGEST_KEPT_CHUNK ? total : FIRST_CHUNK);
    }
    arena->used = 0;
}

void arena_free(Arena *arena) {
    while (arena->chunk) {
        struct ArenaChunk *older = arena->chunk->older;
        free(arena->chunk);
        arena->chunk = older;
    }
    *arena = (Arena){0};
}

zmq_msg_t *envelope_add(Envelope *envelope) {
    envelope->frames =
        memory_reserve(envelope->frames, &envelope->capacity, envelope->count + 1, sizeof(zmq_msg_t));
    zmq_msg_t *frame = &envelope->frames[envelope->count++];
    zmq_msg_init(frame);
    return frame;
}

bool envelope_receive(Envelope *envelope, void *socket) {
    envelope_clear(envelope);
    for (bool more = true; more;) {
        zmq_msg_t *frame = envelope_add(envelope);
        while (zmq_msg_recv(frame, socket, 0) < 0) {
            // A message arrives whole, so after its first frame only a signal can get in the way.
            if (envelope->count == 1 || errno != EINTR) {
                return false;
            }
        }
        more = zmq_msg_more(frame);
    }
    return true;
}

static void *take_for_decoding(void *arena, size_t size) {
    return ((Arena *)arena)->total + size > LARGEST_DECODED ? NULL : arena_take(arena, size, 1);
}

static void leave_to_arena(void *arena, void *memory) {
    (void)arena, (void)memory;
}

void *envelope_decode(Envelope *envelope, size_t frame, const ProtobufCMessageDescriptor *type) {
    if (frame >= envelope->count) {
        return NULL;
    }
    ProtobufCAllocator allocator = {take_for_decoding, leave_to_arena, &envelope->arena};
    return protobuf_c_message_unpack(type, &allocator, zmq_msg_size(&envelope->frames[frame]),
                                     zmq_msg_data(&envelope->frames[frame]));
}

const char *envelope_aligned(Envelope *envelope, size_t frame) {
    const char *bytes = zmq_msg_data(&envelope->frames[frame]);
    size_t size = zmq_msg_size(&envelope->frames[frame]);
    if ((uintptr_t)bytes % 4 == 0 || !size) {
        return bytes;
    }
    return memcpy(arena_take(&envelope->arena, size, 1), bytes, size);
}

void envelope_clear(Envelope *envelope) {
    while (envelope->count) {
        zmq_msg_close(&envelope->frames[--envelope->count]);
    }
    arena_reset(&envelope->arena);
}

void envelope_free(Envelope *envelope) {
    envelope_clear(envelope);
    free(envelope->frames);
    arena_free(&envelope->arena);
    *envelope = (Envelope){0};
}

bool frame_encode(zmq_msg_t *frame, const ProtobufCMessage *message) {
    size_t size = protobuf_c_message_get_packed_size(message);
    if (size > LARGEST_FRAME || zmq_msg_init_size(frame, size) != 0) {
        zmq_msg_init(frame);
        return false;
    }
    protobuf_c_message_pack(message, zmq_msg_data(frame));
    return true;
}

bool frame_send(zmq_msg_t *frame, void *socket, bool more) {
    while (zmq_msg_send(frame, socket, ZMQ_DONTWAIT | (more ? ZMQ_SNDMORE : 0)) < 0) {
        if (errno != EINTR) {
            zmq_msg_close(frame);
            return false;
        }
    }
    return true;
}

void envelope_keep_memory(void) {
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    // ZeroMQ's thread allocates what ours frees, and the other way round: one heap lets them share.
    mallopt(M_ARENA_MAX, 1);
}
