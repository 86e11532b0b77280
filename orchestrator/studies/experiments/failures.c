// Judges each run, and lists those that went wrong.
#include "orchestrator/studies/experiments/failures.h"

#include "orchestrator/analysis/expectation.h"
#include "orchestrator/json.h"

#include <stdlib.h>

enum { FAILURES_LISTED = 20, UNMET_LISTED = 200 };

bool run_meets_expectations(const Question *question, uint32_t arm, const RunResult *run, Error *error) {
    Texts texts;
    texts_from_json(json_array_get(question->expectations, arm), &texts);
    bool met = run->code != EXIT_DONE || expectations_judge(texts.items, texts.count, &run->tally, error);
    free((void *)texts.items);
    return met;
}

static void list_run(FailureList *list, size_t most, json_int_t seed, uint32_t arm, ExitCode code,
                     const char *message) {
    list->first_few = list->first_few ? list->first_few : json_array();
    if (json_array_size(list->first_few) < most) {
        json_array_append_new(list->first_few, json_pack("{sI si si so}", "seed", seed, "arm", arm, "code",
                                                         code, "message", text_json(message)));
    }
}

bool failures_note(Failures *failures, const Question *question, uint32_t number, const RunResult *arms,
                   uint32_t first_arm, uint32_t count) {
    json_int_t seed = question_seed(question, number);
    bool failed = false, unmet = false;
    for (uint32_t index = 0; index < count; index++) {
        const RunResult *run = &arms[index];
        Error broken;
        if (run->code != EXIT_DONE) {
            failed = true;
            list_run(&failures->failed, FAILURES_LISTED, seed, first_arm + index, run->code, run->failure);
        } else if (!run_meets_expectations(question, first_arm + index, run, &broken)) {
            unmet = true;
            list_run(&failures->unmet, UNMET_LISTED, seed, first_arm + index, broken.code, broken.message);
        }
    }
    failures->failed.seeds += failed;
    failures->unmet.seeds += unmet;
    return failed;
}

static void add_list(const FailureList *list, json_t *answer, const char *count_key, const char *list_key) {
    json_object_set_new(answer, count_key, json_integer(list->seeds));
    json_object_set_new(answer, list_key, list->first_few ? json_incref(list->first_few) : json_array());
}

void failures_add_to(const Failures *failures, json_t *answer) {
    add_list(&failures->failed, answer, "failed", "failures");
    add_list(&failures->unmet, answer, "unmet", "unmet_runs");
}

void failures_free(Failures *failures) {
    json_decref(failures->failed.first_few);
    json_decref(failures->unmet.first_few);
}
