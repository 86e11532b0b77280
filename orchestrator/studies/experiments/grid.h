// The answer to a sweep: each cell's metrics, and the cell that best meets its targets.
#pragma once

#include "orchestrator/studies/experiments/question.h"

// The value that a cell has on one axis.
json_t *grid_value(const json_t *axes, uint32_t cell, size_t axis);
// The runs that confirm the best cell for the targets, on seeds that the grid did not use. It is empty if
// there is no target, or the grid is not whole, or no cell has a value.
Span grid_confirmation(const Question *question, ResultsDb *results);

// What `sweep --json` prints, of the seeds that the database holds, and the same in words.
json_t *grid_answer(const Question *question, ResultsDb *results);
void grid_print(const json_t *answer);
