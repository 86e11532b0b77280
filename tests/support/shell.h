// Runs the built programs as a user would, in a scratch folder of the test's own.
#pragma once

#include <jansson.h>
#include <stdbool.h>

// The texts last until the test ends.
typedef struct {
    int code; // the exit code, or 128 plus the signal
    const char *out, *err;
} Outcome;

// Runs a line of `sh` in the scratch folder. The build folder and its tests/programs are on PATH, and
// $DRAGNET_SOURCE is the project's root.
Outcome shell(const char *format, ...) __attribute__((format(printf, 1, 2)));
// The same, but fails the test unless it exits 0. Gives standard output.
const char *shell_ok(const char *format, ...) __attribute__((format(printf, 1, 2)));
// The same, parsed as one JSON value, which lasts until the test ends.
json_t *shell_json(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The path of a file in the scratch folder, which is removed when the test ends.
const char *scratch_path(const char *name);
// Writes a file there, and gives its path.
const char *scratch_write(const char *name, const char *text);

// The path of a real map, from the folder in DRAGNET_MAPS. Skips the test, saying so, if it is not there.
const char *real_map(const char *name);

bool contains(const char *text, const char *part);
