// Gives each condition its runs, and puts their answers together.
#include "orchestrator/studies/experiments/comparisons.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/chase_lengths.h"
#include "orchestrator/studies/experiments/pooled.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Comparisons comparisons_start(const Question *question, ResultsDb *results) {
    uint32_t count = axes_cells(question->conditions);
    Comparisons all = {.each = memory_zeroed(count, sizeof(Comparison)), .count = count};
    for (uint32_t condition = 0; condition < count; condition++) {
        all.each[condition] =
            (Comparison){.question = question, .results = results, .first_arm = 2 * condition};
    }
    return all;
}

bool comparisons_take(void *comparisons, uint32_t number, const RunResult *arms) {
    Comparisons *all = comparisons;
    const Question *question = all->each->question;
    failures_note(&all->failures, question, number, arms, 0, 2 * all->count);
    bool goes_on = !question->until_decided;
    for (Comparison *one = all->each; one < all->each + all->count; one++) {
        comparison_take(one, number, &arms[one->first_arm]);
        goes_on = goes_on || comparison_verdict(one) == VERDICT_UNDECIDED;
    }
    return goes_on;
}

void comparisons_free(Comparisons *comparisons) {
    for (uint32_t condition = 0; condition < comparisons->count; condition++) {
        comparison_free(&comparisons->each[condition]);
    }
    free(comparisons->each);
    failures_free(&comparisons->failures);
}

static json_t *lengths_json(const Comparison *first, uint32_t count, const json_t *empty) {
    json_t *arms[2] = {json_deep_copy(empty), json_deep_copy(empty)};
    for (const Comparison *one = first; one < first + count; one++) {
        for (uint32_t arm = 0; arm < 2; arm++) {
            chase_lengths_count(arms[arm], one->results, comparison_span(one), one->first_arm + arm);
        }
    }
    return json_pack("{so so}", "a", arms[0], "b", arms[1]);
}

static json_t *condition_json(Comparison *comparison, const json_t *histogram) {
    comparison_finish(comparison);
    json_t *json = comparison_json(comparison, comparison_could_be_overturned(comparison));
    json_object_set_new(json, "chase_lengths", lengths_json(comparison, 1, histogram));
    return json;
}

// Each condition has its share of the flips that are listed.
static void add_condition(Comparison *overall, const Comparison *one, uint32_t count) {
    overall->pairs += one->pairs;
    overall->identical += one->identical;
    overall->flipped += one->flipped;
    tally_add(&overall->totals[0], &one->totals[0]);
    tally_add(&overall->totals[1], &one->totals[1]);
    for (size_t index = 0; index < json_array_size(one->flips) && index * count < FLIPS_LISTED &&
                           json_array_size(overall->flips) < FLIPS_LISTED;
         index++) {
        json_t *flip = json_copy(json_array_get(one->flips, index));
        json_object_set_new(flip, "condition", json_integer(one->first_arm / 2));
        json_array_append_new(overall->flips, flip);
    }
}

static bool all_have(const json_t *conditions, Verdict verdict) {
    bool have = true;
    for (size_t index = 0; have && index < json_array_size(conditions); index++) {
        have = strcmp(text_in(json_array_get(conditions, index), "verdict"), verdict_name(verdict)) == 0;
    }
    return have;
}

// After a failed run, the overall verdict stands only if it stands under every condition.
static json_t *overall_json(Comparisons *all, const json_t *histogram) {
    const Question *question = all->each->question;
    Comparison overall = {.question = question, .flips = json_array()};
    json_t *conditions = json_array();
    for (uint32_t condition = 0; condition < all->count; condition++) {
        json_t *json = json_pack("{so so}", "label", axes_label(question->conditions, condition, AXES_ALL),
                                 "settings", axes_settings(question->conditions, condition));
        json_object_update_new(json, condition_json(&all->each[condition], histogram));
        json_array_append_new(conditions, json);
        add_condition(&overall, &all->each[condition], all->count);
    }
    pooled_metrics(all->each, all->count, overall.metrics);
    Verdict verdict = comparison_verdict(&overall);
    json_t *json = comparison_json(&overall, verdict != VERDICT_UNDECIDED && all->failures.failed.seeds > 0 &&
                                                 !all_have(conditions, verdict));
    json_object_set_new(json, "chase_lengths", lengths_json(all->each, all->count, histogram));
    json_object_set_new(json, "conditions", conditions);
    comparison_free(&overall);
    return json;
}

static double ticks_of(const Comparisons *all) {
    double ticks = 0;
    for (const Comparison *one = all->each; one < all->each + all->count; one++) {
        ticks += one->totals[0].sums[SUM_TICKS] + one->totals[1].sums[SUM_TICKS];
    }
    return ticks;
}

json_t *comparisons_answer(const Question *question, ResultsDb *results) {
    Comparisons all = comparisons_start(question, results);
    Span span = question_span(question);
    results_db_visit(results, &span, comparisons_take, &all);
    json_t *histogram = chase_lengths_histogram(results, (Span){0, all.each->seeds, 0, span.end_arm});
    json_t *answer = json_pack("{sO sO ss si si sb so so s[]}", "a", json_array_get(question->labels, 0), "b",
                               json_array_get(question->labels, 1), "metric",
                               question_metric_name(question, question->metric), "seeds", all.each->seeds,
                               "seeds_asked", question->seeds, "until_decided", question->until_decided,
                               "margin", number_json(question->margin > 0 ? question->margin : NAN), "ticks",
                               number_json(ticks_of(&all)), "conditions");
    json_object_update_new(answer, question->conditions ? overall_json(&all, histogram)
                                                        : condition_json(all.each, histogram));
    failures_add_to(&all.failures, answer);
    json_decref(histogram);
    comparisons_free(&all);
    return answer;
}
