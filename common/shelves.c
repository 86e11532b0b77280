// One sealed memory file holds all the shelves. Only the pages that are written take memory.
#include "common/shelves.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define SHELF_BYTES (2 * (size_t)SHELF_SIDE_BYTES)
#define ALL_BYTES (SHELF_COUNT * SHELF_BYTES)

// With these no service can shrink the file under the others.
enum { SEALS = F_SEAL_SEAL | F_SEAL_SHRINK | F_SEAL_GROW, CACHE_LINE = 64 };

static char *map_to_read(int descriptor) {
    void *memory = mmap(NULL, ALL_BYTES, PROT_READ, MAP_SHARED, descriptor, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

// To pass the limit on the size of files would end the process with a signal.
static bool may_make_file(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= ALL_BYTES;
}

void shelves_create(Shelves *shelves) {
    int descriptor = may_make_file() ? memfd_create("dragnet-shelves", MFD_CLOEXEC | MFD_ALLOW_SEALING) : -1;
    if (descriptor < 0) {
        return;
    }
    if (ftruncate(descriptor, ALL_BYTES) == 0 && fcntl(descriptor, F_ADD_SEALS, SEALS) == 0) {
        *shelves = (Shelves){.memory = map_to_read(descriptor), .descriptor = descriptor};
    }
    if (!shelves->memory) {
        close(descriptor);
    }
}

// A wrapper may have closed the descriptor, or put something else there.
void shelves_attach(Shelves *shelves) {
    const char *given = getenv("DRAGNET_SHELF");
    size_t shelf = given && *given ? strtoul(given, NULL, 10) : SHELF_COUNT;
    int seals = shelf < SHELF_COUNT ? fcntl(SHELVES_DESCRIPTOR, F_GET_SEALS) : -1;
    if (seals < 0 || (seals & SEALS) != SEALS) {
        return;
    }
    *shelves = (Shelves){map_to_read(SHELVES_DESCRIPTOR), SHELVES_DESCRIPTOR, shelf * SHELF_BYTES, 0};
    if (shelves->memory &&
        mprotect(shelves->memory + shelves->side, SHELF_BYTES, PROT_READ | PROT_WRITE) != 0) {
        shelves_close(shelves);
    }
}

void shelves_close(Shelves *shelves) {
    if (shelves->memory) {
        munmap(shelves->memory, ALL_BYTES);
        close(shelves->descriptor);
    }
    *shelves = (Shelves){0};
}

void shelves_turn(Shelves *shelves) {
    shelves->side ^= SHELF_SIDE_BYTES;
    shelves->used = 0;
}

char *shelves_take(Shelves *shelves, size_t size) {
    if (!shelves->memory || size > SHELF_SIDE_BYTES - shelves->used) {
        return NULL;
    }
    char *room = shelves->memory + shelves->side + shelves->used;
    shelves->used += (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return room;
}

bool shelves_view(const Shelves *shelves, const Wire__Part *part, zmq_msg_t *frame) {
    if (part->shelf_size == 0) {
        return true;
    }
    if (!shelves->memory || zmq_msg_size(frame) != 0 || part->shelf_offset % CACHE_LINE != 0 ||
        (size_t)part->shelf_offset + part->shelf_size > ALL_BYTES) {
        return false;
    }
    zmq_msg_close(frame);
    return zmq_msg_init_data(frame, shelves->memory + part->shelf_offset, part->shelf_size, NULL, NULL) == 0;
}
