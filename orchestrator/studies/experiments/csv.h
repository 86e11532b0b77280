// An experiment's runs as CSV, a row each.
#pragma once

#include "orchestrator/studies/experiments/question.h"

// Call it before a stored question is replaced, to keep the rows that it gave.
void csv_keep_rows(const Question *earlier, ResultsDb *results);

// The error is EXIT_STORAGE, unless the results are damaged.
bool csv_write(const char *path, const Question *question, ResultsDb *results, Error *error);
