// Puts the answer together, and writes it out.
#include "orchestrator/experiments/answer.h"

#include "common/memory.h"
#include "orchestrator/analysis/metrics.h"
#include "orchestrator/experiments/comparison.h"
#include "orchestrator/experiments/csv.h"
#include "orchestrator/experiments/grid.h"
#include "orchestrator/experiments/page_assets.h"
#include "orchestrator/output/json.h"
#include "orchestrator/report/report.h"

#include <stdlib.h>

#define CSV_FILE "runs.csv"

enum { CHASES_DRAWN = 3000 }; // of each arm

static json_t *meanings_json(void) {
    json_t *meanings = json_object();
    for (const MetricSpec *spec = METRIC_SPECS; spec < METRIC_SPECS + METRIC_COUNT; spec++) {
        json_object_set_new(meanings, spec->name, json_string(spec->meaning));
    }
    return meanings;
}

// The primary metric's interval after more and more seeds.
typedef struct {
    Comparison comparison;
    double next;
    json_t *points;
} Course;

static bool follow_course(void *context, uint32_t number, const RunResult *arms) {
    const double spacing = 1.03;
    Course *course = context;
    const Question *question = course->comparison.question;
    bool goes_on = comparison_take(&course->comparison, number, arms);
    const Pairs *pairs = &course->comparison.metrics[question->metric];
    Effect effect = pairs_effect(pairs, metric_method(question->metric, question->until_decided));
    if (pairs->count >= course->next || !goes_on || number + 1 == question->seeds) {
        course->next = pairs->count * spacing;
        json_array_append_new(course->points,
                              json_pack("[oooo]", number_json(pairs->count), number_json(effect.diff),
                                        number_json(effect.low), number_json(effect.high)));
    }
    return goes_on;
}

static json_t *comparison_plots(const Question *question, Ledger *ledger, Span counted) {
    Course course = {.comparison.question = question, .points = json_array()};
    Span left = counted;
    ledger_visit(ledger, &left, follow_course, &course);
    comparison_free(&course.comparison);
    return json_pack("{so so? s[oo]}", "course", course.points, "maps", ledger_fact(ledger, "maps"), "ends",
                     ledger_chase_ends(ledger, (Span){0, counted.end, 0, 1}, CHASES_DRAWN),
                     ledger_chase_ends(ledger, (Span){0, counted.end, 1, 2}, CHASES_DRAWN));
}

static bool write_files(const Question *question, Ledger *ledger, json_t *answer, const char *folder,
                        Error *error) {
    // Runs beyond those counted are left out, so that the files do not depend on which job was ahead.
    Span spans[2] = {question_span(question),
                     question->axes ? grid_confirmation(question, ledger) : (Span){0}};
    spans[0].end = (uint32_t)number_in(answer, "seeds");
    json_t *data = question->axes ? json_object() : comparison_plots(question, ledger, spans[0]);
    json_object_update_new(data, json_pack("{sO sO so}", "answer", answer, "command", question->command,
                                           "meanings", meanings_json()));
    char *csv = memory_format("%s/" CSV_FILE, folder), *page = memory_format("%s/" REPORT_FILE, folder);
    bool ok = ledger_check(ledger, error) &&
              csv_write(csv, question, ledger, spans, COUNT_OF(spans), error) &&
              experiment_page_write(question->axes, data, page, error);
    json_decref(data);
    free(csv);
    free(page);
    return ok;
}

json_t *answer_give(const Question *question, Ledger *ledger, const char *folder, bool as_json,
                    Error *error) {
    json_t *answer = question->axes ? grid_answer(question, ledger) : comparison_answer(question, ledger);
    json_t *seconds = ledger_fact(ledger, "wall_seconds");
    json_object_update_new(answer, json_pack("{sO sI sf so}", "scenario", question->scenario, "seed",
                                             (json_int_t)question->first_seed, "wall_seconds",
                                             json_number_value(seconds), "out", text_json(folder)));
    json_decref(seconds);
    if (!write_files(question, ledger, answer, folder, error)) {
        json_decref(answer);
        return NULL;
    }
    if (as_json) {
        print_json_line(json_incref(answer));
    } else {
        (question->axes ? grid_print : comparison_print)(answer);
        printf("\n%.0f ticks in %.1f s. The page is %s/" REPORT_FILE ", and the runs are in " CSV_FILE
               " beside it.\n",
               number_in(answer, "ticks"), number_in(answer, "wall_seconds"), folder);
    }
    return answer;
}

bool answer_is_whole(const json_t *answer, Error *error) {
    const json_t *first = json_array_get(json_object_get(answer, "failures"), 0);
    return !first || fail(error, (ExitCode)number_in(first, "code"),
                          "%.0f of the seeds had a run that failed; the first, seed %lld: %s",
                          number_in(answer, "failed"), json_integer_value(json_object_get(first, "seed")),
                          text_in(first, "message"));
}

bool answer_give_again(const char *folder, Error *error) {
    Question question = {0};
    Ledger *ledger = ledger_open(folder, false, error);
    json_t *answer = ledger && question_read(&question, ledger, error)
                         ? answer_give(&question, ledger, folder, false, error)
                         : NULL;
    bool given = answer;
    json_decref(answer);
    question_free(&question);
    ledger_close(ledger);
    return given;
}
