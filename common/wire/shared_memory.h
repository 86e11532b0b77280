// Memory that a cluster's processes on one machine share, so that large tables need not be copied
// through its socket. Each service writes in an area of its own, and reads all. Hashes are checked as ever.
#pragma once

#include "common/base/fetch.h"
#include "common/wire/envelope.h"
#include "proto/dragnet.pb-c.h"

#include <stdint.h>

// An area has two sides, used in turn, so that a reply stays whole while the next is being written.
enum { SHARED_AREA_COUNT = 8, SHARED_HALF_BYTES = 16 << 20, SHARED_MEMORY_DESCRIPTOR = 4 };
// Fewer bytes than this go through the socket.
enum { SMALLEST_SHARED = 1024 };

// A zeroed one is none: tables then travel in frames.
typedef struct {
    char *memory;
    int descriptor;     // in the orchestrator
    size_t side, used;  // in a service: where the side in use starts, and how much of it is taken
    size_t prepared[2]; // and how far each side has been touched
} SharedMemory;

// For the orchestrator, which passes the descriptor on. Makes none if the process's limits forbid it.
void shared_memory_create(SharedMemory *shared_memory);
// For a service: takes up the memory that it was started with, if any.
void shared_memory_attach(SharedMemory *shared_memory);
void shared_memory_close(SharedMemory *shared_memory);

// Turns the service's area to its other side, which is then empty.
void shared_memory_turn(SharedMemory *shared_memory);
// Room on that side, or NULL if there is not so much.
static inline char *shared_memory_take(SharedMemory *shared_memory, size_t size) {
    if (!shared_memory->memory || size > SHARED_HALF_BYTES - shared_memory->used) {
        return NULL;
    }
    char *room = shared_memory->memory + shared_memory->side + shared_memory->used;
    shared_memory->used += (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return room;
}

// The first use of a page costs ten times its copy. This touches a few more of those that the next `size`
// bytes would take, so that a snapshot finds them ready and does not hold up one tick.
void shared_memory_prepare(SharedMemory *shared_memory, size_t size);
// If the part is in shared memory, makes its frame a view of it. False if it says that it is, but cannot be.
bool shared_memory_view(const SharedMemory *shared_memory, const Wire__Part *part, zmq_msg_t *frame);
// The same for the blocks of a snapshot, which must then not be freed.
bool shared_memory_view_snapshot(const SharedMemory *shared_memory, Wire__Tables *snapshot);
