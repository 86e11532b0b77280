// One sealed memory file holds all the areas. Only the pages that are written take memory.
#include "common/wire/shared_memory.h"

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
    *shared_memory = (SharedMemory){map_to_read(SHARED_MEMORY_DESCRIPTOR), SHARED_MEMORY_DESCRIPTOR,
                                    .side = area * AREA_BYTES};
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

void shared_memory_prepare(SharedMemory *shared_memory, size_t size) {
    enum { PAGE_BYTES = 4096, PAGES_A_CALL = 8 };
    size_t *next = &shared_memory->prepared[shared_memory->side / SHARED_HALF_BYTES % 2];
    size_t end =
        shared_memory->used + size < SHARED_HALF_BYTES ? shared_memory->used + size : SHARED_HALF_BYTES;
    if (!shared_memory->memory) {
        return;
    }
    *next = *next > shared_memory->used ? *next : shared_memory->used;
    for (int pages = 0; pages < PAGES_A_CALL && *next < end; pages++, *next += PAGE_BYTES) {
        shared_memory->memory[shared_memory->side + *next] = 0;
    }
}

static bool holds(const SharedMemory *shared_memory, uint32_t offset, uint32_t size) {
    return shared_memory->memory && offset % CACHE_LINE == 0 && (size_t)offset + size <= ALL_BYTES;
}

bool shared_memory_view(const SharedMemory *shared_memory, const Wire__Part *part, zmq_msg_t *frame) {
    if (part->shared_size == 0) {
        return true;
    }
    if (zmq_msg_size(frame) != 0 || !holds(shared_memory, part->shared_offset, part->shared_size)) {
        return false;
    }
    zmq_msg_close(frame);
    return zmq_msg_init_data(frame, shared_memory->memory + part->shared_offset, part->shared_size, NULL,
                             NULL) == 0;
}

bool shared_memory_view_snapshot(const SharedMemory *shared_memory, Wire__Tables *snapshot) {
    for (size_t index = 0; index < snapshot->n_tables; index++) {
        Wire__Table *table = snapshot->tables[index];
        if (table->shared_size == 0) {
            continue;
        }
        if (table->block.len != 0 || !holds(shared_memory, table->shared_offset, table->shared_size)) {
            return false;
        }
        table->block.data = (uint8_t *)shared_memory->memory + table->shared_offset;
        table->block.len = table->shared_size;
        table->shared_offset = table->shared_size = 0;
    }
    return true;
}
