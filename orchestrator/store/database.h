// A SQLite file of results, as tables whose every row ends with a checksum of its other cells.
#pragma once

#include "common/base/error.h"

#include <jansson.h>
#include <sqlite3.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_CELLS = 16, MOST_TABLES = 8 };

// `types` has a letter a column: integer, real, text or blob. The checksum follows them.
typedef struct {
    const char *name, *types, *columns;
    const char *key; // if it is of several columns, such as "number, arm"
} DatabaseTable;

// A kind of file. Its tables are named by their places in `tables`.
typedef struct {
    const char *file;  // its name in a folder
    const char *holds; // for messages, such as "a run"
    int32_t application_id, number;
    const DatabaseTable *tables;
    size_t table_count;
    // It has SQLite's plain journal, which is safe on a network file system, and each commit is synced. The
    // writer then waits for readers.
    bool without_log;
} DatabaseFormat;

// Its column says which member counts. A text is `bytes` too.
typedef struct {
    int64_t integer;
    double real;
    const void *bytes;
    size_t size;
} Cell;

Cell cell_text(const char *text);

// A zeroed one is closed. Errors are EXIT_STORAGE in one that is written, and otherwise EXIT_USAGE.
typedef struct {
    const DatabaseFormat *format;
    int32_t number; // of the file's own format, which may be an earlier one
    sqlite3 *connection;
    char *path;
    bool writing;
    bool lacks_log; // it was being written, and no log lies beside it
    sqlite3_stmt *inserts[MOST_TABLES];
} Database;

typedef enum { DATABASE_READ, DATABASE_CREATE, DATABASE_APPEND } DatabaseMode;

// Opens it with a transaction begun. A newer format is refused. Close it after a failure too.
bool database_open(Database *database, const DatabaseFormat *format, const char *folder, DatabaseMode mode,
                   Error *error);
// Drops what was not committed.
void database_close(Database *database);

bool database_execute(Database *database, const char *sql, Error *error);
// The first cell that a statement gives, as text. It must not be NULL.
bool database_ask(Database *database, const char *sql, char *answer, size_t size, Error *error);
// `schema` is "main" or "temp".
bool database_create_table(Database *database, const char *schema, size_t table, Error *error);
// Replaces any row with the same key.
bool database_insert(Database *database, size_t table, const Cell *cells, Error *error);
// The same for a table of a key and a JSON text.
bool database_insert_json(Database *database, size_t table, Cell key, const json_t *json, Error *error);
// Commits, and begins the next transaction.
bool database_commit(Database *database, Error *error);

// Reads every page and row, and counts the rows of each table.
bool database_verify(Database *database, uint64_t *rows, Error *error);
// Both are false. The first sets the error to say that the file is damaged, and how; the second takes the
// message that is there as the how.
bool database_damaged(const Database *database, Error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool database_blame(const Database *database, Error *error);

// Rows of one table. A zeroed cursor is closed. Cells last until it moves.
typedef struct {
    Database *database;
    size_t table;
    sqlite3_stmt *statement;
    bool has_row;
    Cell cells[MOST_CELLS];
} Cursor;

// Closes it, then moves to the first row that the clause, such as "WHERE tick > 3", selects.
bool cursor_open(Cursor *cursor, Database *database, size_t table, Error *error, const char *clause, ...)
    __attribute__((format(printf, 5, 6)));
bool cursor_next(Cursor *cursor, Error *error);
void cursor_close(Cursor *cursor);
