// Paths as values, which need no freeing, and the small things that are asked of one.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

// One that is cut short is still too long for the system, and so never names another file.
typedef struct {
    char text[PATH_MAX + 1];
} FilePath;

FilePath path_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
FilePath path_in(const char *folder, const char *name);
bool path_exists(FilePath path);
// Reads as much of a file's start as fits, with a NUL after it. False, with no text, if nothing can be read.
bool path_read_start(FilePath path, char *text, size_t size);
// Removes a folder with all that is in it, and follows no link.
void path_remove_all(FilePath folder);
