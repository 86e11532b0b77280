// Opens a SQLite file of results, and writes and reads its checksummed rows.
#include "orchestrator/store/database.h"

#include "orchestrator/store/sqlite_file.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

enum { BUSY_MILLISECONDS = 3000, LONGEST_READ_MILLISECONDS = 600000 };

Cell cell_text(const char *text) {
    return (Cell){.bytes = text, .size = strlen(text)};
}

bool database_blame(const Database *database, Error *error) {
    error->code = EXIT_USAGE;
    if (database->lacks_log) {
        error_prefix(error,
                     "%s was still being written, and its latest part is in %s-wal, which is missing; copy "
                     "the whole folder. By itself it is damaged: ",
                     database->path, database->format->file);
    } else {
        error_prefix(error, "%s is damaged: ", database->path);
    }
    return false;
}

bool database_damaged(const Database *database, Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return database_blame(database, error);
}

static bool refused(const Database *database, Error *error) {
    const char *cause = sqlite3_errmsg(database->connection);
    int code = sqlite3_errcode(database->connection), number = sqlite3_system_errno(database->connection);
    if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && number != 0) {
        cause = strerror(number);
    }
    if (database->writing) {
        return fail(error, EXIT_STORAGE, "cannot write %s: %s", database->path, cause);
    }
    if (code == SQLITE_CANTOPEN || code == SQLITE_BUSY || code == SQLITE_READONLY || code == SQLITE_IOERR) {
        return fail(error, EXIT_USAGE, "cannot read %s: %s", database->path, cause);
    }
    return database_damaged(database, error, "%s", cause);
}

bool database_execute(Database *database, const char *sql, Error *error) {
    return sqlite3_exec(database->connection, sql, NULL, NULL, NULL) == SQLITE_OK || refused(database, error);
}

bool database_ask(Database *database, const char *sql, char *answer, size_t size, Error *error) {
    sqlite3_stmt *statement = NULL;
    bool ok = (sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL) == SQLITE_OK &&
               sqlite3_step(statement) == SQLITE_ROW) ||
              refused(database, error);
    snprintf(answer, size, "%s", ok ? (const char *)sqlite3_column_text(statement, 0) : "");
    sqlite3_finalize(statement);
    return ok;
}

static bool check_format(Database *database, Error *error) {
    char application[16], format[16];
    if (!database_ask(database, "PRAGMA application_id", application, sizeof application, error) ||
        !database_ask(database, "PRAGMA user_version", format, sizeof format, error)) {
        return false;
    }
    long number = strtol(format, NULL, 10);
    if (strtol(application, NULL, 10) != database->format->application_id || number < 1) {
        return database->lacks_log ? database_damaged(database, error, "it holds nothing")
                                   : fail(error, EXIT_USAGE, "%s is damaged, or is not %s of Dragnet's",
                                          database->path, database->format->holds);
    }
    database->number = (int32_t)number;
    return number <= database->format->number ||
           fail(error, EXIT_USAGE,
                "%s is in format %ld, which is newer than this Dragnet (%s) reads: format %d", database->path,
                number, DRAGNET_VERSION, database->format->number);
}

bool database_create_table(Database *database, const char *schema, size_t table, Error *error) {
    const DatabaseTable *spec = &database->format->tables[table];
    char sql[512];
    snprintf(sql, sizeof sql, "CREATE TABLE %s.%s (%s, checksum INTEGER%s%s%s)", schema, spec->name,
             spec->columns, spec->key ? ", PRIMARY KEY (" : "", spec->key ? spec->key : "",
             spec->key ? ")" : "");
    return database_execute(database, sql, error);
}

static bool create_tables(Database *database, Error *error) {
    char sql[512];
    snprintf(sql, sizeof sql, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             database->format->application_id, database->format->number);
    bool ok = database_execute(database, sql, error);
    for (size_t table = 0; ok && table < database->format->table_count; table++) {
        ok = database_create_table(database, "main", table, error);
    }
    return ok;
}

static bool open_to_read(Database *database, Error *error) {
    database->lacks_log = sqlite_file_lacks_log(database->path);
    // With a plain journal, a reader too may have to roll back what a killed writer left half done.
    int status = database->format->without_log
                     ? sqlite_file_open(database->path, &database->connection, SQLITE_OPEN_READWRITE,
                                        BUSY_MILLISECONDS)
                     : sqlite_file_read(database->path, &database->connection, BUSY_MILLISECONDS);
    return (status == SQLITE_OK || refused(database, error)) &&
           database_execute(database, "PRAGMA cell_size_check = ON; BEGIN", error) &&
           check_format(database, error);
}

bool database_open(Database *database, const DatabaseFormat *format, const char *folder, DatabaseMode mode,
                   Error *error) {
    INVARIANT(format->table_count <= MOST_TABLES);
    *database = (Database){.format = format,
                           .number = format->number,
                           .path = sqlite_file_path(folder, format->file),
                           .writing = mode != DATABASE_READ};
    struct stat status;
    errno = 0;
    if (mode != DATABASE_CREATE && (stat(database->path, &status) != 0 || !S_ISREG(status.st_mode))) {
        return fail(error, EXIT_USAGE, "%s is not the folder of %s: %s: %s", folder, format->holds,
                    database->path, errno ? strerror(errno) : "not a file");
    }
    if (mode == DATABASE_READ) {
        return open_to_read(database, error);
    }
    int flags = SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_READWRITE;
    if (sqlite_file_open(database->path, &database->connection, flags, BUSY_MILLISECONDS) != SQLITE_OK) {
        return refused(database, error);
    }
    if (format->without_log) {
        sqlite3_busy_timeout(database->connection, LONGEST_READ_MILLISECONDS);
        return database_execute(database, "PRAGMA cache_size = -512; BEGIN IMMEDIATE", error) &&
               (mode == DATABASE_APPEND || create_tables(database, error));
    }
    // The log keeps the file whole when the process dies, and lets it be read as it is written. Debian's
    // SQLite would write zeros over every page that is given up.
    return database_execute(database,
                            "PRAGMA page_size = 16384; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF; "
                            "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 128; BEGIN IMMEDIATE",
                            error) &&
           (mode == DATABASE_APPEND || create_tables(database, error));
}

void database_close(Database *database) {
    for (size_t table = 0; table < MOST_TABLES; table++) {
        sqlite3_finalize(database->inserts[table]);
    }
    if (database->writing && database->connection) {
        // Folds the log into the one file, which is synced and then opens in a read-only folder. If a reader
        // or a full disk stands in the way, the log stays beside it and nothing is lost.
        sqlite3_busy_timeout(database->connection, 0);
        sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
        sqlite3_exec(database->connection, "PRAGMA synchronous = NORMAL; PRAGMA journal_mode = DELETE", NULL,
                     NULL, NULL);
    }
    sqlite3_close(database->connection);
    free(database->path);
    *database = (Database){0};
}

bool database_commit(Database *database, Error *error) {
    return database_execute(database, "COMMIT; BEGIN IMMEDIATE", error);
}

static int64_t row_checksum(const char *types, const Cell *cells) {
    uint64_t words[MOST_CELLS];
    size_t count = 0;
    for (; types[count]; count++) {
        if (types[count] == 'i') {
            words[count] = (uint64_t)cells[count].integer;
        } else if (types[count] == 'r') {
            double real = cells[count].real + 0.0; // SQLite gives -0 back as 0
            memcpy(&words[count], &real, sizeof real);
        } else {
            words[count] = XXH3_64bits(cells[count].bytes, cells[count].size);
        }
    }
    return (int64_t)XXH3_64bits(words, count * sizeof *words);
}

static int bind_cell(sqlite3_stmt *statement, int place, char type, const Cell *cell) {
    const void *bytes = cell->bytes ? cell->bytes : ""; // a null pointer would make the cell NULL
    switch (type) {
    case 'i':
        return sqlite3_bind_int64(statement, place, cell->integer);
    case 'r':
        return sqlite3_bind_double(statement, place, cell->real);
    case 't':
        return sqlite3_bind_text64(statement, place, bytes, cell->size, SQLITE_STATIC, SQLITE_UTF8);
    default:
        return sqlite3_bind_blob64(statement, place, bytes, cell->size, SQLITE_STATIC);
    }
}

bool database_insert(Database *database, size_t table, const Cell *cells, Error *error) {
    const char *types = database->format->tables[table].types;
    int count = (int)strlen(types);
    if (!database->inserts[table]) {
        char sql[128];
        snprintf(sql, sizeof sql, "REPLACE INTO %s VALUES (%.*s?)", database->format->tables[table].name,
                 2 * count, "?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,");
        if (sqlite3_prepare_v2(database->connection, sql, -1, &database->inserts[table], NULL) != SQLITE_OK) {
            return refused(database, error);
        }
    }
    sqlite3_stmt *insert = database->inserts[table];
    for (int cell = 0; cell < count; cell++) {
        if (bind_cell(insert, cell + 1, types[cell], &cells[cell]) != SQLITE_OK) {
            return refused(database, error);
        }
    }
    sqlite3_bind_int64(insert, count + 1, row_checksum(types, cells));
    bool ok = sqlite3_step(insert) == SQLITE_DONE || refused(database, error);
    sqlite3_reset(insert);
    return ok;
}

bool database_insert_json(Database *database, size_t table, Cell key, const json_t *json, Error *error) {
    char *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY);
    INVARIANT(text);
    bool ok = database_insert(database, table, (Cell[]){key, cell_text(text)}, error);
    free(text);
    return ok;
}

static bool read_cell(sqlite3_stmt *statement, int place, char type, Cell *cell) {
    int found = sqlite3_column_type(statement, place);
    switch (type) {
    case 'i':
        cell->integer = sqlite3_column_int64(statement, place);
        return found == SQLITE_INTEGER;
    case 'r':
        cell->real = sqlite3_column_double(statement, place);
        return found == SQLITE_FLOAT;
    default:
        cell->bytes =
            type == 't' ? sqlite3_column_text(statement, place) : sqlite3_column_blob(statement, place);
        cell->size = (size_t)sqlite3_column_bytes(statement, place);
        return found == (type == 't' ? SQLITE_TEXT : SQLITE_BLOB);
    }
}

bool cursor_next(Cursor *cursor, Error *error) {
    int status = sqlite3_step(cursor->statement);
    cursor->has_row = false;
    if (status != SQLITE_ROW) {
        return status == SQLITE_DONE || refused(cursor->database, error);
    }
    const char *types = cursor->database->format->tables[cursor->table].types;
    int count = (int)strlen(types);
    bool sound = sqlite3_column_count(cursor->statement) == count + 1;
    for (int cell = 0; sound && cell < count; cell++) {
        sound = read_cell(cursor->statement, cell, types[cell], &cursor->cells[cell]);
    }
    cursor->has_row =
        sound && sqlite3_column_int64(cursor->statement, count) == row_checksum(types, cursor->cells);
    return cursor->has_row ||
           database_damaged(cursor->database, error, "a row of %s does not match its checksum",
                            cursor->database->format->tables[cursor->table].name);
}

bool cursor_open(Cursor *cursor, Database *database, size_t table, Error *error, const char *clause, ...) {
    cursor_close(cursor);
    cursor->database = database;
    cursor->table = table;
    char sql[256];
    int used = snprintf(sql, sizeof sql, "SELECT * FROM %s ", database->format->tables[table].name);
    va_list arguments;
    va_start(arguments, clause);
    vsnprintf(sql + used, sizeof sql - (size_t)used, clause, arguments);
    va_end(arguments);
    if (sqlite3_prepare_v2(database->connection, sql, -1, &cursor->statement, NULL) != SQLITE_OK) {
        return refused(database, error);
    }
    return cursor_next(cursor, error);
}

void cursor_close(Cursor *cursor) {
    sqlite3_finalize(cursor->statement);
    *cursor = (Cursor){0};
}

bool database_verify(Database *database, uint64_t *rows, Error *error) {
    char verdict[8];
    bool ok =
        database_ask(database, "PRAGMA quick_check(1)", verdict, sizeof verdict, error) &&
        (strcmp(verdict, "ok") == 0 || database_damaged(database, error, "its pages do not fit together"));
    Cursor cursor = {0};
    for (size_t table = 0; ok && table < database->format->table_count; table++) {
        ok = cursor_open(&cursor, database, table, error, "ORDER BY rowid");
        for (rows[table] = 0; ok && cursor.has_row; rows[table]++) {
            ok = cursor_next(&cursor, error);
        }
    }
    cursor_close(&cursor);
    return ok;
}
