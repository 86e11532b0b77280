// The question as a fact of the ledger, and what all answers share.
#include "orchestrator/experiments/question.h"

#include "orchestrator/analysis/metrics.h"
#include "orchestrator/output/json.h"

#include <string.h>

enum { FAILURES_LISTED = 20 };

void question_store(const Question *question, Ledger *ledger) {
    json_t *target = question->has_target ? json_pack("[sff]", METRIC_SPECS[question->target].name,
                                                      question->target_low, question->target_high)
                                          : NULL;
    ledger_set_fact(ledger, "question",
                    json_pack("{sO sO sO sO* sI si ss sf sb so*}", "scenario", question->scenario, "command",
                              question->command, "labels", question->labels, "axes", question->axes,
                              "first_seed", (json_int_t)question->first_seed, "seeds", question->seeds,
                              "metric", METRIC_SPECS[question->metric].name, "margin", question->margin,
                              "until_decided", question->until_decided, "target", target));
}

static bool arms_fit(const Question *question) {
    size_t arms = json_array_size(question->labels), cells = question->axes ? 1 : 2;
    for (size_t axis = 0; axis < json_array_size(question->axes) && cells <= MOST_ARMS; axis++) {
        cells *= json_array_size(json_object_get(json_array_get(question->axes, axis), "values"));
    }
    for (size_t arm = 0; arm < arms; arm++) {
        cells *= json_is_string(json_array_get(question->labels, arm));
    }
    return arms == cells && arms > 0 && arms <= MOST_ARMS;
}

bool question_read(Question *question, Ledger *ledger, Error *error) {
    *question = (Question){0};
    json_t *stored = ledger_fact(ledger, "question");
    json_int_t first_seed = 0;
    int seeds = 0, until_decided = 0;
    const char *metric = NULL, *target = NULL;
    bool sound = stored &&
                 json_unpack(stored, "{sO sO sO s?O sI si ss sF sb s?[sFF]}", "scenario", &question->scenario,
                             "command", &question->command, "labels", &question->labels, "axes",
                             &question->axes, "first_seed", &first_seed, "seeds", &seeds, "metric", &metric,
                             "margin", &question->margin, "until_decided", &until_decided, "target", &target,
                             &question->target_low, &question->target_high) == 0 &&
                 json_is_string(question->scenario) && seeds > 0 && seeds <= MOST_SEEDS &&
                 arms_fit(question) && metric_named(metric, &question->metric, error) &&
                 (!target || metric_named(target, &question->target, error));
    question->first_seed = (uint64_t)first_seed;
    question->seeds = (uint32_t)seeds;
    question->until_decided = until_decided;
    question->has_target = target;
    json_decref(stored);
    return ledger_check(ledger, error) &&
           (sound || fail(error, EXIT_USAGE, LEDGER_FILE " is damaged: it does not say what was asked"));
}

void question_free(Question *question) {
    json_decref(question->scenario);
    json_decref(question->command);
    json_decref(question->labels);
    json_decref(question->axes);
}

Span question_span(const Question *question) {
    return (Span){0, question->seeds, 0, (uint32_t)json_array_size(question->labels)};
}

Sample metric_sample(const Tally *tally, Metric metric) {
    return (Sample){tally->sums[METRIC_SPECS[metric].over], tally->sums[METRIC_SPECS[metric].under]};
}

Method metric_method(Metric metric, bool is_sequential) {
    return (Method){strcmp(METRIC_SPECS[metric].unit, "share") == 0, is_sequential};
}

bool failures_note(Failures *failures, const Question *question, uint32_t number, const RunResult *arms,
                   uint32_t first_arm, uint32_t count) {
    bool failed = false;
    for (uint32_t arm = 0; arm < count; arm++) {
        if (arms[arm].code == EXIT_DONE) {
            continue;
        }
        failed = true;
        if (!failures->first_few) {
            failures->first_few = json_array();
        }
        if (json_array_size(failures->first_few) < FAILURES_LISTED) {
            json_array_append_new(failures->first_few,
                                  json_pack("{sI si si so}", "seed", question_seed(question, number), "arm",
                                            first_arm + arm, "code", arms[arm].code, "message",
                                            text_json(arms[arm].failure)));
        }
    }
    failures->seeds += failed;
    return failed;
}

void failures_move_to(Failures *failures, json_t *answer) {
    json_object_set_new(answer, "failed", json_integer(failures->seeds));
    json_object_set_new(answer, "failures", failures->first_few ? failures->first_few : json_array());
    failures->first_few = NULL;
}
