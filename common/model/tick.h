// The order of a tick, and the hashes that it ends with.
#pragma once

#include "common/base/ids.h"

#include <stddef.h>

// The roles of a phase run side by side. Their tables are published before the next phase begins.
typedef struct {
    const Role *roles;
    size_t count;
} TickPhase;

enum { TICK_PHASE_COUNT = 3 };
extern const Role TICK_ORDER[ROLE_COUNT];
extern const TickPhase TICK_PHASES[TICK_PHASE_COUNT];

// The role that shares this one's phase; ROLE_COUNT if it runs alone.
Role tick_partner(Role role);

typedef struct {
    uint64_t state[ROLE_COUNT];
    uint64_t output[ROLE_COUNT]; // of the public tables; comparable between implementations
} TickHashes;

// D1: the police's book, hashed with the NPCs.
uint64_t tick_hashes_ai(const TickHashes *hashes);
// A run's digest starts at 0 and takes in each tick's state hashes.
uint64_t digest_add(uint64_t digest, const TickHashes *hashes);
