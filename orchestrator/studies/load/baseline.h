// Comparing a level with the same level of an earlier load test, so that noise is not taken for a regression.
#pragma once

#include "orchestrator/studies/load/level.h"

// A level that seems worse is measured until it has this many measurements, and each must be worse.
enum { MEASUREMENTS_TO_CONFIRM = 3 };

typedef struct {
    const char *folder;
    json_t *measurements;
    double tolerance; // a share
} Baseline;

// For each figure: `figure`, the baseline's worst as `before`, the best of `measurements` as `now`, the most
// that is `allowed`, and `regressed`. The array is empty if either lacks the level.
json_t *baseline_compare(const Baseline *baseline, const json_t *measurements, Level level);
// The first figure of such an array that has regressed, or NULL.
const json_t *baseline_regression(const json_t *comparison);
bool baseline_has(const Baseline *baseline, Level level);
// Says on standard error in what the earlier test's conditions were not this answer's.
void baseline_warn_of_differences(const Baseline *baseline, const json_t *answer);
