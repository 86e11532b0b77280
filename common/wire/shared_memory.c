// One sealed memory file holds all the areas. Only the pages that are written take memory.
#include "common/wire/shared_memory.h"

#include "common/base/fetch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define AREA_BYTES (2 * (size_t)SHARED_HALF_BYTES)
#define ALL_BYTES (SHARED_AREA_COUNT * AREA_BYTES)

// With these no service can shrink the file under the others.
enum { SEALS = F_SEAL_SEAL | F_SEAL_SHRINK | F_SEAL_GROW };

static char *map_to_read(int descriptor) {
    void *memory = mmap(NULL, ALL_BYTES, PROT_READ, MAP_SHARED, descriptor, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

// To pass the limit on the size of files would end the process with a signal.
static bool may_make_file(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= ALL_BYTES;
}

void shared_memory_create(SharedMemory *shared_memory) {
    int descriptor = may_make_file() ? memfd_create("dragnet-tables", MFD_CLOEXEC | MFD_ALLOW_SEALING) : -1;
    if (descriptor < 0) {
        return;
    }
    if (ftruncate(descriptor, ALL_BYTES) == 0 && fcntl(descriptor, F_ADD_SEALS, SEALS) == 0) {
        *shared_memory = (SharedMemory){.memory = map_to_read(descriptor), .descriptor = descriptor};
    }
    if (!shared_memory->memory) {
        close(descriptor);
    }
}

// A wrapper may have closed the descriptor, or put something else there.
void shared_memory_attach(SharedMemory *shared_memory) {
    const char *given = getenv("DRAGNET_SHARED_AREA");
    size_t area = given && *given ? strtoul(given, NULL, 10) : SHARED_AREA_COUNT;
    int seals = area < SHARED_AREA_COUNT ? fcntl(SHARED_MEMORY_DESCRIPTOR, F_GET_SEALS) : -1;
    if (seals < 0 || (seals & SEALS) != SEALS) {
        return;
    }
    *shared_memory =
        (SharedMemory){map_to_read(SHARED_MEMORY_DESCRIPTOR), SHARED_MEMORY_DESCRIPTOR, area * AREA_BYTES, 0};
    if (shared_memory->memory &&
        mprotect(shared_memory->memory + shared_memory->side, AREA_BYTES, PROT_READ | PROT_WRITE) != 0) {
        shared_memory_close(shared_memory);
    }
}

void shared_memory_close(SharedMemory *shared_memory) {
    if (shared_memory->memory) {
        munmap(shared_memory->memory, ALL_BYTES);
        close(shared_memory->descriptor);
    }
    *shared_memory = (SharedMemory){0};
}

void shared_memory_turn(SharedMemory *shared_memory) {
    shared_memory->side ^= SHARED_HALF_BYTES;
    shared_memory->used = 0;
}

char *shared_memory_take(SharedMemory *shared_memory, size_t size) {
    if (!shared_memory->memory || size > SHARED_HALF_BYTES - shared_memory->used) {
        return NULL;
    }
    char *room = shared_memory->memory + shared_memory->side + shared_memory->used;
    shared_memory->used += (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return room;
}

bool shared_memory_view(const SharedMemory *shared_memory, const Wire__Part *part, zmq_msg_t *frame) {
    if (part->shared_size == 0) {
        return true;
    }
    if (!shared_memory->memory || zmq_msg_size(frame) != 0 || part->shared_offset % CACHE_LINE != 0 ||
        (size_t)part->shared_offset + part->shared_size > ALL_BYTES) {
        return false;
    }
    zmq_msg_close(frame);
    return zmq_msg_init_data(frame, shared_memory->memory + part->shared_offset, part->shared_size, NULL,
                             NULL) == 0;
}
