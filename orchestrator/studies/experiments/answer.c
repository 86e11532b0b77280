// Puts the answer together, and writes it out.
#include "orchestrator/studies/experiments/answer.h"

#include "orchestrator/analysis/metrics.h"
#include "orchestrator/json.h"
#include "orchestrator/path.h"
#include "orchestrator/studies/experiments/comparisons.h"
#include "orchestrator/studies/experiments/csv.h"
#include "orchestrator/studies/experiments/grid.h"
#include "orchestrator/web/report/page.h"

#include <math.h>
#include <string.h>

#define CSV_FILE "runs.csv"

enum { CHASES_DRAWN = 3000 }; // of A and of B, over all conditions

static json_t *meanings_json(const Question *question) {
    json_t *meanings = json_object();
    for (const MetricSpec *spec = METRIC_SPECS; spec < METRIC_SPECS + METRIC_COUNT; spec++) {
        json_object_set_new(meanings, spec->name, json_string(spec->meaning));
    }
    json_object_update(meanings, question->meanings);
    return meanings;
}

static json_t *units_json(const Question *question) {
    json_t *units = json_object();
    for (Metric metric = 0; metric < metric_count(&question->own); metric++) {
        MetricSpec spec = metric_spec(&question->own, metric);
        json_object_set_new(units, spec.name, json_string(spec.unit));
    }
    return units;
}

// The primary metric's interval after more and more seeds.
typedef struct {
    Comparison comparison;
    uint32_t seeds;
    double next;
    json_t *points;
} IntervalHistory;

static bool follow_course(void *context, uint32_t number, const RunResult *arms) {
    const double spacing = 1.03;
    IntervalHistory *course = context;
    const Question *question = course->comparison.question;
    comparison_take(&course->comparison, number, arms);
    const Pairs *pairs = &course->comparison.metrics[question->metric];
    Effect effect = pairs_effect(pairs, metric_method(question->metric, question->until_decided));
    if (pairs->count >= course->next || number + 1 == course->seeds) {
        course->next = pairs->count * spacing;
        json_array_append_new(course->points,
                              json_pack("[oooo]", number_json(pairs->count), number_json(effect.diff),
                                        number_json(effect.low), number_json(effect.high)));
    }
    return true;
}

static json_t *course_of(const Question *question, ResultsDb *results, uint32_t seeds, uint32_t first_arm) {
    IntervalHistory course = {
        .comparison = {.question = question, .results = results, .first_arm = first_arm},
        .seeds = seeds,
        .points = json_array()};
    results_db_visit(results, &(Span){0, seeds, first_arm, first_arm + 2}, follow_course, &course);
    comparison_free(&course.comparison);
    return course.points;
}

// Where an arm's first chases ended, each as [outcome, x, y, seed].
typedef struct {
    const Question *question;
    json_t *list;
} ChaseEnds;

static bool note_end(void *context, RunId id, const ChaseResult *chase) {
    const ChaseEnds *ends = context;
    if (strcmp(chase->outcome, chase_outcome_name(CHASE_UNFINISHED)) != 0) {
        json_array_append_new(ends->list,
                              json_pack("[oooo]", text_json(chase->outcome), number_json(trunc(chase->x)),
                                        number_json(trunc(chase->y)),
                                        json_sprintf("%lld", question_seed(ends->question, id.number))));
    }
    return json_array_size(ends->list) * axes_cells(ends->question->conditions) < CHASES_DRAWN;
}

static json_t *chase_ends(const Question *question, ResultsDb *results, uint32_t seeds, uint32_t arm) {
    ChaseEnds ends = {question, json_array()};
    results_db_visit_chases(results, (Span){0, seeds, arm, arm + 1}, note_end, &ends);
    return ends.list;
}

// A course for each condition, and the ends of each arm.
static json_t *comparison_plots(const Question *question, ResultsDb *results, Span counted) {
    json_t *courses = json_array(), *ends = json_array();
    for (uint32_t arm = 0; arm < counted.end_arm; arm++) {
        json_array_append_new(ends, chase_ends(question, results, counted.end, arm));
        if (arm % 2 == 0) {
            json_array_append_new(courses, course_of(question, results, counted.end, arm));
        }
    }
    return json_pack("{so so? so? so}", "courses", courses, "maps", results_db_fact(results, "maps"),
                     "armMaps", results_db_fact(results, "arm_maps"), "ends", ends);
}

static bool write_files(const Question *question, ResultsDb *results, json_t *answer, const char *folder,
                        Error *error) {
    Span counted = question_span(question);
    counted.end = (uint32_t)number_in(answer, "seeds");
    json_t *data = question->axes ? json_object() : comparison_plots(question, results, counted);
    json_object_update_new(data,
                           json_pack("{sO sO so so}", "answer", answer, "command", question->command,
                                     "meanings", meanings_json(question), "units", units_json(question)));
    bool ok = results_db_check(results, error) &&
              csv_write(path_in(folder, CSV_FILE).text, question, results, error) &&
              answer_page_write(question->axes ? "Dragnet sweep" : "Dragnet A/B test",
                                question->axes ? "viewer/experiment/sweep.js" : "viewer/experiment/ab.js",
                                data, folder, error);
    json_decref(data);
    return ok;
}

json_t *answer_give(const Question *question, ResultsDb *results, const char *folder, bool as_json,
                    Error *error) {
    json_t *answer = question->axes ? grid_answer(question, results) : comparisons_answer(question, results);
    json_object_update_new(answer,
                           json_pack("{sO sO? sI sf so}", "scenario", question->scenario, "map",
                                     question->map, "seed", (json_int_t)question->first_seed, "wall_seconds",
                                     results_db_wall_seconds(results), "out", text_json(folder)));
    if (!write_files(question, results, answer, folder, error)) {
        json_decref(answer);
        return NULL;
    }
    if (as_json) {
        print_json_line(json_incref(answer));
    } else {
        (question->axes ? grid_print : comparisons_print)(answer);
        printf("\n%.0f ticks in %.1f s. The page is %s/" REPORT_FILE ", and the runs are in " CSV_FILE
               " beside it.\n",
               number_in(answer, "ticks"), number_in(answer, "wall_seconds"), folder);
    }
    return answer;
}

static bool lists_none(const json_t *answer, const char *count_key, const char *list_key, const char *what,
                       Error *error) {
    const json_t *first = json_array_get(json_object_get(answer, list_key), 0);
    return !first ||
           fail(error, (ExitCode)number_in(first, "code"),
                "%.0f of the seeds had a run that %s; the first, seed %lld: %s", number_in(answer, count_key),
                what, integer_in(first, "seed"), text_in(first, "message"));
}

bool answer_passes(const json_t *answer, Error *error) {
    const json_t *targets = json_object_get(answer, "targets");
    bool ok = lists_none(answer, "failed", "failures", "failed", error) &&
              lists_none(answer, "unmet", "unmet_runs", "broke an expectation", error);
    for (size_t index = 0; ok && index < json_array_size(targets); index++) {
        const json_t *target = json_array_get(targets, index);
        ok = flag_in(target, "confirmed") ||
             fail(error, EXIT_UNMET, "the target %s=%g..%g was not confirmed", text_in(target, "metric"),
                  number_in(target, "low"), number_in(target, "high"));
    }
    return ok;
}

static bool is_decided(const json_t *answer) {
    const json_t *conditions = json_object_get(answer, "conditions");
    bool decided = true;
    for (size_t index = 0; decided && (index == 0 || index < json_array_size(conditions)); index++) {
        const json_t *part = json_array_size(conditions) ? json_array_get(conditions, index) : answer;
        decided = strcmp(text_in(part, "verdict"), verdict_name(VERDICT_UNDECIDED)) != 0;
    }
    return decided;
}

// As when it was interrupted, or is still running.
static bool lacks_seeds(const json_t *answer) {
    bool stopped_at_verdict = flag_in(answer, "until_decided") && is_decided(answer);
    return number_in(answer, "seeds") < number_in(answer, "seeds_asked") && !stopped_at_verdict;
}

// Seeds that were not played could break an expectation.
static bool passes_again(const Question *question, const json_t *answer, Error *error) {
    if (!answer_passes(answer, error)) {
        return false;
    }
    if (lacks_seeds(answer)) {
        printf("It is unfinished: these are %.0f of its %.0f seeds.\n", number_in(answer, "seeds"),
               number_in(answer, "seeds_asked"));
    }
    return !question->expectations || !lacks_seeds(answer) ||
           fail(error, EXIT_UNMET, "its expectations have not been judged on all of its seeds");
}

bool answer_give_again(ResultsDb *results, const char *folder, Error *error) {
    Question question = {0};
    json_t *answer = question_read(&question, results, error)
                         ? answer_give(&question, results, folder, false, error)
                         : NULL;
    bool given = answer && passes_again(&question, answer, error);
    json_decref(answer);
    question_free(&question);
    return given;
}
