// A probe's answer, in words or as JSON.

#include "orchestrator/json.h"
#include "orchestrator/path.h"
#include "orchestrator/studies/probe/probe.h"
#include "orchestrator/web/report/page.h"

static void print_finding(const json_t *finding, size_t number) {
    size_t likes = length_in(finding, "likes");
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
    size_t count = json_array_size(findings), unconfirmed = length_in(answer, "unconfirmed");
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
    json_object_set_new(finding, key, text_json(path_in(folder, text_in(finding, key)).text));
}

static bool passes(const json_t *answer, Error *error) {
    const json_t *failure = json_array_get(json_object_get(answer, "failures"), 0);
    size_t findings = length_in(answer, "findings");
    if (failure) {
        return fail(error, (ExitCode)number_in(failure, "code"),
                    "%.0f of the chases failed; the first, seed %lld: %s", number_in(answer, "failed"),
                    integer_in(failure, "seed"), text_in(failure, "message"));
    }
    return findings == 0 || fail(error, EXIT_UNMET, "there %s %zu finding%s", findings == 1 ? "is" : "are",
                                 findings, findings == 1 ? "" : "s");
}

static bool give_probe(json_t *answer, AnswerForm form, Error *error) {
    const json_t *findings = json_object_get(answer, "findings");
    for (size_t index = 0; index < json_array_size(findings); index++) {
        put_in_folder(json_array_get(findings, index), "scenario", form.folder);
        put_in_folder(json_array_get(findings, index), "page", form.folder);
    }
    if (form.as_json) {
        print_json_line(json_incref(answer));
    } else {
        print_answer(answer);
    }
    return passes(answer, error);
}

const StudyKind PROBE_STUDY = {"probe", "chases", "Dragnet probe", "viewer/probe/main.js",
                               .give = give_probe};
