// Key files for CURVE: a key is 40 characters of Z85 at the start of a line, and `#` lines are comments.
#pragma once

#include "common/base/error.h"

#include <stddef.h>

typedef struct {
    char text[41];
} Key;

// Reads all the keys of a file, at least one, into an array that the caller frees. NULL on failure.
Key *keys_read(const char *path, size_t *count, Error *error);
// Reads a secret key's file, and works out its public key.
bool keys_read_pair(const char *path, Key *secret, Key *public, Error *error);
