// Finding a row when the caller has a good idea where it is.
#pragma once

#include "common/base/table.h"

// As table_find, where `ids` is the table's first column. Any guess is safe.
static inline uint32_t table_find_guessing(const Table *table, const uint32_t *ids, uint32_t id,
                                           uint32_t guess) {
    return guess < table->count && ids[guess] == id ? guess : table_find(table, id);
}

// For ids that are asked for in rising order, and are mostly in rows close together. It moves `next` on.
static inline uint32_t table_find_next(const Table *table, const uint32_t *ids, uint32_t id, uint32_t *next) {
    enum { MOST_SKIPPED = 8 };
    uint32_t guess = *next - 1;
    for (int skipped = 0; skipped < MOST_SKIPPED && guess < table->count && ids[guess] < id; skipped++) {
        guess++;
    }
    uint32_t row = table_find_guessing(table, ids, id, guess);
    *next = row == NO_ROW ? *next : row + 1;
    return row;
}
