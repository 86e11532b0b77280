// Lists of numbers that keep their memory from tick to tick.
#pragma once

#include "common/memory.h"

#include <stdint.h>

// A zeroed list is empty. Free `items`.
typedef struct {
    uint64_t *items;
    size_t count, capacity;
} KeyList;

static inline void key_list_add(KeyList *list, uint64_t key) {
    if (list->count == list->capacity) {
        list->items = memory_reserve(list->items, &list->capacity, list->count + 1, sizeof key);
    }
    list->items[list->count++] = key;
}

// Puts the keys in rising order, each once.
void key_list_sort(KeyList *list);
