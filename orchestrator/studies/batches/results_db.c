// Writes and reads an experiment's rows.
#include "orchestrator/studies/batches/results_db.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/path.h"
#include "orchestrator/store/results_folder.h"
#include "orchestrator/studies/batches/results_format.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define IN_SPAN "WHERE number >= %u AND number < %u AND arm >= %u AND arm < %u"
#define BOUNDS_OF(span) (span).first, (span).end, (span).first_arm, (span).end_arm

struct ResultsDb {
    Database database;
    int lock;                      // on the folder
    uint64_t rows[RESULTS_TABLES]; // stored with each commit, so that a lost row shows
    Error fault;
};

static bool is_sound(const ResultsDb *results) {
    return results->fault.code == EXIT_DONE;
}

bool results_db_check(const ResultsDb *results, Error *error) {
    return is_sound(results) || fail(error, results->fault.code, "%s", results->fault.message);
}

// The number that a query gives, or 0 after a fault.
__attribute__((format(printf, 2, 3))) static uint64_t ask(ResultsDb *results, const char *format, ...) {
    char sql[256], answer[24] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sql, sizeof sql, format, arguments);
    va_end(arguments);
    if (is_sound(results)) {
        database_ask(&results->database, sql, answer, sizeof answer, &results->fault);
    }
    return strtoull(answer, NULL, 10);
}

static void insert(ResultsDb *results, ResultsTable table, const Cell *cells) {
    results->rows[table] +=
        is_sound(results) && database_insert(&results->database, table, cells, &results->fault);
}

// The cursor has no row after a fault.
static Cursor rows_in(ResultsDb *results, ResultsTable table, Span span, const char *rest) {
    Cursor cursor = {0};
    if (is_sound(results)) {
        cursor_open(&cursor, &results->database, table, &results->fault, IN_SPAN " %s", BOUNDS_OF(span),
                    rest);
    }
    return cursor;
}

bool results_db_exists(const char *folder) {
    return path_exists(path_in(folder, RESULTS_DB_FILE));
}

bool results_db_is_unfinished(const char *folder, uint64_t fingerprint) {
    ResultsDb results = {0};
    bool found = database_open(&results.database, &RESULTS_DATABASE, folder, DATABASE_READ, &results.fault) &&
                 ask(&results,
                     "SELECT count(*) FROM facts WHERE (name, value) IN (VALUES "
                     "('finished', 'false'), ('fingerprint', '\"%016" PRIx64 "\"'))",
                     fingerprint) == 2;
    database_close(&results.database);
    return found;
}

static json_t *rows_json(const ResultsDb *results) {
    json_t *rows = json_object();
    for (ResultsTable table = 0; table < RESULTS_TABLES; table++) {
        json_object_set_new(rows, RESULTS_DATABASE.tables[table].name,
                            json_integer((json_int_t)results->rows[table]));
    }
    return rows;
}

static void check_rows(ResultsDb *results) {
    json_t *stored = results_db_fact(results, "rows"), *found = rows_json(results);
    if (is_sound(results) && !json_equal(stored, found)) {
        database_damaged(&results->database, &results->fault, "it does not hold as many rows as it says");
    }
    json_decref(stored);
    json_decref(found);
}

static bool open_verified(ResultsDb *results, const char *folder) {
    Database *database = &results->database;
    if (!database_open(database, &RESULTS_DATABASE, folder, DATABASE_READ, &results->fault)) {
        return false;
    }
    // Rows are found through indexes, which only this check compares with their tables.
    if (ask(results, "SELECT integrity_check != 'ok' FROM pragma_integrity_check(1)")) {
        return database_damaged(database, &results->fault, "its pages do not fit together");
    }
    bool is_earlier = database->number < RESULTS_DATABASE.number;
    if (is_sound(results) && (!is_earlier || results_format_upgrade(database, &results->fault)) &&
        database_verify(database, results->rows, &results->fault) && !is_earlier) {
        check_rows(results);
    }
    return is_sound(results);
}

// A command that is killed before its first commit leaves an empty file.
static bool is_begun(ResultsDb *results, const char *folder) {
    FilePath path = path_in(folder, RESULTS_DB_FILE);
    int file = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    struct stat status = {0};
    if (file < 0 || fstat(file, &status) != 0) {
        error_set(&results->fault, EXIT_STORAGE, "cannot write %s: %s", path.text, strerror(errno));
    }
    if (file >= 0) {
        close(file);
    }
    return status.st_size > 0;
}

static void open_to_write(ResultsDb *results, const char *folder) {
    if (!results_folder_lock(folder, "another command is still running the experiment in", &results->lock,
                             &results->fault)) {
        return;
    }
    bool begun = is_begun(results, folder);
    if (!is_sound(results) || (begun && !open_verified(results, folder))) {
        return;
    }
    bool is_earlier = begun && results->database.number < RESULTS_DATABASE.number;
    database_close(&results->database);
    if (database_open(&results->database, &RESULTS_DATABASE, folder,
                      begun ? DATABASE_APPEND : DATABASE_CREATE, &results->fault) &&
        is_earlier) {
        results_format_upgrade(&results->database, &results->fault);
    }
}

typedef struct {
    char text[32];
} SumName;

static SumName name_of_sum(Sum sum) {
#define SUM_TEXT(name) #name,
    static const char *const names[SUM_COUNT] = {SUM_NAMES(SUM_TEXT)};
    SumName name = {0};
    INVARIANT(strlen(names[sum]) < sizeof name.text);
    for (size_t letter = 0; names[sum][letter]; letter++) {
        name.text[letter] = (char)tolower((unsigned char)names[sum][letter]);
    }
    return name;
}

json_t *record_sums(const Tally *tally) {
    json_t *sums = json_object();
    for (Sum sum = 0; sum < SUM_COUNT; sum++) {
        if (isfinite(tally->sums[sum])) {
            json_object_set_new(sums, name_of_sum(sum).text, number_json(tally->sums[sum]));
        }
    }
    for (uint32_t index = 0; index < tally->own.count; index++) {
        if (index == 0) {
            json_object_set_new(sums, "own", json_object());
        }
        json_object_set_new(json_object_get(sums, "own"), tally->own.names[index],
                            number_json(tally->sums[SUM_COUNT + index]));
    }
    return sums;
}

Tally sums_tally(const json_t *sums) {
    Tally tally = {0};
    for (Sum sum = 0; sum < SUM_COUNT; sum++) {
        tally.sums[sum] = number_in(sums, name_of_sum(sum).text);
    }
    json_t *own = json_object_get(sums, "own"), *sum;
    const char *name;
    json_object_foreach(own, name, sum) {
        tally_put_own(&tally, name, json_is_number(sum) ? json_number_value(sum) : NAN);
    }
    return tally;
}

RunId record_id(const json_t *record) {
    return (RunId){(uint32_t)integer_in(record, "number"), (uint32_t)integer_in(record, "arm")};
}

ResultsDb *results_db_open(const char *folder, bool writing, Error *error) {
    ResultsDb *results = memory_zeroed(1, sizeof *results);
    results->lock = -1;
    if (writing) {
        open_to_write(results, folder);
    } else {
        open_verified(results, folder);
    }
    if (!results_db_check(results, error)) {
        results_db_close(results);
        return NULL;
    }
    return results;
}

void results_db_close(ResultsDb *results) {
    if (results) {
        database_close(&results->database);
        close(results->lock);
        free(results);
    }
}

bool results_db_commit(ResultsDb *results, Error *error) {
    results->rows[RESULTS_FACTS] = 1 + ask(results, "SELECT count(*) FROM facts WHERE name != 'rows'");
    results_db_set_fact(results, "rows", rows_json(results));
    if (is_sound(results)) {
        database_commit(&results->database, &results->fault);
    }
    return results_db_check(results, error);
}

json_t *results_db_fact(ResultsDb *results, const char *name) {
    Cursor cursor = {0};
    bool found =
        is_sound(results) &&
        cursor_open(&cursor, &results->database, RESULTS_FACTS, &results->fault, "WHERE name = '%s'", name) &&
        cursor.has_row;
    json_t *value = found ? json_loads(cursor.cells[FACT_VALUE].bytes, JSON_DECODE_ANY, NULL) : NULL;
    cursor_close(&cursor);
    return value;
}

void results_db_set_fact(ResultsDb *results, const char *name, json_t *value) {
    results->rows[RESULTS_FACTS] +=
        is_sound(results) &&
        database_insert_json(&results->database, RESULTS_FACTS, cell_text(name), value, &results->fault);
    json_decref(value);
}

double results_db_wall_seconds(ResultsDb *results) {
    json_t *fact = results_db_fact(results, "wall_seconds");
    double seconds = json_number_value(fact);
    json_decref(fact);
    return seconds;
}

static bool add_chase(ResultsDb *results, RunId id, size_t index, json_t *chase) {
    Cell cells[MOST_CELLS] = {{.integer = id.number}, {.integer = id.arm}, {.integer = (int64_t)index}};
    const char *outcome = NULL;
    int stars = 0;
    if (json_unpack(chase, "[siFFF]", &outcome, &stars, &cells[ENDING_SECONDS].real, &cells[ENDING_X].real,
                    &cells[ENDING_Y].real) != 0) {
        return false;
    }
    cells[ENDING_OUTCOME] = cell_text(outcome);
    cells[ENDING_STARS].integer = stars;
    insert(results, RESULTS_CHASES, cells);
    return true;
}

bool results_db_add(ResultsDb *results, uint64_t first_seed, const char *purpose, json_t *record) {
    int number = 0, arm = 0, code = 0;
    const char *failure = "", *digest = "", *outputs = "";
    json_t *sums = NULL, *chases = NULL;
    if (json_unpack(record, "{si si s?i s?s s?s s?s s?o s?o}", "number", &number, "arm", &arm, "code", &code,
                    "failure", &failure, "digest", &digest, "outputs", &outputs, "sums", &sums, "chases",
                    &chases) != 0 ||
        number < 0 || arm < 0 || (!code && !json_is_object(sums))) {
        return false;
    }
    RunId id = {(uint32_t)number, (uint32_t)arm};
    if (results_db_has(results, id)) {
        return true;
    }
    bool ok = true;
    for (size_t index = 0; ok && index < json_array_size(chases); index++) {
        ok = add_chase(results, id, index, json_array_get(chases, index));
    }
    if (!ok) {
        return database_damaged(&results->database, &results->fault,
                                "it was given a chase that makes no sense");
    }
    char *named = code ? memory_text("{}") : json_dumps(sums, JSON_COMPACT);
    insert(results, RESULTS_RUNS,
           (Cell[]){{.integer = number},
                    {.integer = arm},
                    {.integer = (int64_t)(first_seed + id.number)},
                    {.integer = code},
                    cell_text(failure),
                    cell_text(digest),
                    cell_text(outputs),
                    cell_text(purpose),
                    cell_text(named)});
    free(named);
    return true;
}

// A row is not written while a cursor is on its table, so each is looked up afresh.
void results_db_set_purpose(ResultsDb *results, Span span, const char *purpose) {
    char *other = memory_format("AND purpose != '%s' ORDER BY number, arm LIMIT 1", purpose);
    for (bool found = true; found;) {
        Cursor cursor = rows_in(results, RESULTS_RUNS, span, other);
        Cell cells[MOST_CELLS];
        memcpy(cells, cursor.cells, sizeof cells);
        found = cursor.has_row;
        for (int cell = RESULT_FAILURE; found && cell <= RESULT_SUMS; cell++) {
            cells[cell] = cell_text(memory_text(cell == RESULT_PURPOSE ? purpose : cells[cell].bytes));
        }
        cursor_close(&cursor);
        if (found) {
            span.first = (uint32_t)cells[RESULT_NUMBER].integer;
            database_insert(&results->database, RESULTS_RUNS, cells, &results->fault);
        }
        for (int cell = RESULT_FAILURE; found && cell <= RESULT_SUMS; cell++) {
            free((void *)cells[cell].bytes);
        }
    }
    free(other);
}

void results_db_forget_failures(ResultsDb *results, Span span) {
    char *sql = memory_format("DELETE FROM runs " IN_SPAN " AND code != 0", BOUNDS_OF(span));
    if (is_sound(results) && database_execute(&results->database, sql, &results->fault)) {
        results->rows[RESULTS_RUNS] -= (uint64_t)sqlite3_changes(results->database.connection);
    }
    free(sql);
}

uint32_t results_db_end(ResultsDb *results) {
    return (uint32_t)ask(results, "SELECT ifnull(max(number) + 1, 0) FROM runs");
}

bool results_db_has(ResultsDb *results, RunId id) {
    return ask(results, "SELECT count(*) FROM runs WHERE number = %u AND arm = %u", id.number, id.arm);
}

uint64_t results_db_count(ResultsDb *results, Span span) {
    return ask(results, "SELECT count(*) FROM runs " IN_SPAN, BOUNDS_OF(span));
}

static RunId read_result(const Cell *cells, RunResult *result) {
    result->code = (ExitCode)cells[RESULT_CODE].integer;
    snprintf(result->failure, sizeof result->failure, "%s", (const char *)cells[RESULT_FAILURE].bytes);
    snprintf(result->digest, sizeof result->digest, "%s", (const char *)cells[RESULT_DIGEST].bytes);
    snprintf(result->outputs, sizeof result->outputs, "%s", (const char *)cells[RESULT_OUTPUTS].bytes);
    snprintf(result->purpose, sizeof result->purpose, "%s", (const char *)cells[RESULT_PURPOSE].bytes);
    json_t *sums = json_loads(cells[RESULT_SUMS].bytes, 0, NULL);
    result->tally = sums_tally(sums);
    json_decref(sums);
    return (RunId){(uint32_t)cells[RESULT_NUMBER].integer, (uint32_t)cells[RESULT_ARM].integer};
}

void results_db_visit_runs(ResultsDb *results, Span span, RunVisitor *visit, void *context) {
    Cursor cursor = rows_in(results, RESULTS_RUNS, span, "ORDER BY number, arm");
    RunResult run;
    while (cursor.has_row && visit(context, read_result(cursor.cells, &run), &run)) {
        cursor_next(&cursor, &results->fault);
    }
    cursor_close(&cursor);
}

// Runs, gathered into whole seeds.
typedef struct {
    Span *span;
    SeedVisitor *visit;
    void *context;
    RunResult *arms;
    uint32_t count;
    bool wanted;
} Gathering;

static bool gather(void *context, RunId id, const RunResult *run) {
    Gathering *seed = context;
    if (id.number != seed->span->first || id.arm != seed->span->first_arm + seed->count) {
        return false;
    }
    seed->arms[seed->count++] = *run;
    if (id.arm + 1 == seed->span->end_arm) {
        seed->count = 0;
        seed->wanted = seed->visit(seed->context, seed->span->first++, seed->arms);
    }
    return seed->wanted;
}

bool results_db_visit(ResultsDb *results, Span *span, SeedVisitor *visit, void *context) {
    Gathering seed = {span, visit, context, memory_zeroed(span->end_arm - span->first_arm, sizeof(RunResult)),
                      .wanted = true};
    results_db_visit_runs(results, *span, gather, &seed);
    free(seed.arms);
    return seed.wanted;
}

void results_db_visit_chases(ResultsDb *results, Span span, ChaseVisitor *visit, void *context) {
    Cursor cursor = rows_in(results, RESULTS_CHASES, span, "ORDER BY number, arm, chase");
    while (cursor.has_row) {
        const Cell *cells = cursor.cells;
        RunId id = {(uint32_t)cells[ENDING_NUMBER].integer, (uint32_t)cells[ENDING_ARM].integer};
        ChaseResult chase = {cells[ENDING_OUTCOME].bytes, (uint32_t)cells[ENDING_STARS].integer,
                             cells[ENDING_SECONDS].real, cells[ENDING_X].real, cells[ENDING_Y].real};
        if (!visit(context, id, &chase)) {
            break;
        }
        cursor_next(&cursor, &results->fault);
    }
    cursor_close(&cursor);
}
