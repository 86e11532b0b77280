// A list of borrowed texts, such as the values of a repeatable option.
#pragma once

#include <stddef.h>

// Its owner frees `items`.
typedef struct {
    const char **items;
    size_t count, capacity;
} Texts;
