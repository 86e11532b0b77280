// A level's result: its measurements put together, and judged.
#pragma once

#include "orchestrator/studies/load/level.h"
#include "orchestrator/studies/load/threshold.h"

// `measurements` is an array of one or more sound measurements of one level.
json_t *result_make(const json_t *measurements, const Threshold *thresholds, size_t threshold_count);
bool result_passes(const json_t *result);
// Whether it passes under the whole load that was asked for, and so may be the capacity.
bool result_fits(const json_t *result);

// `capacity`, `capacity_of`, `limited_by`, `limited_at` and `levels`, from an array of results.
json_t *results_conclude(json_t *results, LoadKind varied);
