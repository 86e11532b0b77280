// The order of a tick, and the digest.
#include "common/model/tick.h"

#include "common/base/table.h"

const Role TICK_ORDER[ROLE_COUNT] = {ROLE_POLICE, ROLE_PLAYERS, ROLE_NPC, ROLE_SIM};
const TickPhase TICK_PHASES[TICK_PHASE_COUNT] = {
    {&TICK_ORDER[0], 2}, {&TICK_ORDER[2], 1}, {&TICK_ORDER[3], 1}};

Role tick_partner(Role role) {
    for (const TickPhase *phase = TICK_PHASES; phase < TICK_PHASES + TICK_PHASE_COUNT; phase++) {
        for (size_t index = 0; phase->count > 1 && index < phase->count; index++) {
            if (phase->roles[index] == role) {
                return phase->roles[(index + 1) % phase->count];
            }
        }
    }
    return ROLE_COUNT;
}

uint64_t tick_hashes_ai(const TickHashes *hashes) {
    return hash_combine((uint64_t[]){hashes->state[ROLE_POLICE], hashes->state[ROLE_NPC]}, 2);
}

uint64_t digest_add(uint64_t digest, const TickHashes *hashes) {
    return hash_combine(
        (uint64_t[]){digest, hashes->state[ROLE_SIM], hashes->state[ROLE_PLAYERS], tick_hashes_ai(hashes)},
        4);
}
