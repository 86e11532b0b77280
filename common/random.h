// Keyed random draws: each is a pure function of (seed, purpose, key, count), so none disturbs another.
#pragma once

#include <stdint.h>

// Each part numbers its purposes up from its own base: `enum { DRAW_AIM = DRAWS_SIM, DRAW_PAINT };`.
enum {
    DRAWS_MAP = 0x100,
    DRAWS_SIM = 0x200,
    DRAWS_POLICE = 0x300,
    DRAWS_TRAFFIC = 0x400,
    DRAWS_CHASER = 0x500,
    DRAWS_PLAYERS = 0x600,
    DRAWS_USER = 0x1000,
};

// The finaliser of SplitMix64.
static inline uint64_t random_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

// `key` says whose draw it is, and must not depend on the order of allocation. `count` is a tick or a try.
static inline uint64_t random_bits(uint64_t seed, uint32_t purpose, uint32_t key, uint32_t count) {
    uint64_t stream = random_mix(seed + 0x9E3779B97F4A7C15U * (purpose + 1U));
    return random_mix(stream ^ random_mix(((uint64_t)key << 32 | count) + 0x9E3779B97F4A7C15U));
}

// From 0 up to, but not, 1.
static inline float random_share(uint64_t seed, uint32_t purpose, uint32_t key, uint32_t count) {
    return (float)(random_bits(seed, purpose, key, count) >> 40) / 16777216.0F;
}

// From 0 up to, but not, `bound`.
static inline uint32_t random_below(uint64_t seed, uint32_t purpose, uint32_t key, uint32_t count,
                                    uint32_t bound) {
    return (uint32_t)(((random_bits(seed, purpose, key, count) >> 32) * bound) >> 32);
}
