// Ratios of sums by the delta method. Each formula treats A and B alike to the bit, so that swapping the
// arms negates a result exactly.
#include "orchestrator/analysis/statistics.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

#define POWER 0.8
// With no differing pair among n, 3.7 in n may still differ (the exact binomial bound). This much added to
// the sum of squares gives that width, and it fades as pairs that differ come in.
#define UNSEEN_PAIRS 3.55
#define ENOUGH_EVIDENCE 20.0
// The always-valid interval is asymptotic, so it opens late; and it is narrowest near this many pairs.
#define FIRST_LOOK 20.0
#define TIGHTEST_AT 200.0
#define MOST_PAIRS_NEEDED 1e9

enum { ARM_A, ARM_B };

Sample metric_sample(const Tally *tally, Metric metric) {
    MetricSpec spec = metric_spec(&tally->own, metric);
    return (Sample){tally->sums[spec.over], tally->sums[spec.under]};
}

IntervalMethod metric_method(Metric metric, bool is_sequential) {
    return (IntervalMethod){metric < METRIC_COUNT && strcmp(METRIC_SPECS[metric].unit, "share") == 0,
                            is_sequential};
}

void pairs_add(Pairs *pairs, Sample a, Sample b) {
    double values[4] = {a.over, a.under, b.over, b.under}, steps[4];
    pairs->count++;
    for (int index = 0; index < 4; index++) {
        steps[index] = values[index] - pairs->mean[index];
        pairs->mean[index] += steps[index] / pairs->count;
        pairs->sum[index] += values[index];
    }
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            pairs->comoment[row][column] += (steps[row] * steps[column]) * (1 - 1 / pairs->count);
        }
    }
    pairs->differing += a.over != b.over || a.under != b.under;
    pairs->defined[ARM_A] += a.under > 0;
    pairs->defined[ARM_B] += b.under > 0;
}

static double ratio(const Pairs *pairs, int arm) {
    return pairs->sum[2 * arm + 1] > 0 ? pairs->sum[2 * arm] / pairs->sum[2 * arm + 1] : NAN;
}

// What one more of the thing counted, in one run, adds to that run's residual.
static double step_of(const Pairs *pairs, int arm) {
    return pairs->count / pairs->sum[2 * arm + 1];
}

// The sum over seeds of the product of two arms' residuals, (over - ratio * under) / mean under.
static double residual_products(const Pairs *pairs, int one, int other) {
    const double(*moment)[4] = pairs->comoment;
    double first = ratio(pairs, one), second = ratio(pairs, other);
    int row = 2 * one, column = 2 * other;
    return (step_of(pairs, one) * step_of(pairs, other)) *
           (moment[row][column] + (first * second) * moment[row + 1][column + 1] -
            (second * moment[row][column + 1] + first * moment[row + 1][column]));
}

// All that an interval's width depends on.
typedef struct {
    double count, defined, differing;
    double squares; // of the residuals
    double step;    // the least by which a pair can differ
    double typical; // the variance of one run
} Spread;

static Spread spread_of_difference(const Pairs *pairs) {
    double apart = residual_products(pairs, ARM_A, ARM_A) + residual_products(pairs, ARM_B, ARM_B);
    return (Spread){.count = pairs->count,
                    .defined = fmin(pairs->defined[ARM_A], pairs->defined[ARM_B]),
                    .differing = pairs->differing,
                    .squares = fmax(0, apart - 2 * residual_products(pairs, ARM_A, ARM_B)),
                    .step = fmax(step_of(pairs, ARM_A), step_of(pairs, ARM_B)),
                    .typical = apart / (2 * pairs->count)};
}

static double standard_error(const Spread *spread) {
    double least = spread->step * spread->step;
    double evidence = fmin(spread->differing, spread->squares / least);
    double unseen = UNSEEN_PAIRS * fmax(0, 1 - evidence / ENOUGH_EVIDENCE) * fmax(least, spread->typical);
    return sqrt((spread->squares + unseen) * spread->defined / (spread->defined - 1)) / spread->count;
}

static bool has_interval(const Spread *spread, IntervalMethod method) {
    return spread->defined >= (method.is_sequential ? FIRST_LOOK : 2);
}

// The normal mixture of Robbins, as tuned by Waudby-Smith and others (2024).
static double mixture_variance(double count) {
    double weight = -2 * log(FALSE_ALARM_RATE);
    return 1 + count * (weight + log(weight + 1)) / TIGHTEST_AT;
}

static double critical_value(const Spread *spread, IntervalMethod method) {
    double variance = mixture_variance(spread->defined);
    return method.is_sequential ? sqrt(2 * variance / (variance - 1) * log(sqrt(variance) / FALSE_ALARM_RATE))
                                : gsl_cdf_tdist_Pinv(1 - FALSE_ALARM_RATE / 2, spread->defined - 1);
}

static double p_value(const Spread *spread, IntervalMethod method, double score) {
    double variance = mixture_variance(spread->defined);
    return method.is_sequential
               ? fmin(1, sqrt(variance) * exp(-score * score * (variance - 1) / (2 * variance)))
               : 2 * gsl_cdf_tdist_Q(fabs(score), spread->defined - 1);
}

Effect pairs_effect(const Pairs *pairs, IntervalMethod method) {
    Effect result = {.a = ratio(pairs, ARM_A),
                     .b = ratio(pairs, ARM_B),
                     .low = NAN,
                     .high = NAN,
                     .p = NAN,
                     .pairing_gain = NAN};
    result.diff = result.b - result.a;
    if (isnan(result.diff)) {
        return result;
    }
    Spread spread = spread_of_difference(pairs);
    double half = INFINITY, bound = method.is_share ? 1 : INFINITY;
    if (has_interval(&spread, method)) {
        half = critical_value(&spread, method) * standard_error(&spread);
        result.p = p_value(&spread, method, result.diff / standard_error(&spread));
        result.pairing_gain = spread.squares > 0 ? 2 * spread.count * spread.typical / spread.squares : NAN;
    }
    result.low = fmax(-bound, result.diff - half);
    result.high = fmin(bound, result.diff + half);
    return result;
}

const char *verdict_name(Verdict verdict) {
    return (const char *const[]){"undecided", "higher", "lower", "equivalent"}[verdict];
}

Verdict verdict_of(const Effect *effect, double margin) {
    if (effect->low > -margin && effect->high < margin) {
        return VERDICT_EQUIVALENT;
    }
    return effect->low > 0 ? VERDICT_HIGHER : effect->high < 0 ? VERDICT_LOWER : VERDICT_UNDECIDED;
}

double pairs_needed(const Pairs *pairs, IntervalMethod method, double margin) {
    const double growth = 1.02;
    double size = fabs(ratio(pairs, ARM_B) - ratio(pairs, ARM_A)), room = fmax(size, margin - size);
    Spread spread = spread_of_difference(pairs);
    while (room > 0 && spread.count < MOST_PAIRS_NEEDED) {
        spread.count *= growth;
        spread.defined *= growth;
        spread.differing *= growth;
        spread.squares *= growth;
        if (has_interval(&spread, method) &&
            (critical_value(&spread, method) + gsl_cdf_ugaussian_Pinv(POWER)) * standard_error(&spread) <
                room) {
            return ceil(spread.count);
        }
    }
    return NAN;
}

ArmEstimate wilson_level(double share, double trials) {
    double score = gsl_cdf_ugaussian_Pinv(1 - FALSE_ALARM_RATE / 2);
    double pull = score * score / trials, middle = (share + pull / 2) / (1 + pull);
    double half = sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
    return (ArmEstimate){share, share > 0 ? fmax(0, middle - half) : 0,
                         share < 1 ? fmin(1, middle + half) : 1};
}

// For as many independent trials as would give the variance that was seen.
static ArmEstimate share_level(double share, const Spread *spread) {
    double variance = spread->squares / (spread->count * spread->count);
    double trials = variance > 1e-12 ? share * (1 - share) / variance : spread->defined;
    return wilson_level(share, fmax(spread->defined, fmin(trials, spread->count / spread->step)));
}

ArmEstimate pairs_level(const Pairs *pairs, IntervalMethod method) {
    double value = ratio(pairs, ARM_A);
    if (isnan(value)) {
        return (ArmEstimate){NAN, NAN, NAN};
    }
    Spread spread = {.count = pairs->count,
                     .defined = pairs->defined[ARM_A],
                     .differing = pairs->count,
                     .squares = fmax(0, residual_products(pairs, ARM_A, ARM_A)),
                     .step = step_of(pairs, ARM_A)};
    if (method.is_share) {
        return share_level(value, &spread);
    }
    double half =
        has_interval(&spread, method) ? critical_value(&spread, method) * standard_error(&spread) : INFINITY;
    return (ArmEstimate){value, fmax(0, value - half), value + half};
}

double level_chance(ArmEstimate level, double low, double high) {
    // One side may have been cut short at a bound.
    double error = fmax(level.high - level.value, level.value - level.low) /
                   gsl_cdf_ugaussian_Pinv(1 - FALSE_ALARM_RATE / 2);
    return isfinite(error)
               ? gsl_cdf_gaussian_P(high - level.value, error) - gsl_cdf_gaussian_P(low - level.value, error)
               : 0;
}

void holm_adjust(const double *p, double *adjusted, size_t count) {
    for (size_t index = 0; index < count; index++) {
        adjusted[index] = p[index];
        for (size_t smaller = 0; smaller < count; smaller++) {
            double left = 0;
            for (size_t other = 0; other < count; other++) {
                left += p[other] >= p[smaller];
            }
            if (p[smaller] <= p[index]) {
                adjusted[index] = fmax(adjusted[index], fmin(1, left * p[smaller]));
            }
        }
    }
}
