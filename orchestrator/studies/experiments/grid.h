// The answer to a sweep: each cell's metrics, and the choice that best meets its targets. A choice is the
// cells that differ only in their conditions.
#pragma once

#include "orchestrator/studies/experiments/question.h"

// The runs that confirm the best choice for the targets, on seeds that the grid did not use: a span for its
// cell under each condition, of which `spans` has room for MOST_ARMS. There are none if there is no target,
// or the grid is not whole, or no choice has a value.
size_t grid_confirmation(const Question *question, ResultsDb *results, Span *spans);

// What `sweep --json` prints, of the seeds that the database holds, and the same in words.
json_t *grid_answer(const Question *question, ResultsDb *results);
void grid_print(const json_t *answer);
