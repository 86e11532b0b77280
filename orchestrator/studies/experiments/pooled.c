// Each condition weighs the same, however many chases it has: a ratio of sums over all of them could rise
// where every condition's falls. They play the same seeds, so the unit stays a seed, and its sample is the
// mean of its residuals.
#include "orchestrator/studies/experiments/pooled.h"

#include "common/memory.h"
#include "orchestrator/studies/chase_lengths.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const Comparison *each;
    uint32_t count;
    Pairs *metrics;
    Sample *samples; // of one seed and metric, by arm; zero where the pair is left out
} Pooling;

// The condition with the least under the line sets the least by which a seed can differ.
static Sample mean_sample(const Pooling *pooling, Metric metric, size_t arm) {
    double mean = 0, least_under = INFINITY;
    for (size_t condition = 0; condition < pooling->count; condition++) {
        const double *sums = &pooling->each[condition].metrics[metric].sum[2 * arm];
        Sample sample = pooling->samples[2 * condition + arm];
        double ratio = sums[0] / sums[1], under = sums[1] / pooling->each->seeds;
        mean += (ratio + (sample.over - ratio * sample.under) / under) / pooling->count;
        least_under = fmin(least_under, under);
    }
    return (Sample){mean * least_under, least_under};
}

static void add_samples(const Pooling *pooling, Metric metric) {
    Pairs *pooled = &pooling->metrics[metric];
    bool differs = false;
    for (const Sample *pair = pooling->samples; pair < pooling->samples + 2 * (size_t)pooling->count;
         pair += 2) {
        differs |= pair[0].over != pair[1].over || pair[0].under != pair[1].under;
    }
    double differing = pooled->differing + differs;
    pairs_add(pooled, mean_sample(pooling, metric, 0), mean_sample(pooling, metric, 1));
    pooled->differing = differing;
}

static bool take_seed(void *context, uint32_t number, const RunResult *arms) {
    (void)number;
    const Pooling *pooling = context;
    for (Metric metric = 0; metric < metric_count(&pooling->each->question->own); metric++) {
        if (metric_quantile(metric) > 0) {
            continue;
        }
        for (uint32_t arm = 0; arm < 2 * pooling->count; arm++) {
            bool counts = arms[arm].code == EXIT_DONE && arms[arm ^ 1].code == EXIT_DONE;
            pooling->samples[arm] = counts ? metric_sample(&arms[arm].tally, metric) : (Sample){0};
        }
        add_samples(pooling, metric);
    }
    return true;
}

static void pool_quantile(const Pooling *pooling, Metric metric) {
    size_t seeds = pooling->each->seeds;
    Sample *all = memory_zeroed(2 * seeds * pooling->count + 1, sizeof(Sample));
    for (size_t condition = 0; condition < pooling->count; condition++) {
        chase_lengths_pairs(pooling->each->results, comparison_span(&pooling->each[condition]),
                            metric_quantile(metric), &all[2 * seeds * condition]);
    }
    for (size_t seed = 0; seed < seeds; seed++) {
        for (size_t arm = 0; arm < 2 * (size_t)pooling->count; arm++) {
            pooling->samples[arm] = all[2 * (seeds * (arm / 2) + seed) + arm % 2];
        }
        add_samples(pooling, metric);
    }
    free(all);
}

void pooled_metrics(const Comparison *each, uint32_t count, Pairs *metrics) {
    Pooling pooling = {each, count, metrics, memory_zeroed(2 * (size_t)count, sizeof(Sample))};
    Span span = {0, each->seeds, 0, 2 * count};
    results_db_visit(each->results, &span, take_seed, &pooling);
    for (Metric metric = 0; metric < metric_count(&each->question->own); metric++) {
        if (metric_quantile(metric) > 0) {
            pool_quantile(&pooling, metric);
        }
        for (size_t arm = 0; arm < 2 * (size_t)count; arm++) {
            double *defined = &metrics[metric].defined[arm % 2];
            *defined = fmin(*defined, each[arm / 2].metrics[metric].defined[arm % 2]);
        }
    }
    free(pooling.samples);
}
