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

json_t *grid_value(const json_t *axes, uint32_t cell, size_t axis) {
    for (size_t later = axis + 1; later < json_array_size(axes); later++) {
        cell /= json_array_size(json_object_get(json_array_get(axes, later), "values"));
    }
    const json_t *values = json_object_get(json_array_get(axes, axis), "values");
    return json_array_get(values, cell % json_array_size(values));
}

static bool take_seed(void *context, uint32_t number, const RunResult *arms) {
    GridSums *survey = context;
    uint32_t count = survey->span.end_arm - survey->span.first_arm;
    survey->seeds++;
    if (survey->failures) {
        failures_note(survey->failures, survey->question, number, arms, survey->span.first_arm, count);
    }
    for (uint32_t cell = 0; cell < count; cell++) {
        if (arms[cell].code != EXIT_DONE) {
            continue;
        }
        for (Metric metric = 0; metric < metric_count(&survey->question->own); metric++) {
            Sample sample = metric_sample(&arms[cell].tally, metric);
            pairs_add(&survey->cells[cell].metrics[metric], sample, sample);
        }
        survey->ticks += arms[cell].tally.sums[SUM_TICKS];
    }
    return true;
}

// The caller frees its cells.
static GridSums survey_of(const Question *question, ResultsDb *results, Span span, Failures *failures) {
    GridSums survey = {question, span, memory_zeroed(span.end_arm - span.first_arm, sizeof(GridCell)),
                       .failures = failures};
    results_db_visit(results, &span, take_seed, &survey);
    for (uint32_t arm = span.first_arm; arm < span.end_arm; arm++) {
        survey.cells[arm - span.first_arm].results = results;
        survey.cells[arm - span.first_arm].runs = (Span){survey.span.first, span.first, arm, arm + 1};
    }
    return survey;
}

static ArmEstimate level_in(const GridCell *cell, Metric metric) {
    if (metric_quantile(metric) > 0) {
        Estimate quantile =
            chase_lengths_quantile(cell->results, cell->runs, metric_quantile(metric), FALSE_ALARM_RATE / 2);
        return (ArmEstimate){quantile.value, quantile.low, quantile.high};
    }
    return pairs_level(&cell->metrics[metric], metric_method(metric, false));
}

// The chance that a cell meets every target, taken as independent. With next to none, it is below zero by how
// far the cell lies from them, in widths of their ranges.
static double score_of(const Question *question, const GridCell *cell) {
    const double no_chance = 1e-9;
    double chance = 1, distance = 0;
    for (const Target *target = question->targets; target < question->targets + question->target_count;
         target++) {
        ArmEstimate level = level_in(cell, target->metric);
        double width = target->high - target->low;
        chance *= level_chance(level, target->low, target->high);
        distance += fdim(fabs(level.value - (target->low + target->high) / 2), width / 2) / width;
    }
    return chance > no_chance ? chance : -distance;
}

static Span confirmation_of(const GridSums *survey) {
    const Question *question = survey->question;
    Span best = {0};
    double best_score = -INFINITY;
    for (uint32_t cell = 0;
         question->target_count && survey->seeds == question->seeds && cell < survey->span.end_arm; cell++) {
        double score = score_of(question, &survey->cells[cell]);
        if (score > best_score) {
            best_score = score;
            best = (Span){question->seeds, 2 * question->seeds, cell, cell + 1};
        }
    }
    return best;
}

Span grid_confirmation(const Question *question, ResultsDb *results) {
    GridSums survey = survey_of(question, results, question_span(question), NULL);
    Span span = confirmation_of(&survey);
    free(survey.cells);
    return span;
}

static json_t *level_json(ArmEstimate level) {
    return json_pack("{so so so}", "value", number_json(level.value), "low", number_json(level.low), "high",
                     number_json(level.high));
}

static json_t *cell_json(const GridSums *survey, uint32_t cell) {
    const json_t *axes = survey->question->axes;
    json_t *settings = json_object(), *metrics = json_object();
    for (size_t axis = 0; axis < json_array_size(axes); axis++) {
        json_object_set(settings, text_in(json_array_get(axes, axis), "key"), grid_value(axes, cell, axis));
    }
    for (Metric metric = 0; metric < metric_count(&survey->question->own); metric++) {
        json_object_set_new(metrics, question_metric_name(survey->question, metric),
                            level_json(level_in(&survey->cells[cell], metric)));
    }
    const Pairs *chases = &survey->cells[cell].metrics[METRIC_CHASES];
    return json_pack("{sO so so so so}", "label", json_array_get(survey->question->labels, cell), "settings",
                     settings, "runs", number_json(chases->count), "unfinished_share",
                     number_json(survey->cells[cell].metrics[METRIC_UNFINISHED].sum[0] / chases->sum[0]),
                     "metrics", metrics);
}

// `fresh` has no cells if none can be named. A run that is lacking or failed could have gone either way.
static json_t *target_json(const Question *question, const Target *target, const GridSums *fresh) {
    json_t *json = json_pack("{ss sf sf sn sb}", "metric", question_metric_name(question, target->metric),
                             "low", target->low, "high", target->high, "cell", "confirmed", false);
    if (fresh->cells) {
        ArmEstimate level = level_in(fresh->cells, target->metric);
        bool inside = level.value >= target->low && level.value <= target->high;
        bool whole = fresh->cells->metrics[target->metric].count == fresh->question->seeds;
        json_object_update_new(json, json_pack("{si sI si so sb}", "cell", fresh->span.first_arm, "seed",
                                               question_seed(fresh->question, fresh->span.first), "seeds",
                                               fresh->seeds, "fresh", level_json(level), "confirmed",
                                               inside && whole));
    }
    return json;
}

static json_t *targets_json(GridSums *survey, ResultsDb *results) {
    const Question *question = survey->question;
    Span span = confirmation_of(survey);
    GridSums fresh = span_runs(span) ? survey_of(question, results, span, survey->failures) : (GridSums){0};
    json_t *targets = json_array();
    for (uint32_t index = 0; index < question->target_count; index++) {
        json_array_append_new(targets, target_json(question, &question->targets[index], &fresh));
    }
    survey->ticks += fresh.ticks;
    free(fresh.cells);
    return targets;
}

json_t *grid_answer(const Question *question, ResultsDb *results) {
    Failures failures = {0};
    GridSums survey = survey_of(question, results, question_span(question), &failures);
    json_t *cells = json_array(), *targets = targets_json(&survey, results);
    for (uint32_t cell = 0; cell < survey.span.end_arm; cell++) {
        json_array_append_new(cells, cell_json(&survey, cell));
    }
    json_t *answer = json_pack(
        "{ss si si sO so sO? so so}", "metric", question_metric_name(question, question->metric), "seeds",
        survey.seeds, "seeds_asked", question->seeds, "axes", question->axes, "cells", cells, "target",
        json_array_get(targets, 0), "targets", targets, "ticks", number_json(survey.ticks));
    failures_add_to(&failures, answer);
    failures_free(&failures);
    free(survey.cells);
    return answer;
}
