// Claims on cores. A claim is a name in the abstract socket space, which ends with its process.
#include "orchestrator/cluster/placement.h"

#include <stddef.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

// With more clusters than this on every core, placing them is no help.
enum { MOST_SHARERS = 64 };

// Affinity belongs to a thread, whose claims may nest, and the kernel keeps no note of what it was.
static _Thread_local struct {
    uint32_t claims;
    cpu_set_t before;
} this_thread;

static int lock_seat(int core, int seat) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length =
        snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "dragnet-core-%d-%d", core, seat);
    int lock = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (lock >= 0 && bind(lock, (struct sockaddr *)&address,
                          (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length)) != 0) {
        close(lock);
        return -1;
    }
    return lock;
}

void cores_claim(CoreClaim *claim, uint32_t count) {
    if (sched_getaffinity(0, sizeof claim->before, &claim->before) != 0) {
        return;
    }
    uint32_t allowed = (uint32_t)CPU_COUNT(&claim->before);
    count = count < allowed ? count : allowed;
    cpu_set_t chosen;
    CPU_ZERO(&chosen);
    // The core that the system chose for us is likely to be free of other work, so it is tried first.
    int here = sched_getcpu();
    for (int seat = 0; seat < MOST_SHARERS && claim->lock_count < count; seat++) {
        for (int step = 0; step < CPU_SETSIZE && claim->lock_count < count; step++) {
            int core = (here + CPU_SETSIZE + step) % CPU_SETSIZE;
            int lock =
                CPU_ISSET(core, &claim->before) && !CPU_ISSET(core, &chosen) ? lock_seat(core, seat) : -1;
            if (lock >= 0) {
                claim->locks[claim->lock_count++] = lock;
                CPU_SET(core, &chosen);
            }
        }
    }
    claim->pinned = claim->lock_count == count && sched_setaffinity(0, sizeof chosen, &chosen) == 0;
    if (claim->pinned && this_thread.claims++ == 0) {
        this_thread.before = claim->before;
    }
}

void cores_take_turns(CoreClaim *claim) {
    claim->batched = sched_getscheduler(0) == SCHED_OTHER &&
                     sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0}) == 0;
}

void cores_release(CoreClaim *claim) {
    if (claim->pinned) {
        this_thread.claims--;
        sched_setaffinity(0, sizeof claim->before, &claim->before);
    }
    if (claim->batched) {
        sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){0});
    }
    while (claim->lock_count) {
        close(claim->locks[--claim->lock_count]);
    }
    claim->pinned = claim->batched = false;
}

bool cores_widen(cpu_set_t *claimed) {
    return this_thread.claims && sched_getaffinity(0, sizeof *claimed, claimed) == 0 &&
           sched_setaffinity(0, sizeof this_thread.before, &this_thread.before) == 0;
}

void cores_narrow(const cpu_set_t *claimed) {
    sched_setaffinity(0, sizeof *claimed, claimed);
}
