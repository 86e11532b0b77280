// Allocation that ends the process, with a message, when memory runs out. Release with free().
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *memory_text(const char *text) __attribute__((returns_nonnull));
char *memory_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

// Returns `array` with room for `needed` elements, doubling `capacity` as required. New room is not cleared.
void *memory_reserve(void *array, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));
// Adds a value to the end of such an array. The first three are evaluated more than once.
#define MEMORY_APPEND(array, count, capacity, ...)                                            \
    ((array) = memory_reserve(array, &(capacity), (count) + 1, sizeof(__typeof__(*(array)))), \
     (array)[count] = (__VA_ARGS__), (void)(count)++)
