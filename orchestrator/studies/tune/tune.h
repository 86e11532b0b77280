// `dragnet tune`: plays the points that the search proposes, and judges its answer as `gate` would.
#pragma once

#include "orchestrator/studies/gate/answer.h"
#include "orchestrator/studies/gate/gate.h"
#include "orchestrator/studies/tune/varied.h"

enum { LEAST_BUDGET = 256, MOST_BUDGET = 1000000 };

extern const StudyKind TUNE_STUDY;

// The study is open. `budget` is the runs of each case for the search, or 0 to choose. Gives a new answer, or
// NULL on failure, which a run that fails is too.
json_t *tune_run(SuiteGate *gate, const VariedList *varied, uint32_t budget, Error *error);
