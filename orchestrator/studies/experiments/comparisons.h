// The answer to an A/B test: a comparison under each of its conditions, and over all of them.
#pragma once

#include "orchestrator/studies/experiments/comparison.h"

// A test that names no condition has one.
typedef struct {
    Comparison *each;
    uint32_t count;
    Failures failures;
} Comparisons;

Comparisons comparisons_start(const Question *question, ResultsDb *results);
// A SeedVisitor. It is false once a test that runs until it is decided has a verdict under every condition.
bool comparisons_take(void *comparisons, uint32_t number, const RunResult *arms);
void comparisons_free(Comparisons *comparisons);

// What `ab --json` prints, of the seeds that the database holds, and the same in words.
json_t *comparisons_answer(const Question *question, ResultsDb *results);
void comparisons_print(const json_t *answer);
