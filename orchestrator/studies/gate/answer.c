// Stores, writes and prints the verdicts on a suite.
#include "orchestrator/studies/gate/answer.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/figures.h"
#include "orchestrator/studies/gate/junit.h"
#include "orchestrator/web/report/page.h"
#include "orchestrator/web/report/report.h"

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
                         json_is_true(json_object_get(check, "each_run")) ? " of runs break it" : "");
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
               json_integer_value(json_object_get(failure, "seed")), (int)strcspn(message, "\n"), message);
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

const SuiteStudy GATE_STUDY = {"gate", "Dragnet gate", "viewer/suite/gate.js", print_gate};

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

// `stored` has the `answer` and the `command`.
static bool give(const SuiteStudy *kind, const json_t *stored, const char *folder, AnswerForm form,
                 Error *error) {
    json_t *answer = json_object_get(stored, "answer");
    json_object_set_new(answer, "out", text_json(folder));
    char *page = memory_format("%s/" REPORT_FILE, folder), *junit = memory_format("%s/" JUNIT_FILE, folder);
    bool written = answer_page_write(kind->title, kind->script, stored, page, error) &&
                   junit_write(answer, junit, error);
    if (written && form.as_json) {
        print_json_line(json_incref(answer));
    } else if (written) {
        kind->print(answer);
        printf("%.0f runs in %.1f s. The page is %s, with " JUNIT_FILE " beside it.\n",
               number_in(answer, "runs"), number_in(answer, "wall_seconds"), page);
    }
    free(page);
    free(junit);
    return written && (!form.junit || junit_write(answer, form.junit, error)) && passes(answer, error);
}

bool suite_study_open(Study *study, const SuiteStudy *kind, Error *error) {
    if (!study_open(study, NULL, NULL, error)) {
        return false;
    }
    if (!study->is_new) {
        Span all = {0, UINT32_MAX, 0, (uint32_t)study->design.arm_count};
        fprintf(stderr, "Resuming %s, which has %.0f runs.\n", study->folder,
                (double)results_db_count(study->results, all));
    }
    results_db_set_fact(study->results, kind->command, json_object());
    return results_db_commit(study->results, error);
}

bool suite_study_finish(Study *study, const SuiteStudy *kind, json_t *answer, AnswerForm form, Error *error) {
    json_t *command = json_array();
    for (int index = 0; index < study->argc; index++) {
        json_array_append_new(command, text_json(study->argv[index]));
    }
    json_t *stored = json_pack("{so so}", "answer", answer, "command", command);
    results_db_set_fact(study->results, kind->command, json_incref(stored));
    bool ok = study_finish(study, error) && give(kind, stored, study->folder, form, error);
    json_decref(stored);
    return ok;
}

static json_t *read_stored(const char *folder, const SuiteStudy *kind, Error *error) {
    ResultsDb *results = results_db_open(folder, false, error);
    json_t *stored = results ? results_db_fact(results, kind->command) : NULL;
    results_db_close(results);
    return stored;
}

bool suite_study_is_in(const char *folder, const SuiteStudy *kind) {
    Error left_to_the_caller;
    json_t *stored = read_stored(folder, kind, &left_to_the_caller);
    bool found = stored;
    json_decref(stored);
    return found;
}

bool suite_study_answer_again(const char *folder, const SuiteStudy *kind, Error *error) {
    json_t *stored = read_stored(folder, kind, error);
    bool ok = json_is_object(json_object_get(stored, "answer"))
                  ? give(kind, stored, folder, (AnswerForm){0}, error)
                  : fail(error, EXIT_UNMET, "%s is unfinished; the same `dragnet %s` command goes on with it",
                         folder, kind->command);
    json_decref(stored);
    return ok;
}
