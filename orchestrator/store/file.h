// Files that are replaced whole or not at all. Every error is EXIT_STORAGE.
#pragma once

#include "common/base/error.h"

#include <jansson.h>
#include <stdio.h>

typedef struct {
    FILE *stream; // writes to it need no checks, since closing finds their errors
    const char *path;
    char *draft;
} NewFile;

// What is written goes to a draft beside `path`. A link, a pipe or a device is written to directly.
bool new_file_open(NewFile *file, const char *path, Error *error);
// Puts the draft in the file's place, or on failure removes it.
bool new_file_close(NewFile *file, Error *error);

bool file_write_text(const char *path, const char *text, Error *error);
// `flags` are those of json_dumpf.
bool file_write_json(const char *path, const json_t *json, size_t flags, Error *error);
// Indented, with the digits of every answer.
bool answer_file_write(const char *path, const json_t *answer, Error *error);
