// Writes the CSV file.
#include "orchestrator/experiments/csv.h"

#include "orchestrator/experiments/grid.h"
#include "orchestrator/output/file.h"
#include "orchestrator/output/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *file;
    const Question *question;
    Span span;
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
    fputs(",failure\n", sheet->file);
}

static void write_number(FILE *file, double value) {
    fputc(',', file);
    if (!isnan(value)) {
        fprintf(file, "%.15g", value);
    }
}

static void write_run(const Sheet *sheet, uint32_t number, uint32_t arm, const RunResult *run) {
    const json_t *axes = sheet->question->axes;
    fprintf(sheet->file, "%" PRIu64 ",", sheet->question->first_seed + number);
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
    fputc('\n', sheet->file);
}

static bool write_seed(void *context, uint32_t number, const RunResult *arms) {
    const Sheet *sheet = context;
    for (uint32_t arm = sheet->span.first_arm; arm < sheet->span.end_arm; arm++) {
        write_run(sheet, number, arm, &arms[arm - sheet->span.first_arm]);
    }
    return !ferror(sheet->file);
}

bool csv_write(const char *path, const Question *question, Ledger *ledger, const Span *spans, size_t count,
               Error *error) {
    NewFile file;
    if (!new_file_open(&file, path, error)) {
        return false;
    }
    Sheet sheet = {.file = file.stream, .question = question};
    write_heading(&sheet);
    for (size_t index = 0; index < count; index++) {
        Span left = sheet.span = spans[index];
        if (span_runs(left)) {
            ledger_visit(ledger, &left, write_seed, &sheet);
        }
    }
    return new_file_close(&file, error);
}
