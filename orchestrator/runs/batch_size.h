// How many worlds one cluster steps together.
#pragma once

#include "common/model/setup.h"

// A batch spreads the cost of the messages. A wider one gains little, and takes memory.
enum { WIDEST_BATCH = 128 };

// From 1 to WIDEST_BATCH, and no more than `wanted` if that is 1 or more. Large worlds gain nothing from
// company.
static inline uint32_t batch_size(const Setup *setup, uint64_t wanted) {
    const uint64_t most_bodies = 18000;
    uint64_t bodies = 1 + setup->world.cars[0] + setup->world.pedestrians[0] + 10 * setup->players.count;
    uint64_t size = wanted < most_bodies / bodies ? wanted : most_bodies / bodies;
    return size < 1 ? 1 : size < WIDEST_BATCH ? (uint32_t)size : WIDEST_BATCH;
}
