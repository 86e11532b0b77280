// Compares A with B under one condition, from its seeds in order.
#pragma once

#include "orchestrator/studies/experiments/failures.h"

// The primary metric over all pairs, had every failed run gone as far as it could in one direction.
typedef struct {
    Pairs pairs;
    bool has_no_limit;
} Extreme;

// Start it zeroed, but for the first three fields, and end it with comparison_free.
typedef struct {
    const Question *question;
    ResultsDb *results;
    uint32_t first_arm;      // A's
    uint32_t quantile_seeds; // that a primary metric which is a quantile was last worked out from
    Pairs metrics[MOST_METRICS];
    Extreme lowest, highest; // for B - A
    double most_under;       // in one run, of the primary metric
    Tally totals[2];
    uint32_t seeds, pairs, identical, flipped;
    json_t *flips; // the first few
    Failures failures;
} Comparison;

enum { FLIPS_LISTED = 200 };

// Takes a seed's runs of A and B.
void comparison_take(Comparison *comparison, uint32_t number, const RunResult *arms);
// Of the pairs so far, whatever the failed ones might have given.
Verdict comparison_verdict(const Comparison *comparison);
// Call it after the last seed, before the two below.
void comparison_finish(Comparison *comparison);
bool comparison_could_be_overturned(const Comparison *comparison);
// The figures and the verdict, or `undecided` if that is withheld.
json_t *comparison_json(const Comparison *comparison, bool withheld);
void comparison_free(Comparison *comparison);

// The runs that it has taken.
static inline Span comparison_span(const Comparison *comparison) {
    return (Span){0, comparison->seeds, comparison->first_arm, comparison->first_arm + 2};
}
