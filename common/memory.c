// Allocation that cannot fail.
#include "common/memory.h"

#include "common/base/guard.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_give_up(void *memory) {
    if (!memory) {
        guard_give_up(GUARD_OUT_OF_MEMORY, "dragnet: out of memory");
    }
    return memory;
}

void *memory_zeroed(size_t count, size_t size) {
    return or_give_up(calloc(count ? count : 1, size ? size : 1));
}

void *memory_resize(void *old, size_t count, size_t size) {
    return or_give_up(reallocarray(old, count ? count : 1, size ? size : 1));
}

char *memory_text(const char *text) {
    return or_give_up(strdup(text));
}

char *memory_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_give_up(length < 0 ? NULL : text);
}

void *memory_reserve(void *array, size_t *capacity, size_t needed, size_t size) {
    if (array && needed <= *capacity) {
        return array;
    }
    size_t doubled = *capacity < 4 ? 8 : *capacity * 2;
    *capacity = needed > doubled ? needed : doubled;
    return memory_resize(array, *capacity, size);
}
