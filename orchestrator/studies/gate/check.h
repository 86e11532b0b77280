// One expectation of a case: what it measures over seeds, and its verdict.
#pragma once

#include "orchestrator/analysis/expectation.h"
#include "orchestrator/analysis/interval.h"
#include "orchestrator/analysis/story.h"
#include "orchestrator/studies/batches/design.h"
#include "orchestrator/studies/batches/results_db.h"

typedef enum { CHECK_UNDECIDED, CHECK_PASS, CHECK_FAIL } CheckVerdict;

typedef struct {
    const char *text;
    Expectation wanted; // of the estimate
    // A scenario's own expectation holds for each run. Its estimate is of the share of runs that break it.
    bool is_for_each_run;
    Expectation of_each_run;
    const char *metric;
    Words meaning;
    bool is_share;
    double quantile; // of the chases' lengths; 0 for a ratio of sums
    // As it was last judged.
    Estimate estimate;
    CheckVerdict verdict;
    bool is_unpublished; // the services do not give what it needs, so no seed will help
} SuiteCheck;

// The one place where a suite's metrics are looked up. It borrows the text.
bool check_read(SuiteCheck *check, const Design *design, const char *text, bool is_for_each_run,
                Error *error);
// From the runs of one arm, of which none may have failed. The span has the look's seeds.
void check_judge(SuiteCheck *check, ResultsDb *results, Span span, Look look);

CheckVerdict check_verdict(const Expectation *wanted, const Estimate *estimate, Look look);
const char *check_verdict_name(CheckVerdict verdict);
