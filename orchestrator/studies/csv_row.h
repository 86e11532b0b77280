// Writes CSV a cell at a time.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Start it with its file alone.
typedef struct {
    FILE *file;
    bool is_begun;
} CsvRow;

// One of our own words or numbers, which needs no quotes.
__attribute__((format(printf, 2, 3))) void csv_plain(CsvRow *row, const char *format, ...);
// Any text, or NULL for none. It stays text in a spreadsheet.
void csv_text(CsvRow *row, const char *text);
// NAN is an empty cell.
void csv_number(CsvRow *row, double value, int digits);
// The next cell starts a new row.
void csv_end_row(CsvRow *row);
