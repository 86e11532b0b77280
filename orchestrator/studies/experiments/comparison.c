// Adds up pairs of runs, and gives the verdict.
#include "orchestrator/studies/experiments/comparison.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/chase_lengths.h"

#include <math.h>
#include <string.h>

static const struct {
    Sum sum;
    ChaseOutcome outcome;
} ENDINGS[] = {{SUM_ARRESTED_CHASES, CHASE_ARREST},
               {SUM_ESCAPES, CHASE_ESCAPE},
               {SUM_RESPRAYS, CHASE_RESPRAY},
               {SUM_DEATHS, CHASE_DEATH},
               {SUM_UNFINISHED, CHASE_UNFINISHED}};

// How many chases ended in each way that any did.
static json_t *endings_json(const Tally *tally) {
    json_t *endings = json_object();
    for (size_t index = 0; index < COUNT_OF(ENDINGS); index++) {
        if (tally->sums[ENDINGS[index].sum] > 0) {
            json_object_set_new(endings, chase_outcome_name(ENDINGS[index].outcome),
                                number_json(tally->sums[ENDINGS[index].sum]));
        }
    }
    return endings;
}

static void note_flip(Comparison *comparison, uint32_t number, const Tally *a, const Tally *b) {
    bool flipped = false;
    for (size_t index = 0; index < COUNT_OF(ENDINGS); index++) {
        flipped = flipped || fabs(a->sums[ENDINGS[index].sum] - b->sums[ENDINGS[index].sum]) > 0;
    }
    if (flipped && ++comparison->flipped <= FLIPS_LISTED) {
        comparison->flips = comparison->flips ? comparison->flips : json_array();
        json_array_append_new(comparison->flips,
                              json_pack("{sI so so}", "seed", question_seed(comparison->question, number),
                                        "a", endings_json(a), "b", endings_json(b)));
    }
}

static Effect effect_on(const Comparison *comparison, Metric metric) {
    return pairs_effect(&comparison->metrics[metric],
                        metric_method(metric, comparison->question->until_decided));
}

Verdict comparison_verdict(const Comparison *comparison) {
    Effect effect = effect_on(comparison, comparison->question->metric);
    return verdict_of(&effect, comparison->question->margin);
}

// `high_arm` is the arm whose failed runs count as high; the other's count as zero.
static void add_extreme(const Comparison *comparison, Extreme *extreme, const RunResult *arms, int high_arm) {
    Metric metric = comparison->question->metric;
    double under = fmax(1, comparison->most_under);
    Sample samples[2];
    for (int arm = 0; arm < 2; arm++) {
        bool failed = arms[arm].code != EXIT_DONE;
        samples[arm] =
            failed ? (Sample){arm == high_arm ? under : 0, under} : metric_sample(&arms[arm].tally, metric);
        extreme->has_no_limit |= failed && arm == high_arm && !metric_method(metric, false).is_share;
    }
    pairs_add(&extreme->pairs, samples[0], samples[1]);
}

static void add_extremes(Comparison *comparison, const RunResult *arms) {
    for (int arm = 0; arm < 2; arm++) {
        comparison->most_under =
            fmax(comparison->most_under, metric_sample(&arms[arm].tally, comparison->question->metric).under);
    }
    add_extreme(comparison, &comparison->lowest, arms, 0);
    add_extreme(comparison, &comparison->highest, arms, 1);
}

static Verdict extreme_verdict(const Question *question, const Extreme *extreme, Verdict without_limit) {
    Effect effect = pairs_effect(&extreme->pairs, metric_method(question->metric, question->until_decided));
    return extreme->has_no_limit ? without_limit : verdict_of(&effect, question->margin);
}

bool comparison_could_be_overturned(const Comparison *comparison) {
    Verdict given = comparison_verdict(comparison);
    if (metric_quantile(comparison->question->metric) > 0) {
        return given != VERDICT_UNDECIDED && comparison->failures.failed.seeds > 0;
    }
    return given != VERDICT_UNDECIDED &&
           (extreme_verdict(comparison->question, &comparison->lowest, VERDICT_LOWER) != given ||
            extreme_verdict(comparison->question, &comparison->highest, VERDICT_HIGHER) != given);
}

static void work_out_quantile(Comparison *comparison, Metric metric) {
    if (metric_quantile(metric) > 0) {
        comparison->metrics[metric] = chase_lengths_pairs(comparison->results, comparison_span(comparison),
                                                          metric_quantile(metric), NULL);
    }
}

// It takes all the chases so far, so it is done only as often as the seeds grow by a part.
static void follow_primary_quantile(Comparison *comparison) {
    const double growth = 1.2;
    if (comparison->seeds >= growth * comparison->quantile_seeds ||
        comparison->seeds == comparison->question->seeds) {
        comparison->quantile_seeds = comparison->seeds;
        work_out_quantile(comparison, comparison->question->metric);
    }
}

void comparison_take(Comparison *comparison, uint32_t number, const RunResult *arms) {
    comparison->seeds++;
    add_extremes(comparison, arms);
    if (failures_note(&comparison->failures, comparison->question, number, arms, comparison->first_arm, 2)) {
        return;
    }
    comparison->pairs++;
    for (Metric metric = 0; metric < metric_count(&comparison->question->own); metric++) {
        if (metric_quantile(metric) == 0) {
            pairs_add(&comparison->metrics[metric], metric_sample(&arms[0].tally, metric),
                      metric_sample(&arms[1].tally, metric));
        }
    }
    follow_primary_quantile(comparison);
    tally_add(&comparison->totals[0], &arms[0].tally);
    tally_add(&comparison->totals[1], &arms[1].tally);
    comparison->identical += strcmp(arms[0].outputs, arms[1].outputs) == 0;
    note_flip(comparison, number, &arms[0].tally, &arms[1].tally);
}

void comparison_finish(Comparison *comparison) {
    for (Metric metric = 0; metric < metric_count(&comparison->question->own); metric++) {
        work_out_quantile(comparison, metric);
    }
}

void comparison_free(Comparison *comparison) {
    json_decref(comparison->flips);
    failures_free(&comparison->failures);
}

static json_t *metrics_json(const Comparison *comparison) {
    Metric primary = comparison->question->metric;
    double p[MOST_METRICS], adjusted[MOST_METRICS];
    for (Metric metric = 0; metric < metric_count(&comparison->question->own); metric++) {
        p[metric] = metric == primary ? NAN : effect_on(comparison, metric).p;
    }
    holm_adjust(p, adjusted, metric_count(&comparison->question->own));
    json_t *metrics = json_object();
    for (Metric metric = 0; metric < metric_count(&comparison->question->own); metric++) {
        Effect effect = effect_on(comparison, metric);
        double corrected = metric == primary ? effect.p : adjusted[metric];
        json_object_set_new(metrics, metric_spec(&comparison->question->own, metric).name,
                            json_pack("{so so so so so so so sb ss}", "a", number_json(effect.a), "b",
                                      number_json(effect.b), "diff", number_json(effect.diff), "low",
                                      number_json(effect.low), "high", number_json(effect.high), "p",
                                      number_json(effect.p), "p_corrected", number_json(corrected), "differs",
                                      corrected < FALSE_ALARM_RATE, "unit",
                                      metric_spec(&comparison->question->own, metric).unit));
    }
    return metrics;
}

static json_t *unfinished_json(const Tally *totals) {
    return json_pack("{so so}", "a", number_json(totals[0].sums[SUM_UNFINISHED] / totals[0].sums[SUM_CHASES]),
                     "b", number_json(totals[1].sums[SUM_UNFINISHED] / totals[1].sums[SUM_CHASES]));
}

static json_t *more_seeds_json(const Comparison *comparison) {
    const Question *question = comparison->question;
    const Pairs *pairs = &comparison->metrics[question->metric];
    double needed =
        pairs_needed(pairs, metric_method(question->metric, question->until_decided), question->margin);
    return comparison_verdict(comparison) == VERDICT_UNDECIDED ? number_json(needed - pairs->count)
                                                               : json_null();
}

json_t *comparison_json(const Comparison *comparison, bool withheld) {
    return json_pack(
        "{si si ss sb so so so so si so}", "pairs", comparison->pairs, "identical_pairs",
        comparison->identical, "verdict",
        verdict_name(withheld ? VERDICT_UNDECIDED : comparison_verdict(comparison)), "verdict_withheld",
        withheld, "unfinished_share", unfinished_json(comparison->totals), "pairing_gain",
        number_json(effect_on(comparison, comparison->question->metric).pairing_gain), "more_seeds",
        more_seeds_json(comparison), "metrics", metrics_json(comparison), "flipped", comparison->flipped,
        "flips", comparison->flips ? json_incref(comparison->flips) : json_array());
}
