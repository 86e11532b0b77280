// Expectations on a run's metrics, such as "arrests >= 1".
#pragma once

#include "orchestrator/analysis/metrics.h"

typedef struct {
    Metric metric;
    bool if_below, if_equal, if_above;
    double bound;
} Expectation;

// A text that is not METRIC COMPARISON NUMBER is EXIT_USAGE.
bool expectation_parse(const MetricNames *own, const char *text, Expectation *expectation, Error *error);
// The same for each. `places` say where they were written.
bool expectations_check(const MetricNames *own, const char *const *texts, const char *const *places,
                        size_t count, Error *error);
// A metric with no value meets none.
bool expectation_holds(const Expectation *expectation, const Tally *tally);
// EXIT_UNMET, with a line for each that fails, unless all hold.
bool expectations_judge(const char *const *texts, size_t count, const Tally *tally, Error *error);
