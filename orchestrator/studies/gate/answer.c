// Writes and prints the verdicts on a suite.
#include "orchestrator/studies/gate/answer.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/path.h"
#include "orchestrator/studies/figures.h"
#include "orchestrator/studies/gate/junit.h"
#include "orchestrator/web/report/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

VerdictCounts case_verdicts(const json_t *entry) {
    const json_t *checks = json_object_get(entry, "checks");
    VerdictCounts counts = {.checks = json_array_size(checks)};
    for (size_t index = 0; index < counts.checks; index++) {
        const char *verdict = text_in(json_array_get(checks, index), "verdict");
        counts.failed += strcmp(verdict, "fail") == 0;
        counts.undecided += strcmp(verdict, "fail") != 0 && strcmp(verdict, "pass") != 0;
    }
    return counts;
}

VerdictCounts answer_verdicts(const json_t *answer) {
    const json_t *cases = json_object_get(answer, "cases");
    VerdictCounts total = {0};
    for (size_t index = 0; index < json_array_size(cases); index++) {
        VerdictCounts counts = case_verdicts(json_array_get(cases, index));
        total.checks += counts.checks;
        total.failed += counts.failed;
        total.undecided += counts.undecided;
    }
    return total;
}

char *check_figures(const json_t *check) {
    if (isnan(number_in(check, "value"))) {
        return memory_text("no value");
    }
    Figure value = figure(number_in(check, "value")), low = figure(number_in(check, "low")),
           high = figure(number_in(check, "high"));
    return memory_format("%s (%s to %s)%s", value.text, low.text,
                         isnan(number_in(check, "high")) ? "unknown" : high.text,
                         flag_in(check, "each_run") ? " of runs break it" : "");
}

static void print_case(const json_t *entry) {
    const json_t *checks = json_object_get(entry, "checks"), *failure = json_object_get(entry, "failure");
    printf("%s (%.0f seeds)\n", text_in(entry, "name"), number_in(entry, "seeds"));
    for (size_t index = 0; index < json_array_size(checks); index++) {
        const json_t *check = json_array_get(checks, index);
        const char *reason = text_in(check, "reason");
        char *figures = check_figures(check);
        printf("  %-9s  %-26s %s%s%s\n", text_in(check, "verdict"), text_in(check, "expect"), figures,
               reason[0] ? ": " : "", reason);
        free(figures);
    }
    if (json_is_object(failure)) {
        const char *message = text_in(failure, "message");
        printf("  Failed runs: %.0f. The first, seed %lld: %.*s\n", number_in(entry, "failed"),
               integer_in(failure, "seed"), (int)strcspn(message, "\n"), message);
    }
}

void answer_print_cases(const json_t *answer) {
    const json_t *cases = json_object_get(answer, "cases");
    for (size_t index = 0; index < json_array_size(cases); index++) {
        print_case(json_array_get(cases, index));
    }
}

static void print_gate(const json_t *answer) {
    VerdictCounts counts = answer_verdicts(answer);
    answer_print_cases(answer);
    printf("\nThe suite %s. Checks: %zu pass, %zu fail, %zu undecided.\n",
           counts.failed + counts.undecided ? "does not pass" : "passes",
           counts.checks - counts.failed - counts.undecided, counts.failed, counts.undecided);
}

static bool passes(const json_t *answer, Error *error) {
    const json_t *cases = json_object_get(answer, "cases");
    for (size_t index = 0; index < json_array_size(cases); index++) {
        const json_t *entry = json_array_get(cases, index), *failure = json_object_get(entry, "failure");
        if (json_is_object(failure)) {
            return fail(error, number_in(failure, "code") == EXIT_DESYNC ? EXIT_DESYNC : EXIT_SERVICE,
                        "a run of '%s' failed: %s", text_in(entry, "name"), text_in(failure, "message"));
        }
    }
    VerdictCounts counts = answer_verdicts(answer);
    return (counts.checks > 0 && counts.failed + counts.undecided == 0) ||
           fail(error, EXIT_UNMET, "%zu of %zu checks did not pass", counts.failed + counts.undecided,
                counts.checks);
}

bool suite_answer_give(json_t *answer, void (*print)(const json_t *answer), AnswerForm form, Error *error) {
    if (!junit_write(answer, path_in(form.folder, JUNIT_FILE).text, error)) {
        return false;
    }
    if (form.as_json) {
        print_json_line(json_incref(answer));
    } else {
        print(answer);
        printf("%.0f runs in %.1f s. The page is %s/" REPORT_FILE ", with " JUNIT_FILE " beside it.\n",
               number_in(answer, "runs"), number_in(answer, "wall_seconds"), form.folder);
    }
    return (!form.junit || junit_write(answer, form.junit, error)) && passes(answer, error);
}

static bool give_gate(json_t *answer, AnswerForm form, Error *error) {
    return suite_answer_give(answer, print_gate, form, error);
}

const StudyKind GATE_STUDY = {
    "gate", "runs", "Dragnet gate", "viewer/suite/gate.js", .withdraws_answer = true, .give = give_gate};
