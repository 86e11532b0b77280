// Estimates of a metric over seeds, and of its difference between two arms (docs/experiments.md has the
// method).
#pragma once

#include "orchestrator/analysis/metrics.h"
#include <stdbool.h>
#include <stddef.h>

#define FALSE_ALARM_RATE 0.05

// What one run adds to a metric, which is the sum of all `over` divided by the sum of all `under`.
typedef struct {
    double over, under;
} Sample;

Sample metric_sample(const Tally *tally, Metric metric);

// Running moments of pairs of samples, in the order A's over, A's under, B's over, B's under. Start it
// zeroed.
typedef struct {
    double count;
    double sum[4], mean[4], comoment[4][4];
    double differing;  // pairs whose samples are not the same
    double defined[2]; // runs of each arm with something under the line
} Pairs;

void pairs_add(Pairs *pairs, Sample a, Sample b);

typedef struct {
    bool is_share;      // the metric lies from 0 to 1
    bool is_sequential; // the interval must hold however often it is looked at
} IntervalMethod;

IntervalMethod metric_method(Metric metric, bool is_sequential);

// B minus A, with its 95% interval. What cannot be estimated is NAN, and a bound that is unknown is infinite.
typedef struct {
    double a, b, diff, low, high;
    double p;            // two-sided, against no difference
    double pairing_gain; // how many times more seeds unpaired arms would need
} Effect;

Effect pairs_effect(const Pairs *pairs, IntervalMethod method);

typedef enum { VERDICT_UNDECIDED, VERDICT_HIGHER, VERDICT_LOWER, VERDICT_EQUIVALENT, VERDICT_COUNT } Verdict;

const char *verdict_name(Verdict verdict);
// With a `margin` of 0, nothing is equivalent.
Verdict verdict_of(const Effect *effect, double margin);
// The number of pairs that would give a verdict four times in five, were the difference as estimated; NAN if
// no number would.
double pairs_needed(const Pairs *pairs, IntervalMethod method, double margin);

// One arm's value with its 95% interval, from A's samples.
typedef struct {
    double value, low, high;
} ArmEstimate;

ArmEstimate pairs_level(const Pairs *pairs, IntervalMethod method);
// Wilson's interval for a share of independent trials.
ArmEstimate wilson_level(double share, double trials);
// The chance that the true value lies in a range.
double level_chance(ArmEstimate level, double low, double high);

// Holm's correction of p-values for their number. NANs are left out.
void holm_adjust(const double *p, double *adjusted, size_t count);
