// Keeps all that the page needs as one fact, so that it can be written again from the folder alone.
#include "orchestrator/studies/probe/answer.h"

#include "common/memory.h"
#include "orchestrator/inputs/maps/describe.h"
#include "orchestrator/json.h"
#include "orchestrator/web/report/page.h"
#include "orchestrator/web/report/report.h"

#include <stdlib.h>

#define PROBE_FACT "probe"

void probe_answer_begin(ResultsDb *results) {
    results_db_set_fact(results, PROBE_FACT, json_object());
}

void probe_answer_store(const Study *study, json_t *answer, json_t *tried) {
    json_t *command = json_array();
    for (int index = 0; index < study->argc; index++) {
        json_array_append_new(command, text_json(study->argv[index]));
    }
    results_db_set_fact(study->results, PROBE_FACT,
                        json_pack("{sO sO so so}", "answer", answer, "tried", tried, "command", command,
                                  "map", map_drawing(study->design.groups[0].city)));
}

static void print_finding(const json_t *finding, size_t number) {
    size_t likes = json_array_size(json_object_get(finding, "likes"));
    printf("%2zu. %s.\n    At %g, %g, on %.0f of %.0f fresh seeds", number, text_in(finding, "text"),
           number_in(finding, "x"), number_in(finding, "y"),
           number_in(finding, "rate") * number_in(finding, "seeds"), number_in(finding, "seeds"));
    if (likes > 0) {
        printf(", and %zu other %s like it", likes, likes == 1 ? "chase was" : "chases were");
    }
    printf(".\n    %s\n", text_in(finding, "scenario"));
}

static void print_answer(const json_t *answer) {
    const json_t *findings = json_object_get(answer, "findings");
    size_t count = json_array_size(findings),
           unconfirmed = json_array_size(json_object_get(answer, "unconfirmed"));
    if (count == 0) {
        puts(number_in(answer, "failed") > 0 ? "Nothing was found, but some chases failed."
                                             : "No cheap way to beat the police was found.");
    } else {
        printf("%zu cheap %s to beat the police:\n\n", count, count == 1 ? "way" : "ways");
    }
    for (size_t index = 0; index < count; index++) {
        print_finding(json_array_get(findings, index), index + 1);
    }
    printf("\nIt tried %.0f of the %.0f attempts that %.0f places allow.", number_in(answer, "tried"),
           number_in(answer, "attempts"), number_in(answer, "places"));
    if (unconfirmed > 0) {
        printf(" Fresh seeds did not confirm %zu that worked once.", unconfirmed);
    }
    printf("\n%.0f chases in %.1f s. The page is %s/" REPORT_FILE ".\n", number_in(answer, "chases"),
           number_in(answer, "wall_seconds"), text_in(answer, "out"));
}

static void put_in_folder(json_t *finding, const char *key, const char *folder) {
    char *path = memory_format("%s/%s", folder, text_in(finding, key));
    json_object_set_new(finding, key, text_json(path));
    free(path);
}

static bool passes(const json_t *answer, Error *error) {
    const json_t *failure = json_array_get(json_object_get(answer, "failures"), 0);
    size_t findings = json_array_size(json_object_get(answer, "findings"));
    if (failure) {
        return fail(error, (ExitCode)number_in(failure, "code"),
                    "%.0f of the chases failed; the first, seed %lld: %s", number_in(answer, "failed"),
                    json_integer_value(json_object_get(failure, "seed")), text_in(failure, "message"));
    }
    return findings == 0 || fail(error, EXIT_UNMET, "there %s %zu finding%s", findings == 1 ? "is" : "are",
                                 findings, findings == 1 ? "" : "s");
}

bool probe_answer_give(ResultsDb *results, const char *folder, bool as_json, Error *error) {
    json_t *data = results_db_fact(results, PROBE_FACT), *seconds = results_db_fact(results, "wall_seconds");
    json_t *answer = json_object_get(data, "answer"), *findings = json_object_get(answer, "findings");
    char *page = memory_format("%s/" REPORT_FILE, folder);
    json_object_update_new(
        answer, json_pack("{sf so}", "wall_seconds", json_number_value(seconds), "out", text_json(folder)));
    bool ok = results_db_check(results, error) &&
              (answer || fail(error, EXIT_UNMET, "the probe in %s is unfinished; its command goes on with it",
                              folder)) &&
              answer_page_write("Dragnet probe", "viewer/probe/main.js", data, page, error);
    for (size_t index = 0; index < json_array_size(findings); index++) {
        put_in_folder(json_array_get(findings, index), "scenario", folder);
        put_in_folder(json_array_get(findings, index), "page", folder);
    }
    if (ok && as_json) {
        print_json_line(json_incref(answer));
    } else if (ok) {
        print_answer(answer);
    }
    ok = ok && passes(answer, error);
    free(page);
    json_decref(seconds);
    json_decref(data);
    return ok;
}

bool probe_is_in(const char *folder) {
    Error error;
    ResultsDb *results = results_db_open(folder, false, &error);
    json_t *fact = results ? results_db_fact(results, PROBE_FACT) : NULL;
    bool is_probe = fact;
    json_decref(fact);
    results_db_close(results);
    return is_probe;
}

bool probe_give_again(const char *folder, Error *error) {
    ResultsDb *results = results_db_open(folder, false, error);
    bool ok = results && probe_answer_give(results, folder, false, error);
    results_db_close(results);
    return ok;
}
