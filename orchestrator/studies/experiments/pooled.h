// The mean of the conditions' metrics, as pairs that compare like those of one condition.
#pragma once

#include "orchestrator/studies/experiments/comparison.h"

// Fills in each metric, from finished comparisons of the same seeds.
void pooled_metrics(const Comparison *each, uint32_t count, Pairs *metrics);
