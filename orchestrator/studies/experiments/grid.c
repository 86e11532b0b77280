// Adds up each cell's runs.
#include "orchestrator/studies/experiments/grid.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/chase_lengths.h"
#include "orchestrator/studies/experiments/failures.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Pairs metrics[MOST_METRICS]; // a run is paired with itself
    ResultsDb *results;
    Span runs;
} GridCell;

typedef struct {
    const Question *question;
    Span span;
    GridCell *cells;
    uint32_t seeds;
    double ticks;
    Failures *failures;
} GridSums;

static bool take_seed(void *context, uint32_t number, const RunResult *arms) {
    GridSums *sums = context;
    uint32_t count = sums->span.end_arm - sums->span.first_arm;
    sums->seeds++;
    if (sums->failures) {
        failures_note(sums->failures, sums->question, number, arms, sums->span.first_arm, count);
    }
    for (uint32_t cell = 0; cell < count; cell++) {
        if (arms[cell].code != EXIT_DONE) {
            continue;
        }
        for (Metric metric = 0; metric < metric_count(&sums->question->own); metric++) {
            Sample sample = metric_sample(&arms[cell].tally, metric);
            pairs_add(&sums->cells[cell].metrics[metric], sample, sample);
        }
        sums->ticks += arms[cell].tally.sums[SUM_TICKS];
    }
    return true;
}

// The caller frees its cells.
static GridSums sums_of(const Question *question, ResultsDb *results, Span span, Failures *failures) {
    GridSums sums = {question, span, memory_zeroed(span.end_arm - span.first_arm, sizeof(GridCell)),
                     .failures = failures};
    results_db_visit(results, &span, take_seed, &sums);
    for (uint32_t arm = span.first_arm; arm < span.end_arm; arm++) {
        sums.cells[arm - span.first_arm].results = results;
        sums.cells[arm - span.first_arm].runs = (Span){sums.span.first, span.first, arm, arm + 1};
    }
    return sums;
}

static ArmEstimate level_in(const GridCell *cell, Metric metric) {
    if (metric_quantile(metric) > 0) {
        Estimate quantile =
            chase_lengths_quantile(cell->results, cell->runs, metric_quantile(metric), FALSE_ALARM_RATE / 2);
        return (ArmEstimate){quantile.value, quantile.low, quantile.high};
    }
    return pairs_level(&cell->metrics[metric], metric_method(metric, false));
}

// In widths of the range; NAN if there is no value.
static double distance_from_middle(const Target *target, ArmEstimate level) {
    return fabs(level.value - (target->low + target->high) / 2) / (target->high - target->low);
}

static size_t cells_of_choice(const Question *question, uint32_t cell, uint32_t *cells) {
    size_t count = 0;
    for (uint32_t other = 0; other < question_span(question).end_arm; other++) {
        if (axes_same_choice(question->axes, cell, other)) {
            cells[count++] = other;
        }
    }
    return count;
}

// The chance that the cells meet every target, taken as independent. With next to none, it is below zero by
// how far they lie from the targets.
static double score_of(const GridSums *sums, const uint32_t *cells, size_t count) {
    const double no_chance = 1e-9;
    const Question *question = sums->question;
    double chance = 1, distance = 0;
    for (const Target *target = question->targets; target < question->targets + question->target_count;
         target++) {
        for (size_t index = 0; index < count; index++) {
            ArmEstimate level = level_in(&sums->cells[cells[index]], target->metric);
            chance *= level_chance(level, target->low, target->high);
            distance += fdim(distance_from_middle(target, level), 0.5);
        }
    }
    return chance > no_chance ? chance : -distance;
}

static size_t confirmation_of(const GridSums *sums, Span *spans) {
    const Question *question = sums->question;
    size_t best_count = 0;
    double best_score = -INFINITY;
    for (uint32_t cell = 0;
         question->target_count && sums->seeds == question->seeds && cell < sums->span.end_arm; cell++) {
        uint32_t cells[MOST_ARMS] = {0};
        size_t count = cells_of_choice(question, cell, cells);
        double score = cells[0] == cell ? score_of(sums, cells, count) : NAN;
        if (score > best_score) {
            best_score = score;
            for (best_count = 0; best_count < count; best_count++) {
                spans[best_count] =
                    (Span){question->seeds, 2 * question->seeds, cells[best_count], cells[best_count] + 1};
            }
        }
    }
    return best_count;
}

size_t grid_confirmation(const Question *question, ResultsDb *results, Span *spans) {
    GridSums sums = sums_of(question, results, question_span(question), NULL);
    size_t count = confirmation_of(&sums, spans);
    free(sums.cells);
    return count;
}

static json_t *level_json(ArmEstimate level) {
    return json_pack("{so so so}", "value", number_json(level.value), "low", number_json(level.low), "high",
                     number_json(level.high));
}

static json_t *cell_json(const GridSums *sums, uint32_t cell, const json_t *histogram) {
    json_t *settings = axes_settings(sums->question->axes, cell), *metrics = json_object();
    json_t *lengths = json_deep_copy(histogram);
    chase_lengths_count(lengths, sums->cells[cell].results, sums->cells[cell].runs, cell);
    for (Metric metric = 0; metric < metric_count(&sums->question->own); metric++) {
        json_object_set_new(metrics, question_metric_name(sums->question, metric),
                            level_json(level_in(&sums->cells[cell], metric)));
    }
    const Pairs *chases = &sums->cells[cell].metrics[METRIC_CHASES];
    return json_pack("{sO so so so so so}", "label", json_array_get(sums->question->labels, cell), "settings",
                     settings, "runs", number_json(chases->count), "unfinished_share",
                     number_json(sums->cells[cell].metrics[METRIC_UNFINISHED].sum[0] / chases->sum[0]),
                     "metrics", metrics, "chase_lengths", lengths);
}

// A run that is lacking or failed could have gone either way.
static json_t *confirmation_json(const Target *target, const GridSums *fresh, ArmEstimate level) {
    const Question *question = fresh->question;
    bool inside = level.value >= target->low && level.value <= target->high;
    bool whole = fresh->cells->metrics[target->metric].count == question->seeds;
    return json_pack("{si sI si so sb}", "cell", fresh->span.first_arm, "seed",
                     question_seed(question, fresh->span.first), "seeds", fresh->seeds, "fresh",
                     level_json(level), "confirmed", inside && whole);
}

// Its own figures are those of the condition that does worst.
static json_t *target_json(const Question *question, const Target *target, const GridSums *fresh,
                           size_t count) {
    json_t *json =
        json_pack("{ss sf sf sn sn sb s[]}", "metric", question_metric_name(question, target->metric), "low",
                  target->low, "high", target->high, "cell", "choice", "confirmed", false, "conditions");
    double worst = -1;
    for (const GridSums *one = fresh; one < fresh + count; one++) {
        ArmEstimate level = level_in(one->cells, target->metric);
        json_t *result = confirmation_json(target, one, level);
        double miss = isnan(level.value)
                          ? INFINITY
                          : distance_from_middle(target, level) + !flag_in(result, "confirmed");
        if (miss > worst) {
            worst = miss;
            json_object_update(json, result);
            json_object_set_new(json, "choice", axes_label(question->axes, one->span.first_arm, AXES_CHOSEN));
        }
        json_t *label = axes_label(question->axes, one->span.first_arm, AXES_CONDITIONS);
        if (json_string_length(label)) {
            json_object_set(result, "label", label);
            json_array_append(json_object_get(json, "conditions"), result);
        }
        json_decref(label);
        json_decref(result);
    }
    return json;
}

static json_t *targets_json(GridSums *sums, ResultsDb *results) {
    const Question *question = sums->question;
    Span spans[MOST_ARMS];
    size_t count = confirmation_of(sums, spans);
    GridSums *fresh = memory_zeroed(count + 1, sizeof *fresh);
    for (size_t index = 0; index < count; index++) {
        fresh[index] = sums_of(question, results, spans[index], sums->failures);
    }
    json_t *targets = json_array();
    for (uint32_t index = 0; index < question->target_count; index++) {
        json_array_append_new(targets, target_json(question, &question->targets[index], fresh, count));
    }
    for (size_t index = 0; index < count; index++) {
        sums->ticks += fresh[index].ticks;
        free(fresh[index].cells);
    }
    free(fresh);
    return targets;
}

json_t *grid_answer(const Question *question, ResultsDb *results) {
    Failures failures = {0};
    GridSums sums = sums_of(question, results, question_span(question), &failures);
    json_t *cells = json_array(), *targets = targets_json(&sums, results);
    json_t *histogram = chase_lengths_histogram(results, (Span){0, sums.seeds, 0, sums.span.end_arm});
    for (uint32_t cell = 0; cell < sums.span.end_arm; cell++) {
        json_array_append_new(cells, cell_json(&sums, cell, histogram));
    }
    json_decref(histogram);
    json_t *answer =
        json_pack("{ss si si sO so sO? so so}", "metric", question_metric_name(question, question->metric),
                  "seeds", sums.seeds, "seeds_asked", question->seeds, "axes", question->axes, "cells", cells,
                  "target", json_array_get(targets, 0), "targets", targets, "ticks", number_json(sums.ticks));
    failures_add_to(&failures, answer);
    failures_free(&failures);
    free(sums.cells);
    return answer;
}
