// Thresholds such as "p99<33ms", by which a level passes or fails.
#pragma once

#include "common/base/error.h"

#include <jansson.h>

typedef struct {
    const char *text;
    const char *group, *field; // where the figure is in a level's result; `group` may be NULL
    bool is_ceiling, takes_equal;
    double bound; // in the figure's own unit
} Threshold;

// It borrows the text.
bool threshold_read(const char *text, Threshold *threshold, Error *error);
// NAN if the level does not have the figure. The threshold then does not hold.
double threshold_figure(const Threshold *threshold, const json_t *level);
bool threshold_holds(const Threshold *threshold, const json_t *level);
