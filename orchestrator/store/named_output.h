// A file that a flag names for a command to write, such as a picture or a profile.
#pragma once

#include "common/base/error.h"

typedef struct {
    const char *flag;
    const char *kind;    // for messages, such as "a picture of a map"
    const char *opening; // what every file of the kind starts with
} NamedOutput;

// Whether `path`, unless it is NULL, may be written. It may replace only an earlier file of its own kind or
// an empty one, since no list of a command's inputs could hold those of a swapped service. Nor may it take
// the name of a stored result. If not, EXIT_USAGE.
bool named_output_check(const NamedOutput *output, const char *path, Error *error);
