// Reads the lengths of an arm's chases, by seed.
#include "orchestrator/studies/chase_lengths.h"

#include "common/memory.h"
#include "orchestrator/json.h"

#include <stdlib.h>

typedef struct {
    Span span;
    bool *is_left_out; // by seed, from the span's first
    bool is_unpublished;
} CountedSeeds;

static bool note_run(void *context, RunId id, const RunResult *run) {
    CountedSeeds *seeds = context;
    seeds->is_left_out[id.number - seeds->span.first] |= run->code != EXIT_DONE;
    seeds->is_unpublished |= run->code == EXIT_DONE && isnan(run->tally.sums[SUM_CHASES]);
    return true;
}

static CountedSeeds count_seeds(ResultsDb *results, Span span) {
    CountedSeeds seeds = {span, memory_zeroed(span.end - span.first + 1, sizeof(bool)), false};
    results_db_visit_runs(results, span, note_run, &seeds);
    return seeds;
}

typedef struct {
    const CountedSeeds *seeds;
    RunValue *values;
    size_t count, capacity;
} Lengths;

static bool take_chase(void *context, RunId id, const ChaseResult *chase) {
    Lengths *lengths = context;
    uint32_t run = id.number - lengths->seeds->span.first;
    if (!lengths->seeds->is_left_out[run]) {
        MEMORY_APPEND(lengths->values, lengths->count, lengths->capacity, (RunValue){run, chase->seconds});
    }
    return true;
}

static Lengths read_lengths(ResultsDb *results, const CountedSeeds *seeds, uint32_t arm) {
    Lengths lengths = {.seeds = seeds};
    if (!seeds->is_unpublished) {
        results_db_visit_chases(results, (Span){seeds->span.first, seeds->span.end, arm, arm + 1}, take_chase,
                                &lengths);
    }
    return lengths;
}

Estimate chase_lengths_quantile(ResultsDb *results, Span span, double share, double risk) {
    CountedSeeds seeds = count_seeds(results, span);
    Lengths lengths = read_lengths(results, &seeds, span.first_arm);
    Estimate estimate =
        estimate_quantile(lengths.values, lengths.count, share, (Look){span.end - span.first, risk, true});
    free(lengths.values);
    free(seeds.is_left_out);
    return estimate;
}

Pairs chase_lengths_pairs(ResultsDb *results, Span span, double share, Sample *kept) {
    uint32_t runs = span.end - span.first;
    CountedSeeds seeds = count_seeds(results, span);
    Sample *samples[2];
    bool is_bounded = true;
    for (uint32_t arm = 0; arm < 2; arm++) {
        Lengths lengths = read_lengths(results, &seeds, span.first_arm + arm);
        samples[arm] = memory_zeroed(runs + 1, sizeof(Sample));
        is_bounded &= quantile_as_samples(lengths.values, lengths.count, share, samples[arm], runs);
        free(lengths.values);
    }
    Pairs pairs = {0};
    for (uint32_t run = 0; run < runs; run++) {
        if (!seeds.is_left_out[run]) {
            pairs_add(&pairs, samples[0][run], samples[1][run]);
        }
        for (size_t arm = 0; kept && arm < 2; arm++) {
            kept[2 * (size_t)run + arm] = samples[arm][run];
        }
    }
    if (!is_bounded) {
        pairs.defined[0] = pairs.defined[1] = 0;
    }
    free(samples[0]);
    free(samples[1]);
    free(seeds.is_left_out);
    return pairs;
}

static bool note_longest(void *longest, RunId id, const ChaseResult *chase) {
    (void)id;
    *(double *)longest = fmax(*(double *)longest, chase->seconds);
    return true;
}

json_t *chase_lengths_histogram(ResultsDb *results, Span span) {
    const double most_bins = 12, steps[] = {1, 2, 5, 10, 15, 30, 60, 120, 300, 600};
    double longest = 1;
    results_db_visit_chases(results, span, note_longest, &longest);
    double step = steps[0];
    for (size_t next = 1; longest > most_bins * step; next++) {
        step = next < COUNT_OF(steps) ? steps[next] : 2 * step;
    }
    return json_pack("{so so s{}}", "step", number_json(step), "bins", number_json(ceil(longest / step)),
                     "outcomes");
}

typedef struct {
    CountedSeeds seeds;
    json_t *histogram;
} Counting;

static bool count_chase(void *context, RunId id, const ChaseResult *chase) {
    const Counting *counting = context;
    if (counting->seeds.is_left_out[id.number - counting->seeds.span.first]) {
        return true;
    }
    json_t *outcomes = json_object_get(counting->histogram, "outcomes");
    if (!json_object_get(outcomes, chase->outcome)) {
        json_t *zeros = json_array();
        for (size_t bin = 0; bin < (size_t)fmax(1, number_in(counting->histogram, "bins")); bin++) {
            json_array_append_new(zeros, json_integer(0));
        }
        json_object_set_new(outcomes, chase->outcome, zeros);
    }
    size_t bin = (size_t)fmax(0, ceil(chase->seconds / number_in(counting->histogram, "step")) - 1);
    json_t *count = json_array_get(json_object_get(outcomes, chase->outcome), bin);
    json_integer_set(count, json_integer_value(count) + 1);
    return true;
}

void chase_lengths_count(json_t *histogram, ResultsDb *results, Span span, uint32_t arm) {
    Counting counting = {count_seeds(results, span), histogram};
    results_db_visit_chases(results, (Span){span.first, span.end, arm, arm + 1}, count_chase, &counting);
    free(counting.seeds.is_left_out);
}
