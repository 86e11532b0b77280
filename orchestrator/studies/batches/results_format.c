// Declares the tables, and copies those of format 1 into them.
#include "orchestrator/studies/batches/results_format.h"

#include "common/memory.h"
#include "orchestrator/studies/batches/results_db.h"

#include <ctype.h>
#include <stdlib.h>

static const DatabaseTable TABLES[RESULTS_TABLES] = {
    [RESULTS_FACTS] = {"facts", "tt", "name TEXT PRIMARY KEY, value TEXT", NULL},
    [RESULTS_RUNS] = {"runs", "iiiittttt",
                      "number INTEGER, arm INTEGER, seed INTEGER, code INTEGER, failure TEXT, digest TEXT, "
                      "outputs TEXT, purpose TEXT, sums TEXT",
                      "number, arm"},
    [RESULTS_CHASES] = {"chases", "iiitirrr",
                        "number INTEGER, arm INTEGER, chase INTEGER, outcome TEXT, stars INTEGER, "
                        "seconds REAL, x REAL, y REAL",
                        "number, arm, chase"},
};

const DatabaseFormat RESULTS_DATABASE = {.file = RESULTS_DB_FILE,
                                         .holds = "an experiment",
                                         .application_id = 0x44524558, // "DREX"
                                         .number = 2,
                                         .tables = TABLES,
                                         .table_count = RESULTS_TABLES,
                                         .without_log = true};

// Each gives a table's cells. In `runs` the sums follow, a column each, from where `sums` is. Runs that
// confirmed a target are known by their seeds, which lie past the grid's and were not played in every cell.
static const char *const FORMAT1_ROWS[RESULTS_TABLES] = {
    [RESULTS_FACTS] = "SELECT name, iif(name = 'question' AND value ->> 'target' IS NOT NULL, "
                      "json_set(json_remove(value, '$.target'), '$.targets', json_array(value -> 'target')), "
                      "value) FROM main.facts",
    [RESULTS_RUNS] =
        "WITH asked AS (SELECT value ->> 'seeds' AS seeds, value ->> 'target' AS target, "
        "json_array_length(value, '$.labels') AS arms FROM main.facts WHERE name = 'question') "
        "SELECT number, arm, seed, code, failure, digest, outputs, "
        "iif(target IS NOT NULL AND number >= seeds AND "
        "(SELECT count(*) FROM main.runs WHERE number = run.number) < max(arms, 2), "
        "'" PURPOSE_CONFIRMATION "', '" PURPOSE_MAIN "'), "
        "worlds, crimes, chases, arrests, escapes, resprays, deaths, unfinished, arrested_chases, "
        "seconds_to_arrest, one_star, two_stars, three_stars, wanted, seen, dispatches, rams, shots, strips, "
        "punctures, fines, ticks, body_ticks FROM main.runs AS run LEFT JOIN asked",
    [RESULTS_CHASES] = "SELECT number, arm, chase, outcome, stars, seconds, x, y FROM main.chases",
};

static char *sums_text(sqlite3_stmt *row) {
    json_t *sums = json_object();
    for (int column = RESULT_SUMS; column < sqlite3_column_count(row); column++) {
        char *name = memory_text(sqlite3_column_name(row, column));
        for (char *letter = name; *letter; letter++) {
            *letter = (char)tolower((unsigned char)*letter);
        }
        if (sqlite3_column_type(row, column) != SQLITE_NULL) {
            json_object_set_new(sums, name, json_real(sqlite3_column_double(row, column)));
        }
        free(name);
    }
    char *text = json_dumps(sums, JSON_COMPACT);
    json_decref(sums);
    return text;
}

static bool copy_row(Database *database, ResultsTable table, sqlite3_stmt *row, Error *error) {
    char *sums = table == RESULTS_RUNS ? sums_text(row) : NULL;
    Cell cells[MOST_CELLS] = {0};
    for (int cell = 0; TABLES[table].types[cell]; cell++) {
        if (TABLES[table].types[cell] == 't') {
            const char *text =
                sums && cell == RESULT_SUMS ? sums : (const char *)sqlite3_column_text(row, cell);
            cells[cell] = cell_text(text ? text : "");
        } else {
            cells[cell] =
                (Cell){.integer = sqlite3_column_int64(row, cell), .real = sqlite3_column_double(row, cell)};
        }
    }
    bool ok = database_insert(database, table, cells, error);
    free(sums);
    return ok;
}

static bool copy_table(Database *database, ResultsTable table, Error *error) {
    sqlite3_stmt *row = NULL;
    int status = sqlite3_prepare_v2(database->connection, FORMAT1_ROWS[table], -1, &row, NULL);
    bool ok = true;
    while (ok && row && (status = sqlite3_step(row)) == SQLITE_ROW) {
        ok = copy_row(database, table, row, error);
    }
    ok = ok && (status == SQLITE_DONE ||
                database_damaged(database, error, "%s", sqlite3_errmsg(database->connection)));
    sqlite3_finalize(row);
    return ok;
}

static bool replace_table(Database *database, ResultsTable table, Error *error) {
    const char *name = TABLES[table].name;
    char *drop = memory_format("DROP TABLE main.%s", name);
    char *move = memory_format(
        "INSERT INTO main.%s SELECT * FROM temp.%s; DROP TABLE temp.%s; PRAGMA user_version = %d", name, name,
        name, RESULTS_DATABASE.number);
    bool ok = database_execute(database, drop, error) &&
              database_create_table(database, "main", table, error) &&
              database_execute(database, move, error);
    free(drop);
    free(move);
    return ok;
}

// A temporary table hides the file's own of the same name.
bool results_format_upgrade(Database *database, Error *error) {
    bool ok = true;
    for (ResultsTable table = 0; ok && table < RESULTS_TABLES; table++) {
        ok = database_create_table(database, "temp", table, error) && copy_table(database, table, error);
    }
    for (ResultsTable table = 0; ok && database->writing && table < RESULTS_TABLES; table++) {
        ok = replace_table(database, table, error);
    }
    return ok;
}
