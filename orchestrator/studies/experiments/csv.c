// Writes the CSV file.
#include "orchestrator/studies/experiments/csv.h"

#include "orchestrator/json.h"
#include "orchestrator/store/file.h"
#include "orchestrator/studies/csv_row.h"
#include "orchestrator/studies/experiments/comparisons.h"

#include <inttypes.h>
#include <string.h>

enum { DIGITS = 15 };

typedef struct {
    CsvRow row;
    const Question *question;
} RunsCsv;

// Each has a column.
static const json_t *axes_of(const Question *question) {
    return question->axes ? question->axes : question->conditions;
}

static void write_heading(RunsCsv *csv) {
    const Question *question = csv->question;
    csv_plain(&csv->row, "seed,arm");
    for (size_t axis = 0; axis < json_array_size(axes_of(question)); axis++) {
        csv_text(&csv->row, text_in(json_array_get(axes_of(question), axis), "key"));
    }
    csv_plain(&csv->row, "digest,ticks");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        csv_plain(&csv->row, "%s", METRIC_SPECS[metric].name);
    }
    for (uint32_t index = 0; index < question->own.count; index++) {
        csv_text(&csv->row, question->own.names[index]);
    }
    csv_plain(&csv->row, "failure%s%s", question->axes ? ",purpose" : "",
              question->expectations ? ",unmet" : "");
    csv_end_row(&csv->row);
}

static void write_unmet(RunsCsv *csv, uint32_t arm, const RunResult *run) {
    Error broken = {0};
    run_meets_expectations(csv->question, arm, run, &broken);
    for (char *end = broken.message; (end = strchr(end, '\n'));) {
        *end = ';';
    }
    csv_text(&csv->row, broken.message);
}

static bool write_run(void *context, RunId id, const RunResult *run) {
    RunsCsv *csv = context;
    uint32_t arm = id.arm;
    const json_t *axes = csv->question->axes;
    csv_plain(&csv->row, "%" PRIu64, csv->question->first_seed + id.number);
    if (axes) {
        csv_plain(&csv->row, "%u", arm);
    } else {
        csv_plain(&csv->row, "%s", arm % 2 ? "b" : "a");
    }
    for (size_t axis = 0; axis < json_array_size(axes_of(csv->question)); axis++) {
        csv_text(&csv->row,
                 json_string_value(axes_value(axes_of(csv->question), axes ? arm : arm / 2, axis)));
    }
    csv_text(&csv->row, run->digest);
    csv_number(&csv->row, run->tally.sums[SUM_TICKS], DIGITS);
    for (Metric metric = 0; metric < metric_count(&csv->question->own); metric++) {
        csv_number(&csv->row, metric_value(&run->tally, metric), DIGITS);
    }
    char first_line[sizeof run->failure];
    snprintf(first_line, sizeof first_line, "%.*s", (int)strcspn(run->failure, "\n"), run->failure);
    csv_text(&csv->row, first_line);
    if (axes) {
        csv_text(&csv->row, run->purpose);
    }
    if (csv->question->expectations) {
        write_unmet(csv, arm, run);
    }
    csv_end_row(&csv->row);
    return !ferror(csv->row.file);
}

// All that are stored, except those that ran past the verdict of a test that stops at it: they depend on
// which job was ahead.
static uint32_t seeds_listed(const Question *question, ResultsDb *results) {
    if (!question->until_decided) {
        return results_db_end(results);
    }
    Comparisons comparisons = comparisons_start(question, results);
    Span left = question_span(question);
    results_db_visit(results, &left, comparisons_take, &comparisons);
    comparisons_free(&comparisons);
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
    RunsCsv csv = {.row.file = file.stream, .question = question};
    write_heading(&csv);
    results_db_visit_runs(results, span, write_run, &csv);
    return new_file_close(&file, error) && results_db_check(results, error);
}
