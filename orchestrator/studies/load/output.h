// The forms of a load test's answer. `answer` is what --json prints.
#pragma once

#include "common/base/error.h"

#include <jansson.h>
#include <stdio.h>

void load_print_table(const json_t *answer, FILE *out);
// A row for each level.
bool load_write_csv(const json_t *answer, const char *path, Error *error);
