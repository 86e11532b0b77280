// Allocation that cannot fail.
#include "common/memory.h"

#include "common/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_exit(void *memory) {
    if (!memory) {
        fputs("dragnet: out of memory\n", stderr);
        _Exit(EXIT_SERVICE);
    }
    return memory;
}

void *memory_zeroed(size_t count, size_t size) {
    return or_exit(calloc(count ? count : 1, size ? size : 1));
}

void *memory_resize(void *old, size_t count, size_t size) {
    return or_exit(reallocarray(old, count ? count : 1, size ? size : 1));
}

char *memory_text(const char *text) {
    return or_exit(strdup(text));
}

char *memory_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_exit(length < 0 ? NULL : text);
}

void *memory_reserve(void *array, size_t *capacity, size_t needed, size_t size) {
    if (array && needed <= *capacity) {
        return array;
    }
    size_t doubled = *capacity < 4 ? 8 : *capacity * 2;
    *capacity = needed > doubled ? needed : doubled;
    return memory_resize(array, *capacity, size);
}
