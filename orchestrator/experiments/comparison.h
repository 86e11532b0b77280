// The answer to an A/B test, from its seeds in order.
#pragma once

#include "orchestrator/experiments/question.h"

// Start it zeroed, but for the question, and end it with comparison_free.
typedef struct {
    const Question *question;
    Pairs metrics[METRIC_COUNT];
    Tally totals[2];
    uint32_t seeds, identical, flipped;
    json_t *flips; // the first few
    Failures failures;
} Comparison;

// A SeedVisitor. It is false once a test that runs until it is decided has its verdict.
bool comparison_take(void *comparison, uint32_t number, const RunResult *arms);
void comparison_free(Comparison *comparison);

// What `ab --json` prints, of the seeds that the ledger holds, and the same in words.
json_t *comparison_answer(const Question *question, Ledger *ledger);
void comparison_print(const json_t *answer);
