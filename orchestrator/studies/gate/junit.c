// Writes the XML. An undecided check is a failure there, as it is in the exit code.
#include "orchestrator/studies/gate/junit.h"

#include "orchestrator/json.h"
#include "orchestrator/store/file.h"
#include "orchestrator/studies/gate/answer.h"

#include <stdlib.h>
#include <string.h>

// The text is UTF-8, as all of JSON is. XML has no way to write most control characters, U+FFFE or U+FFFF.
static void put_text(FILE *out, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"'\t\n\r", *text)) {
            fprintf(out, "&#%d;", *text);
        } else if (strncmp(text, "\xEF\xBF\xBE", 3) == 0 || strncmp(text, "\xEF\xBF\xBF", 3) == 0) {
            fputc('?', out);
            text += 2;
        } else {
            fputc((unsigned char)*text < ' ' ? '?' : *text, out);
        }
    }
}

static void put_attribute(FILE *out, const char *name, const char *text) {
    fprintf(out, " %s=\"", name);
    put_text(out, text);
    fputc('"', out);
}

static void put_check(FILE *out, const json_t *entry, const json_t *check) {
    const json_t *failure = json_object_get(entry, "failure");
    const char *verdict = text_in(check, "verdict"), *reason = text_in(check, "reason");
    char *figures = check_figures(check);
    fputs("    <testcase", out);
    put_attribute(out, "classname", text_in(entry, "name"));
    put_attribute(out, "name", text_in(check, "expect"));
    fputs(">\n", out);
    if (json_is_object(failure)) {
        fputs("      <error type=\"run\"", out);
        put_attribute(out, "message", text_in(failure, "message"));
        fprintf(out, ">seed %lld</error>\n", integer_in(failure, "seed"));
    } else if (strcmp(verdict, "pass") != 0) {
        fputs("      <failure", out);
        put_attribute(out, "type", verdict);
        put_attribute(out, "message", figures);
        fputc('>', out);
        put_text(out, reason);
        fputs("</failure>\n", out);
    }
    fprintf(out, "      <system-out>%s over %.0f seeds</system-out>\n    </testcase>\n", figures,
            number_in(entry, "seeds"));
    free(figures);
}

static size_t errors_of(const json_t *entry) {
    return json_is_object(json_object_get(entry, "failure")) ? case_verdicts(entry).checks : 0;
}

static void put_counts(FILE *out, VerdictCounts counts, size_t errors) {
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", counts.checks,
            counts.failed + counts.undecided - errors, errors);
}

static void put_case(FILE *out, const json_t *entry) {
    const json_t *checks = json_object_get(entry, "checks");
    fputs("  <testsuite", out);
    put_attribute(out, "name", text_in(entry, "name"));
    put_counts(out, case_verdicts(entry), errors_of(entry));
    fputs(">\n", out);
    for (size_t index = 0; index < json_array_size(checks); index++) {
        put_check(out, entry, json_array_get(checks, index));
    }
    fputs("  </testsuite>\n", out);
}

bool junit_write(const json_t *answer, const char *path, Error *error) {
    NewFile file;
    if (!new_file_open(&file, path, error)) {
        return false;
    }
    const json_t *cases = json_object_get(answer, "cases");
    size_t errors = 0;
    for (size_t index = 0; index < json_array_size(cases); index++) {
        errors += errors_of(json_array_get(cases, index));
    }
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", file.stream);
    put_attribute(file.stream, "name", text_in(answer, "suite"));
    put_counts(file.stream, answer_verdicts(answer), errors);
    fprintf(file.stream, " time=\"%.3f\">\n", number_in(answer, "wall_seconds"));
    for (size_t index = 0; index < json_array_size(cases); index++) {
        put_case(file.stream, json_array_get(cases, index));
    }
    fputs("</testsuites>\n", file.stream);
    return new_file_close(&file, error);
}
