// Each bound adds one run that went as badly as it can, and reads a beta distribution with the mean and
// variance that then result. For runs of one chase each, that is exactly Clopper and Pearson's interval.
#include "orchestrator/analysis/interval.h"

#include "common/memory.h"
#include "orchestrator/analysis/metrics.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

enum {
    FIRST_LOOK = 20, // seeds, at least
    HALVINGS = 40,
    TELLING_RUNS = 10, // that are not zero, before the largest says how large a run can be
};
#define LAST_LOOKS_SHARE 0.6
#define HEADROOM 2.0       // a run not yet seen may be this many times the largest
#define MOST_TRIALS 1e5    // GSL's beta function needs too many terms beyond
#define QUANTILE_NOISE 2.0 // a quantile's variance over a mean's, roughly

static uint32_t halved(uint32_t seeds, uint32_t times) {
    return (seeds + (1U << times) - 1) >> times;
}

Look look_at(uint32_t number, uint32_t most_seeds, double risk) {
    uint32_t early = 0;
    while (halved(most_seeds, early + 1) >= FIRST_LOOK) {
        early++;
    }
    if (number >= early) {
        return (Look){most_seeds, early ? risk * LAST_LOOKS_SHARE : risk, true};
    }
    return (Look){halved(most_seeds, early - number), risk * (1 - LAST_LOOKS_SHARE) / early, false};
}

// By bisection, since GSL's own inverse aborts where it does not converge. It is never zero.
static double beta_lower_bound(double mean, double variance, double risk) {
    double trials = fmin(MOST_TRIALS, mean * (1 - mean) / variance - 1), low = 0, high = 1;
    for (int step = 0; step < HALVINGS; step++) {
        double middle = (low + high) / 2;
        *(gsl_cdf_beta_P(middle, mean * trials, (1 - mean) * trials) < risk ? &low : &high) = middle;
    }
    return high;
}

typedef struct {
    const Sample *samples;
    size_t count;
    double over, under, heaviest; // two sums, and the largest `under`
    double runs, nonzero;
    double least, most; // of a run's own ratio
} Totals;

static Totals add_up(const Sample *samples, size_t count) {
    Totals totals = {samples, count, .least = INFINITY, .most = -INFINITY};
    for (const Sample *sample = samples; sample < samples + count; sample++) {
        totals.over += sample->over;
        totals.under += sample->under;
        if (sample->under > 0) {
            totals.heaviest = fmax(totals.heaviest, sample->under);
            totals.least = fmin(totals.least, sample->over / sample->under);
            totals.most = fmax(totals.most, sample->over / sample->under);
            totals.runs++;
            totals.nonzero += sample->over != 0;
        }
    }
    return totals;
}

static double squares_about(const Totals *totals, double ratio) {
    double squares = 0;
    for (const Sample *sample = totals->samples; sample < totals->samples + totals->count; sample++) {
        double residual = sample->over - ratio * sample->under;
        squares += residual * residual;
    }
    return squares;
}

// The bound on the side of `near`, for runs whose ratios lie between that and `far`.
static double bound_towards(const Totals *totals, double near, double far, double risk) {
    if (totals->least == near && totals->most == near) {
        return near;
    }
    double weight = totals->under + totals->heaviest, range = far - near;
    double mean = (totals->over + near * totals->heaviest) / weight, added = (near - mean) * totals->heaviest;
    double variance = (squares_about(totals, mean) + added * added) / (weight * weight) * (totals->runs + 1) /
                      (totals->runs + 2);
    return near + range * beta_lower_bound((mean - near) / range, variance / (range * range), risk);
}

Estimate estimate_ratio(const Sample *samples, size_t count, bool is_share, Look look) {
    Totals totals = add_up(samples, count);
    if (totals.runs == 0 || isnan(totals.over + totals.under)) {
        return (Estimate){NAN, NAN, NAN, .variance = NAN};
    }
    bool is_constant = totals.least == totals.most;
    double value = is_constant ? totals.least : totals.over / totals.under;
    double bottom = fmin(0, HEADROOM * totals.least),
           top = is_share || totals.most <= 0 ? 1 : HEADROOM * totals.most;
    bool knows_top = is_share || look.is_last || totals.nonzero >= TELLING_RUNS;
    double mean_under = totals.under / totals.runs;
    return (Estimate){value,
                      bound_towards(&totals, bottom, top, look.risk),
                      knows_top ? bound_towards(&totals, top, bottom, look.risk) : INFINITY,
                      totals.runs,
                      squares_about(&totals, value) / (mean_under * mean_under * fmax(1, totals.runs - 1)),
                      is_constant};
}

static int by_value(const void *one, const void *other) {
    double first = ((const RunValue *)one)->value, second = ((const RunValue *)other)->value;
    return (first > second) - (first < second);
}

typedef struct {
    const RunValue *values;
    size_t count;
    Sample *samples; // room for one a run
    Look look;
} Ranking;

static Estimate share_of_lowest(const Ranking *ranking, size_t lowest) {
    for (uint32_t run = 0; run < ranking->look.seeds; run++) {
        ranking->samples[run] = (Sample){0};
    }
    for (size_t index = 0; index < ranking->count; index++) {
        ranking->samples[ranking->values[index].run].over += index < lowest;
        ranking->samples[ranking->values[index].run].under++;
    }
    return estimate_ratio(ranking->samples, ranking->look.seeds, true, ranking->look);
}

// The least value at which the share up to it surely reaches `share`, or else may.
static double first_to_reach(const Ranking *ranking, double share, bool surely) {
    size_t low = 0, high = ranking->count + 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        Estimate reached = share_of_lowest(ranking, middle);
        if ((surely ? reached.low : reached.high) >= share) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low == 0 ? 0 : low > ranking->count ? INFINITY : ranking->values[low - 1].value;
}

Estimate estimate_quantile(RunValue *values, size_t count, double share, Look look) {
    if (count == 0) {
        return (Estimate){NAN, NAN, NAN, .variance = NAN};
    }
    qsort(values, count, sizeof *values, by_value);
    Ranking ranking = {values, count, memory_zeroed(look.seeds, sizeof(Sample)), look};
    Estimate estimate = {.value = values[quantile_index(share, count)].value,
                         .low = first_to_reach(&ranking, share, false),
                         .high = first_to_reach(&ranking, share, true),
                         .is_constant = values[0].value == values[count - 1].value};
    for (uint32_t run = 0; run < look.seeds; run++) {
        ranking.samples[run].over = 0;
    }
    for (size_t index = 0; index < count; index++) {
        ranking.samples[values[index].run].over += values[index].value;
    }
    Estimate mean = estimate_ratio(ranking.samples, look.seeds, false, look);
    estimate.runs = mean.runs;
    estimate.variance = QUANTILE_NOISE * mean.variance;
    free(ranking.samples);
    return estimate;
}

// Woodruff's method: a run moves a quantile by how many more of its values lie above it than is usual.
bool quantile_as_samples(RunValue *values, size_t count, double share, Sample *samples, uint32_t runs) {
    const double risk = FALSE_ALARM_RATE / 2;
    Estimate quantile = estimate_quantile(values, count, share, (Look){runs, risk, true});
    double mean = 0, squares = 0;
    for (size_t index = 0; index < count; index++) {
        double side = (values[index].value > quantile.value) - (values[index].value < quantile.value);
        samples[values[index].run].over += side;
        samples[values[index].run].under++;
        mean += side / (double)count;
    }
    for (Sample *sample = samples; sample < samples + runs; sample++) {
        sample->over -= mean * sample->under;
        squares += sample->over * sample->over;
    }
    double error =
        fmax(quantile.high - quantile.value, quantile.value - quantile.low) / gsl_cdf_ugaussian_Qinv(risk);
    double scale = isfinite(error) && squares > 0 ? error * (double)count / sqrt(squares) : 0;
    for (Sample *sample = samples; count > 0 && sample < samples + runs; sample++) {
        sample->over = quantile.value * sample->under + scale * sample->over;
    }
    return isfinite(error);
}
