// Puts a cluster on cores. Its processes take turns, and waking one on another core costs more than
// a small tick, so a cluster keeps to one core for each thread, and clusters keep to different ones.
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

// A zeroed claim holds nothing.
typedef struct {
    bool pinned, batched;
    cpu_set_t before;
    int locks[CPU_SETSIZE];
    uint32_t lock_count;
} CoreClaim;

// Pins this thread, and so all that it starts from now on, to the `count` cores that the fewest clusters
// hold.
void cores_claim(CoreClaim *claim, uint32_t count);
// Makes each thread that is woken wait for its waker to finish, which saves switches between them.
void cores_take_turns(CoreClaim *claim);
void cores_release(CoreClaim *claim);

// Gives this thread the cores that it had before any claim, for a process that it is about to start. If it
// returns true, cores_narrow(claimed) puts the thread back.
bool cores_widen(cpu_set_t *claimed);
void cores_narrow(const cpu_set_t *claimed);
