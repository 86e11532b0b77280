// The answer of `tune` on a terminal.
#include "orchestrator/json.h"
#include "orchestrator/studies/tune/tune.h"

static Figure value_text(const json_t *value) {
    return varied_text(&(Varied){.is_flag = json_is_boolean(value)},
                       json_is_true(value) ? 1 : json_number_value(value));
}

static void print_conflict(const json_t *conflict, const json_t *cases) {
    const json_t *checks = json_object_get(conflict, "checks");
    if (json_array_size(checks) == 1) {
        printf("Out of reach within these ranges (the nearest is about %s):\n",
               figure(number_in(conflict, "nearest")).text);
    } else {
        puts("In conflict, as no settings in these ranges meet all of:");
    }
    for (size_t index = 0; index < json_array_size(checks); index++) {
        const json_t *check = json_array_get(checks, index);
        size_t number = (size_t)integer_in(check, "case");
        printf("  %s: %s\n", text_in(json_array_get(cases, number), "name"), text_in(check, "expect"));
    }
}

static void print_shortfall(const json_t *answer) {
    const json_t *conflicts = json_object_get(answer, "conflicts");
    VerdictCounts counts = answer_verdicts(answer);
    printf("\nThe targets are not met. Checks on fresh seeds: %zu fail, %zu undecided.\n", counts.failed,
           counts.undecided);
    for (size_t index = 0; index < json_array_size(conflicts); index++) {
        print_conflict(json_array_get(conflicts, index), json_object_get(answer, "cases"));
    }
    if (json_array_size(conflicts) == 0) {
        printf("No conflict was found among them: %s.\n",
               counts.failed ? "a larger --budget or narrower ranges may meet them"
                             : "more --seeds may decide them");
    }
    puts("The nearest settings:\n");
}

static void print_tune(const json_t *answer) {
    answer_print_cases(answer);
    if (flag_in(answer, "met")) {
        puts(
            "\nEvery check passes on seeds that the search never saw. For a scenario, or a suite's `set`:\n");
    } else {
        print_shortfall(answer);
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(answer, "settings"), name, value) {
        const json_t *present =
            json_object_get(json_object_get(json_object_get(answer, "varied"), name), "present");
        bool is_same = json_equal(value, present);
        printf("%s: %s  # %s%s\n", name, value_text(value).text, is_same ? "unchanged" : "was ",
               is_same ? "" : value_text(present).text);
    }
    putchar('\n');
}

static bool give_tune(json_t *answer, AnswerForm form, Error *error) {
    return suite_answer_give(answer, print_tune, form, error);
}

const StudyKind TUNE_STUDY = {
    "tune", "runs", "Dragnet tuning", "viewer/suite/tune.js", .withdraws_answer = true, .give = give_tune};
