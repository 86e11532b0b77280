// Intervals that a verdict can rest on, also for rare events and rates near 0 or 1 (docs/suites.md has the
// method), and the looks at which they are taken.
#pragma once

#include "orchestrator/analysis/statistics.h"

#include <stdint.h>

// One look at the seeds so far.
typedef struct {
    uint32_t seeds;
    double risk; // the chance that either one bound is wrong
    bool is_last;
} Look;

// Looks count from 0, and each has twice the seeds of the one before. Their risks add up to `risk`.
Look look_at(uint32_t number, uint32_t most_seeds, double risk);

// What cannot be estimated is NAN, and a bound that is unknown is infinite.
typedef struct {
    double value, low, high;
    double runs;     // that count towards it
    double variance; // about what one of them has
    bool is_constant;
} Estimate;

// Of the sum of all `over` divided by that of all `under`, with a sample for each run.
Estimate estimate_ratio(const Sample *samples, size_t count, bool is_share, Look look);

typedef struct {
    uint32_t run; // less than the look's seeds
    double value;
} RunValue;

// Of the least value that this share of the values do not exceed. They are not negative, and it sorts them.
Estimate estimate_quantile(RunValue *values, size_t count, double share, Look look);
// Fills a zeroed sample for each run, so that their ratio is the quantile, and its usual interval is as wide
// as the longer side of the quantile's own. False if there are too few runs for that to have an end.
bool quantile_as_samples(RunValue *values, size_t count, double share, Sample *samples, uint32_t runs);
