// A map file's bytes, unpacked as they are read, within the limit on their number.
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

#define MAX_UNPACKED_BYTES ((uint64_t)2 << 30)

typedef enum {
    FORMAT_UNKNOWN,
    FORMAT_MARKUP,
    FORMAT_PBF,
    FORMAT_GZIP,
    FORMAT_BZIP2,
    FORMAT_XZ,
    FORMAT_ZSTD,
    FORMAT_ZIP,
    FORMAT_O5M,
    FORMAT_OVERPASS_JSON,
    FORMAT_GEOJSON
} FileFormat;

enum { FORMAT_PROBE_BYTES = 1024 };

// From a file's first bytes.
FileFormat format_of(const uint8_t *bytes, size_t size);
// Of the file as it lies on the disk. Unknown if it cannot be read, or is no regular file.
FileFormat format_of_file(const char *path);

typedef struct Input Input;

// NULL on failure. It borrows the path.
Input *input_open(const char *path, Error *error);
// Fills the buffer, unless the bytes end first. `size` is at most 2^30.
bool input_read(Input *input, void *buffer, size_t size, size_t *filled, Error *error);
void input_close(Input *input);

// Fails, naming the limit, if a map of this many bytes is past it.
bool input_check_size(uint64_t unpacked, Error *error);
