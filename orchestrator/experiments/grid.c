// Adds up each cell's runs.
#include "orchestrator/experiments/grid.h"

#include "common/memory.h"
#include "orchestrator/output/json.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Pairs metrics[METRIC_COUNT]; // a run is paired with itself
} GridCell;

typedef struct {
    const Question *question;
    Span span;
    GridCell *cells;
    uint32_t seeds;
    double ticks;
    Failures *failures;
} Survey;

json_t *grid_value(const json_t *axes, uint32_t cell, size_t axis) {
    for (size_t later = axis + 1; later < json_array_size(axes); later++) {
        cell /= json_array_size(json_object_get(json_array_get(axes, later), "values"));
    }
    const json_t *values = json_object_get(json_array_get(axes, axis), "values");
    return json_array_get(values, cell % json_array_size(values));
}

static bool take_seed(void *context, uint32_t number, const RunResult *arms) {
    Survey *survey = context;
    uint32_t count = survey->span.end_arm - survey->span.first_arm;
    survey->seeds++;
    if (survey->failures) {
        failures_note(survey->failures, survey->question, number, arms, survey->span.first_arm, count);
    }
    for (uint32_t cell = 0; cell < count; cell++) {
        if (arms[cell].code != EXIT_DONE) {
            continue;
        }
        for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
            Sample sample = metric_sample(&arms[cell].tally, metric);
            pairs_add(&survey->cells[cell].metrics[metric], sample, sample);
        }
        survey->ticks += arms[cell].tally.sums[SUM_TICKS];
    }
    return true;
}

// The caller frees its cells.
static Survey survey_of(const Question *question, Ledger *ledger, Span span, Failures *failures) {
    Survey survey = {question, span, memory_zeroed(span.end_arm - span.first_arm, sizeof(GridCell)),
                     .failures = failures};
    ledger_visit(ledger, &span, take_seed, &survey);
    return survey;
}

static Level level_in(const GridCell *cell, Metric metric) {
    return pairs_level(&cell->metrics[metric], metric_method(metric, false));
}

// The cell most likely to lie in the range; of those with next to no chance, the nearest.
static Span confirmation_of(const Survey *survey) {
    const double no_chance = 1e-9;
    const Question *question = survey->question;
    Span best = {0};
    double best_score = -INFINITY;
    for (uint32_t cell = 0;
         question->has_target && survey->seeds == question->seeds && cell < survey->span.end_arm; cell++) {
        Level level = level_in(&survey->cells[cell], question->target);
        double chance = level_chance(level, question->target_low, question->target_high);
        double score = chance > no_chance
                           ? chance
                           : -fabs(level.value - (question->target_low + question->target_high) / 2);
        if (score > best_score) {
            best_score = score;
            best = (Span){question->seeds, 2 * question->seeds, cell, cell + 1};
        }
    }
    return best;
}

Span grid_confirmation(const Question *question, Ledger *ledger) {
    Survey survey = survey_of(question, ledger, question_span(question), NULL);
    Span span = confirmation_of(&survey);
    free(survey.cells);
    return span;
}

static json_t *level_json(Level level) {
    return json_pack("{so so so}", "value", number_json(level.value), "low", number_json(level.low), "high",
                     number_json(level.high));
}

static json_t *cell_json(const Survey *survey, uint32_t cell) {
    const json_t *axes = survey->question->axes;
    json_t *settings = json_object(), *metrics = json_object();
    for (size_t axis = 0; axis < json_array_size(axes); axis++) {
        json_object_set(settings, text_in(json_array_get(axes, axis), "key"), grid_value(axes, cell, axis));
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        json_object_set_new(metrics, METRIC_SPECS[metric].name,
                            level_json(level_in(&survey->cells[cell], metric)));
    }
    const Pairs *chases = &survey->cells[cell].metrics[METRIC_CHASES];
    return json_pack("{sO so so so so}", "label", json_array_get(survey->question->labels, cell), "settings",
                     settings, "runs", number_json(chases->count), "unfinished_share",
                     number_json(survey->cells[cell].metrics[METRIC_UNFINISHED].sum[0] / chases->sum[0]),
                     "metrics", metrics);
}

static json_t *target_json(Survey *survey, Ledger *ledger) {
    const Question *question = survey->question;
    Span span = confirmation_of(survey);
    json_t *target =
        json_pack("{ss sf sf sn sb}", "metric", METRIC_SPECS[question->target].name, "low",
                  question->target_low, "high", question->target_high, "cell", "confirmed", false);
    if (span_runs(span)) {
        Survey fresh = survey_of(question, ledger, span, survey->failures);
        Level level = level_in(fresh.cells, question->target);
        bool inside = level.value >= question->target_low && level.value <= question->target_high;
        json_object_update_new(target, json_pack("{si sI si so sb}", "cell", span.first_arm, "seed",
                                                 question_seed(question, span.first), "seeds", fresh.seeds,
                                                 "fresh", level_json(level), "confirmed",
                                                 inside && fresh.seeds == question->seeds));
        survey->ticks += fresh.ticks;
        free(fresh.cells);
    }
    return target;
}

json_t *grid_answer(const Question *question, Ledger *ledger) {
    Failures failures = {0};
    Survey survey = survey_of(question, ledger, question_span(question), &failures);
    json_t *cells = json_array(), *target = question->has_target ? target_json(&survey, ledger) : json_null();
    for (uint32_t cell = 0; cell < survey.span.end_arm; cell++) {
        json_array_append_new(cells, cell_json(&survey, cell));
    }
    json_t *answer = json_pack("{ss si si sO so so so}", "metric", METRIC_SPECS[question->metric].name,
                               "seeds", survey.seeds, "seeds_asked", question->seeds, "axes", question->axes,
                               "cells", cells, "target", target, "ticks", number_json(survey.ticks));
    failures_move_to(&failures, answer);
    free(survey.cells);
    return answer;
}
