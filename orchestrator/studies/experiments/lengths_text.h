// A histogram of chase lengths, as the rest of a line of a table.
#pragma once

#include <jansson.h>

// The upper end of each bin.
void print_length_bins(const json_t *histogram);
// The chases in each, of any outcome.
void print_length_counts(const json_t *histogram);
