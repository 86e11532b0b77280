// Command lines, parsed by argp from a table of options that say where their values go.
#pragma once

#include "common/base/error.h"
#include "orchestrator/texts.h"

#include <stddef.h>
#include <stdint.h>

// Exactly one of the pointers for a value is set. Only `flag` and `texts` may be given twice. A list of
// options ends with one that has no name.
typedef struct {
    const char *name;     // without the dashes
    const char *argument; // such as "SECONDS"; NULL for a flag
    const char *help;
    bool *flag;
    const char **text;
    Texts *texts;
    double *number;    // finite, from `minimum` to `maximum`
    uint32_t *integer; // likewise
    double minimum, maximum;
    Texts *short_for; // the option stands for NAME=VALUE in this list, and so replaces an earlier one there
} Option;

typedef struct {
    const char *examples; // lines that --help starts with
    const char *operands; // such as "RUN [RUN]"
    const char *about;
    const Option *const *options; // lists of options; ends with NULL
    const char **operand_values;  // room for `most`; those not given are left alone
    size_t least, most;
} Usage;

// Parses a command's arguments. For --help it prints the help and exits. An unknown option is an error
// that suggests the near miss.
bool arguments_parse(const Usage *usage, int argc, char **argv, Error *error);
