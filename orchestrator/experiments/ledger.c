// The experiment's tables. The journal is SQLite's plain one, which is safe on a network file system.
#include "orchestrator/experiments/ledger.h"

#include "common/memory.h"
#include "orchestrator/store/sqlite_file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define LEDGER_FORMAT 1
#define LEDGER_APPLICATION_ID 0x44524558 // "DREX"
#define TEXT_OF(macro) SPELLED(macro)
#define SPELLED(text) #text
#define SUM_COLUMN(name) ", " #name " REAL"
#define SUM_LISTED(name) ", " #name
#define SUM_PLACE(name) ", ?"

// clang-format off
static const char SCHEMA[] =
    "PRAGMA application_id = " TEXT_OF(LEDGER_APPLICATION_ID) ";"
    "PRAGMA user_version = " TEXT_OF(LEDGER_FORMAT) ";"
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);"
    "CREATE TABLE runs (number INTEGER, arm INTEGER, seed INTEGER, code INTEGER, failure TEXT, digest TEXT, "
        "outputs TEXT" SUM_NAMES(SUM_COLUMN) ", PRIMARY KEY (number, arm)) WITHOUT ROWID;"
    "CREATE TABLE chases (number INTEGER, arm INTEGER, chase INTEGER, outcome TEXT, stars INTEGER, "
        "seconds REAL, x REAL, y REAL, PRIMARY KEY (number, arm, chase)) WITHOUT ROWID;";
// clang-format on

typedef enum {
    GET_FACT,
    SET_FACT,
    ADD_RUN,
    ADD_CHASE,
    HAS_RUN,
    COUNT_RUNS,
    GET_SEED,
    GET_ENDS,
    GET_FORMAT,
    QUERY_COUNT
} Query;

#define IN_SPAN "number >= ?1 AND number < ?2 AND arm >= ?3 AND arm < ?4"
static const char *const QUERIES[QUERY_COUNT] = {
    [GET_FACT] = "SELECT value FROM facts WHERE name = ?",
    [SET_FACT] = "REPLACE INTO facts VALUES (?, ?)",
    [ADD_RUN] = "INSERT OR IGNORE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?" SUM_NAMES(SUM_PLACE) ")",
    [ADD_CHASE] = "INSERT INTO chases VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
    [HAS_RUN] = "SELECT 1 FROM runs WHERE number = ? AND arm = ?",
    [COUNT_RUNS] = "SELECT count(*) FROM runs WHERE " IN_SPAN,
    [GET_SEED] = "SELECT code, failure, digest, outputs" SUM_NAMES(SUM_LISTED) " FROM runs WHERE " IN_SPAN
                                                                               " ORDER BY number, arm",
    [GET_ENDS] = "SELECT outcome, x, y, seed FROM chases JOIN runs USING (number, arm) WHERE " IN_SPAN
                 " AND outcome != 'unfinished' ORDER BY number, arm, chase",
    [GET_FORMAT] = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM "
                   "pragma_application_id, pragma_user_version",
};

struct Ledger {
    sqlite3 *connection;
    sqlite3_stmt *statements[QUERY_COUNT];
    char *path;
    int lock; // on the folder
    bool writing;
    Error fault;
};

static bool is_sound(const Ledger *ledger) {
    return ledger->fault.code == EXIT_DONE;
}

static bool went_well(Ledger *ledger, int status) {
    if (is_sound(ledger) && status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) {
        bool damaged = status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR;
        error_set(&ledger->fault, damaged || !ledger->writing ? EXIT_USAGE : EXIT_STORAGE, "%s %s: %s",
                  ledger->path,
                  damaged           ? "is damaged"
                  : ledger->writing ? "cannot be written"
                                    : "cannot be read",
                  sqlite3_errmsg(ledger->connection));
    }
    return is_sound(ledger);
}

static void execute(Ledger *ledger, const char *sql) {
    if (is_sound(ledger)) {
        went_well(ledger, sqlite3_exec(ledger->connection, sql, NULL, NULL, NULL));
    }
}

// After a fault it may be NULL, which SQLite's binding calls take.
static sqlite3_stmt *begin(Ledger *ledger, Query query) {
    sqlite3_stmt **statement = &ledger->statements[query];
    if (!*statement && is_sound(ledger)) {
        went_well(ledger, sqlite3_prepare_v2(ledger->connection, QUERIES[query], -1, statement, NULL));
    }
    sqlite3_reset(*statement);
    return *statement;
}

static sqlite3_stmt *begin_with(Ledger *ledger, Query query, const int64_t *numbers, int count) {
    sqlite3_stmt *statement = begin(ledger, query);
    for (int index = 0; index < count; index++) {
        sqlite3_bind_int64(statement, index + 1, numbers[index]);
    }
    return statement;
}

static sqlite3_stmt *begin_span(Ledger *ledger, Query query, Span span) {
    return begin_with(ledger, query, (int64_t[]){span.first, span.end, span.first_arm, span.end_arm}, 4);
}

static bool next_row(Ledger *ledger, sqlite3_stmt *statement) {
    int status = is_sound(ledger) ? sqlite3_step(statement) : SQLITE_DONE;
    return went_well(ledger, status) && status == SQLITE_ROW;
}

static const char *text_at(sqlite3_stmt *statement, int column) {
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return text ? text : "";
}

bool ledger_check(const Ledger *ledger, Error *error) {
    return is_sound(ledger) || fail(error, ledger->fault.code, "%s", ledger->fault.message);
}

bool ledger_exists(const char *folder) {
    char *path = memory_format("%s/" LEDGER_FILE, folder);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

static void check_format(Ledger *ledger) {
    sqlite3_stmt *row = begin(ledger, GET_FORMAT);
    if (!next_row(ledger, row)) {
        return;
    }
    int application = sqlite3_column_int(row, 0), format = sqlite3_column_int(row, 1),
        tables = sqlite3_column_int(row, 2);
    sqlite3_reset(row);
    if (!tables && ledger->writing) {
        execute(ledger, SCHEMA);
    } else if (application != LEDGER_APPLICATION_ID) {
        error_set(&ledger->fault, EXIT_USAGE, "%s is damaged, or is not an experiment", ledger->path);
    } else if (format > LEDGER_FORMAT) {
        error_set(&ledger->fault, EXIT_USAGE,
                  "%s has format %d, from a newer Dragnet; this one reads format %d", ledger->path, format,
                  LEDGER_FORMAT);
    }
}

Ledger *ledger_open(const char *folder, bool writing, Error *error) {
    const int patience_ms = 10000;
    Ledger *ledger = memory_zeroed(1, sizeof *ledger);
    ledger->path = sqlite_file_path(folder, LEDGER_FILE);
    ledger->writing = writing;
    ledger->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (writing && flock(ledger->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        error_set(&ledger->fault, EXIT_USAGE, "another command is still running the experiment in %s",
                  folder);
    } else {
        // A reader too may have to roll back what a killed writer left half done.
        int flags = SQLITE_OPEN_READWRITE | (writing ? SQLITE_OPEN_CREATE : 0);
        went_well(ledger, sqlite_file_open(ledger->path, &ledger->connection, flags, patience_ms));
    }
    execute(ledger, "PRAGMA cache_size = -512; BEGIN");
    check_format(ledger);
    if (!ledger_check(ledger, error)) {
        ledger_close(ledger);
        return NULL;
    }
    return ledger;
}

void ledger_close(Ledger *ledger) {
    if (!ledger) {
        return;
    }
    for (Query query = 0; query < QUERY_COUNT; query++) {
        sqlite3_finalize(ledger->statements[query]);
    }
    sqlite3_close(ledger->connection);
    close(ledger->lock);
    free(ledger->path);
    free(ledger);
}

bool ledger_commit(Ledger *ledger, Error *error) {
    for (Query query = 0; query < QUERY_COUNT; query++) {
        sqlite3_reset(ledger->statements[query]);
    }
    execute(ledger, "COMMIT; BEGIN");
    return ledger_check(ledger, error);
}

json_t *ledger_fact(Ledger *ledger, const char *name) {
    sqlite3_stmt *row = begin(ledger, GET_FACT);
    sqlite3_bind_text(row, 1, name, -1, SQLITE_STATIC);
    return next_row(ledger, row) ? json_loads(text_at(row, 0), JSON_DECODE_ANY, NULL) : NULL;
}

void ledger_set_fact(Ledger *ledger, const char *name, json_t *value) {
    sqlite3_stmt *row = begin(ledger, SET_FACT);
    sqlite3_bind_text(row, 1, name, -1, SQLITE_STATIC);
    sqlite3_bind_text(row, 2, json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY), -1, free);
    next_row(ledger, row);
    json_decref(value);
}

// Binds a list's values from `place` on, and NULL where it is too short.
static void bind_values(sqlite3_stmt *row, int place, const json_t *list) {
    for (size_t index = 0; place <= sqlite3_bind_parameter_count(row); index++, place++) {
        const json_t *value = json_array_get(list, index);
        if (json_is_number(value)) {
            sqlite3_bind_double(row, place, json_number_value(value));
        } else {
            sqlite3_bind_text(row, place, json_string_value(value), -1, SQLITE_STATIC);
        }
    }
}

bool ledger_add(Ledger *ledger, uint64_t first_seed, json_t *record) {
    json_int_t number = 0, arm = 0, code = 0;
    const char *texts[3] = {0};
    json_t *sums = NULL, *chases = NULL;
    if (json_unpack(record, "{sI sI s?I s?s s?s s?s s?o s?o}", "number", &number, "arm", &arm, "code", &code,
                    "failure", &texts[0], "digest", &texts[1], "outputs", &texts[2], "sums", &sums, "chases",
                    &chases) != 0 ||
        (!code && json_array_size(sums) != SUM_COUNT)) {
        return false;
    }
    sqlite3_stmt *row = begin_with(
        ledger, ADD_RUN, (int64_t[]){number, arm, (int64_t)(first_seed + (uint64_t)number), code}, 4);
    for (int index = 0; index < 3; index++) {
        sqlite3_bind_text(row, 5 + index, texts[index], -1, SQLITE_STATIC);
    }
    bind_values(row, 8, sums);
    next_row(ledger, row);
    size_t count = is_sound(ledger) && sqlite3_changes(ledger->connection) ? json_array_size(chases) : 0;
    for (size_t index = 0; index < count; index++) {
        row = begin_with(ledger, ADD_CHASE, (int64_t[]){number, arm, (int64_t)index}, 3);
        bind_values(row, 4, json_array_get(chases, index));
        next_row(ledger, row);
    }
    return true;
}

void ledger_forget_failures(Ledger *ledger) {
    execute(ledger, "DELETE FROM runs WHERE code != 0");
}

bool ledger_has(Ledger *ledger, Ticket ticket) {
    return next_row(ledger, begin_with(ledger, HAS_RUN, (int64_t[]){ticket.number, ticket.arm}, 2));
}

uint64_t ledger_count(Ledger *ledger, Span span) {
    sqlite3_stmt *row = begin_span(ledger, COUNT_RUNS, span);
    return next_row(ledger, row) ? (uint64_t)sqlite3_column_int64(row, 0) : 0;
}

static bool read_result(Ledger *ledger, sqlite3_stmt *row, RunResult *result) {
    if (!next_row(ledger, row)) {
        return false;
    }
    result->code = (ExitCode)sqlite3_column_int(row, 0);
    snprintf(result->failure, sizeof result->failure, "%s", text_at(row, 1));
    snprintf(result->digest, sizeof result->digest, "%s", text_at(row, 2));
    snprintf(result->outputs, sizeof result->outputs, "%s", text_at(row, 3));
    for (int sum = 0; sum < SUM_COUNT; sum++) {
        bool known = sqlite3_column_type(row, 4 + sum) != SQLITE_NULL;
        result->tally.sums[sum] = known ? sqlite3_column_double(row, 4 + sum) : NAN;
    }
    return true;
}

bool ledger_visit(Ledger *ledger, Span *span, SeedVisitor *visit, void *context) {
    uint32_t count = span->end_arm - span->first_arm;
    RunResult *arms = memory_zeroed(count, sizeof *arms);
    bool whole = true, wanted = true;
    while (whole && wanted && span->first < span->end) {
        sqlite3_stmt *rows = begin_span(ledger, GET_SEED,
                                        (Span){span->first, span->first + 1, span->first_arm, span->end_arm});
        for (uint32_t arm = 0; whole && arm < count; arm++) {
            whole = read_result(ledger, rows, &arms[arm]);
        }
        wanted = !whole || visit(context, span->first++, arms);
    }
    free(arms);
    return wanted;
}

json_t *ledger_chase_ends(Ledger *ledger, Span span, uint32_t most) {
    json_t *ends = json_array();
    sqlite3_stmt *row = begin_span(ledger, GET_ENDS, span);
    while (json_array_size(ends) < most && next_row(ledger, row)) {
        if (json_array_append_new(ends, json_pack("[sIIs]", text_at(row, 0), sqlite3_column_int64(row, 1),
                                                  sqlite3_column_int64(row, 2), text_at(row, 3))) != 0) {
            break;
        }
    }
    return ends;
}
