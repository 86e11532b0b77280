// What the fitted surfaces say: which checks cannot be met together, and which settings matter to which.
// The checks must hold their last verdicts.
#pragma once

#include "orchestrator/studies/tune/search.h"

// A new list. Each has `checks`, a least set that no settings in the ranges meet, with `case` (its number)
// and `expect` for each; and for a set of one, the `nearest` value that they reach.
json_t *findings_conflicts(const TuneSearch *search);
// A new list, with one for each metric of a case: `case`, `metric`, `bounds`, and by setting, whether it
// `matters` and the metric's `values` along its range, the others staying at the centre.
json_t *findings_effects(const TuneSearch *search);
