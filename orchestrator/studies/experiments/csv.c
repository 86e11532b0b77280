// Writes the CSV file.
#include "orchestrator/studies/experiments/csv.h"

#include "orchestrator/json.h"
#include "orchestrator/store/file.h"
#include "orchestrator/studies/experiments/comparison.h"
#include "orchestrator/studies/experiments/grid.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *file;
    const Question *question;
} Sheet;

// A spreadsheet would run a text that starts like a formula, unless an apostrophe comes first.
static void write_text(FILE *file, const char *text) {
    text = text ? text : "";
    char *end = NULL;
    strtod(text, &end);
    fputs(*end && strchr("=+-@\t\r", text[0]) ? ",\"'" : ",\"", file);
    for (; *text; text++) {
        fprintf(file, *text == '"' ? "\"%c" : "%c", *text);
    }
    fputc('"', file);
}

static void write_heading(const Sheet *sheet) {
    fputs("seed,arm", sheet->file);
    for (size_t axis = 0; axis < json_array_size(sheet->question->axes); axis++) {
        write_text(sheet->file, text_in(json_array_get(sheet->question->axes, axis), "key"));
    }
    fputs(",digest,ticks", sheet->file);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        fprintf(sheet->file, ",%s", METRIC_SPECS[metric].name);
    }
    fprintf(sheet->file, ",failure%s%s\n", sheet->question->axes ? ",purpose" : "",
            sheet->question->expectations ? ",unmet" : "");
}

static void write_number(FILE *file, double value) {
    fputc(',', file);
    if (!isnan(value)) {
        fprintf(file, "%.15g", value);
    }
}

static void write_unmet(const Sheet *sheet, uint32_t arm, const RunResult *run) {
    Error broken = {0};
    run_meets_expectations(sheet->question, arm, run, &broken);
    for (char *end = broken.message; (end = strchr(end, '\n'));) {
        *end = ';';
    }
    write_text(sheet->file, broken.message);
}

static bool write_run(void *context, RunId id, const RunResult *run) {
    const Sheet *sheet = context;
    uint32_t arm = id.arm;
    const json_t *axes = sheet->question->axes;
    fprintf(sheet->file, "%" PRIu64 ",", sheet->question->first_seed + id.number);
    if (axes) {
        fprintf(sheet->file, "%u", arm);
    } else {
        fputs(arm ? "b" : "a", sheet->file);
    }
    for (size_t axis = 0; axis < json_array_size(axes); axis++) {
        write_text(sheet->file, json_string_value(grid_value(axes, arm, axis)));
    }
    write_text(sheet->file, run->digest);
    write_number(sheet->file, run->tally.sums[SUM_TICKS]);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        write_number(sheet->file, metric_value(&run->tally, metric));
    }
    char first_line[sizeof run->failure];
    snprintf(first_line, sizeof first_line, "%.*s", (int)strcspn(run->failure, "\n"), run->failure);
    write_text(sheet->file, first_line);
    if (axes) {
        write_text(sheet->file, run->purpose);
    }
    if (sheet->question->expectations) {
        write_unmet(sheet, arm, run);
    }
    fputc('\n', sheet->file);
    return !ferror(sheet->file);
}

// All that are stored, except those that ran past the verdict of a test that stops at it: they depend on
// which job was ahead.
static uint32_t seeds_listed(const Question *question, ResultsDb *results) {
    if (!question->until_decided) {
        return results_db_end(results);
    }
    Comparison comparison = {.question = question};
    Span left = question_span(question);
    results_db_visit(results, &left, comparison_take, &comparison);
    comparison_free(&comparison);
    json_t *fact = results_db_fact(results, "seeds_listed");
    uint32_t earlier = (uint32_t)json_integer_value(fact);
    json_decref(fact);
    return left.first > earlier ? left.first : earlier;
}

void csv_keep_rows(const Question *earlier, ResultsDb *results) {
    results_db_set_fact(results, "seeds_listed", json_integer(seeds_listed(earlier, results)));
}

bool csv_write(const char *path, const Question *question, ResultsDb *results, Error *error) {
    Span span = question_span(question);
    span.end = seeds_listed(question, results);
    NewFile file;
    if (!results_db_check(results, error) || !new_file_open(&file, path, error)) {
        return false;
    }
    Sheet sheet = {.file = file.stream, .question = question};
    write_heading(&sheet);
    results_db_visit_runs(results, span, write_run, &sheet);
    return new_file_close(&file, error) && results_db_check(results, error);
}
