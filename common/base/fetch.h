// Asks for memory before it is needed. None of it changes a result.
#pragma once

#include "common/base/table.h"

enum { CACHE_LINE = 64 };

// GCC drops the call of a function that only prefetches, unless it is inlined.
#define FETCHER static inline __attribute__((always_inline))

// Beyond its start, the processor finds a long run by itself.
FETCHER void fetch_bytes(const void *start, size_t size) {
    const size_t most = 8192;
    for (size_t offset = 0; offset < size && offset < most; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)start + offset);
    }
}

// For a table that owns its memory, or is a view of a block.
FETCHER void fetch_table(const Table *table) {
    if (table->count) {
        fetch_bytes(table_column(table, 0),
                    table_block_size(table->schema, table->capacity ? table->capacity : table->count));
    }
}
