// The answer to an A/B test, from its seeds in order.
#pragma once

#include "orchestrator/studies/experiments/failures.h"

// The primary metric over all pairs, had every failed run gone as far as it could in one direction.
typedef struct {
    Pairs pairs;
    bool has_no_limit;
} Extreme;

// Start it zeroed, but for the question and the results, and end it with comparison_free.
typedef struct {
    const Question *question;
    ResultsDb *results;
    uint32_t quantile_seeds; // that a primary metric which is a quantile was last worked out from
    Pairs metrics[MOST_METRICS];
    Extreme lowest, highest; // for B - A
    double most_under;       // in one run, of the primary metric
    Tally totals[2];
    uint32_t seeds, identical, flipped;
    json_t *flips; // the first few
    Failures failures;
} Comparison;

// A SeedVisitor. It is false once a test that runs until it is decided has its verdict.
bool comparison_take(void *comparison, uint32_t number, const RunResult *arms);
void comparison_free(Comparison *comparison);

// What `ab --json` prints, of the seeds that the database holds, and the same in words.
json_t *comparison_answer(const Question *question, ResultsDb *results);
void comparison_print(const json_t *answer);
