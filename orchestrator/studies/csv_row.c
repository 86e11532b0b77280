// Parts and quotes the cells of a CSV file.
#include "orchestrator/studies/csv_row.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void begin_cell(CsvRow *row) {
    fputs(row->is_begun ? "," : "", row->file);
    row->is_begun = true;
}

void csv_plain(CsvRow *row, const char *format, ...) {
    begin_cell(row);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(row->file, format, arguments);
    va_end(arguments);
}

// A spreadsheet would run a text that starts like a formula, unless an apostrophe comes first.
void csv_text(CsvRow *row, const char *text) {
    text = text ? text : "";
    char *end = NULL;
    strtod(text, &end);
    csv_plain(row, "\"%s", *end && strchr("=+-@\t\r", text[0]) ? "'" : "");
    for (; *text; text++) {
        fprintf(row->file, *text == '"' ? "\"%c" : "%c", *text);
    }
    fputc('"', row->file);
}

void csv_number(CsvRow *row, double value, int digits) {
    begin_cell(row);
    if (!isnan(value)) {
        fprintf(row->file, "%.*g", digits, value);
    }
}

void csv_end_row(CsvRow *row) {
    fputc('\n', row->file);
    row->is_begun = false;
}
