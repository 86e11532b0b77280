// An experiment's runs as CSV, a row each.
#pragma once

#include "orchestrator/experiments/question.h"

// Writes the runs of each span in turn. The error is EXIT_STORAGE.
bool csv_write(const char *path, const Question *question, Ledger *ledger, const Span *spans, size_t count,
               Error *error);
