// The file is load.db: a row that describes the test, and one for each measurement. Format 1 was
// readings.json.
#include "orchestrator/studies/load/measurements_db.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/path.h"
#include "orchestrator/store/database.h"
#include "orchestrator/store/results_folder.h"
#include "orchestrator/studies/load/measurement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DATABASE_FILE "load.db"
#define FORMAT_1_FILE "readings.json"

enum { TEST_TABLE, MEASUREMENTS_TABLE, TABLE_COUNT };
static const DatabaseTable TABLES[TABLE_COUNT] = {
    [TEST_TABLE] = {"test", "it", "number INTEGER PRIMARY KEY, json TEXT", NULL},
    [MEASUREMENTS_TABLE] = {"measurements", "it", "number INTEGER PRIMARY KEY, json TEXT", NULL},
};
static const DatabaseFormat LOAD_DATABASE = {.file = DATABASE_FILE,
                                             .holds = "a load test",
                                             .application_id = 0x44524C44 /* "DRLD" */,
                                             .number = 2,
                                             .tables = TABLES,
                                             .table_count = TABLE_COUNT,
                                             .without_log = true};

static bool create_file(const MeasurementsDb *db, Error *error) {
    int file = openat(db->lock, DATABASE_FILE, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return (file >= 0 && close(file) == 0) ||
           fail(error, EXIT_STORAGE, "cannot write %s/" DATABASE_FILE ": %s", db->folder, strerror(errno));
}

// Stores the measurements from `first` on.
static bool save(MeasurementsDb *db, size_t first, bool is_finished, Error *error) {
    size_t count = json_array_size(db->measurements);
    json_t *test =
        json_pack("{ss sO sO sb sI}", "dragnet", DRAGNET_VERSION, "command", db->command, "fingerprint",
                  db->fingerprint, "finished", is_finished, "count", (json_int_t)count);
    Database database = {0};
    bool ok = (db->has_database || create_file(db, error)) &&
              database_open(&database, &LOAD_DATABASE, db->folder,
                            db->has_database ? DATABASE_APPEND : DATABASE_CREATE, error) &&
              database_insert_json(&database, TEST_TABLE, (Cell){.integer = 0}, test, error);
    for (size_t row = first; ok && row < count; row++) {
        ok = database_insert_json(&database, MEASUREMENTS_TABLE, (Cell){.integer = (int64_t)row},
                                  json_array_get(db->measurements, row), error);
    }
    ok = ok && database_commit(&database, error);
    db->has_database |= ok;
    database_close(&database);
    json_decref(test);
    return ok;
}

static bool read_rows(Database *database, size_t table, json_t *rows, Error *error) {
    Cursor cursor = {0};
    bool ok = cursor_open(&cursor, database, table, error, "ORDER BY number");
    while (ok && cursor.has_row) {
        json_t *row = json_loadb(cursor.cells[1].bytes, cursor.cells[1].size, 0, NULL);
        bool is_in_place = cursor.cells[0].integer == (int64_t)json_array_size(rows);
        ok = ((json_array_append_new(rows, row) == 0 && is_in_place) ||
              database_damaged(database, error, "a row is out of place")) &&
             cursor_next(&cursor, error);
    }
    cursor_close(&cursor);
    return ok;
}

// The test's description, with its measurements under format 1's key, `readings`; NULL on failure.
static json_t *read_database(const char *folder, Error *error) {
    Database database = {0};
    uint64_t counts[TABLE_COUNT];
    json_t *tests = json_array(), *measurements = json_array();
    bool ok = database_open(&database, &LOAD_DATABASE, folder, DATABASE_READ, error) &&
              database_verify(&database, counts, error) && read_rows(&database, TEST_TABLE, tests, error) &&
              read_rows(&database, MEASUREMENTS_TABLE, measurements, error) &&
              (number_in(json_array_get(tests, 0), "count") == (double)json_array_size(measurements) ||
               database_damaged(&database, error, "rows are missing"));
    json_t *test = ok ? json_incref(json_array_get(tests, 0)) : NULL;
    json_object_set_new(test, "readings", measurements);
    json_decref(tests);
    database_close(&database);
    return test;
}

static json_t *read_format_1(const char *folder, Error *error) {
    FilePath path = path_in(folder, FORMAT_1_FILE);
    json_error_t fault;
    json_t *test = json_load_file(path.text, 0, &fault);
    if (!test) {
        error_set(error, EXIT_USAGE, "%s is damaged: %s", path.text, fault.text);
    }
    return test;
}

static bool are_sound(const json_t *measurements, const char *folder, Error *error) {
    for (size_t row = 0; row < json_array_size(measurements); row++) {
        if (!measurement_is_sound(json_array_get(measurements, row))) {
            return fail(error, EXIT_USAGE, "a measurement in %s is damaged", folder);
        }
    }
    return true;
}

// Takes over the stored measurements, if this very command left them, and of the very same things.
static bool adopt(MeasurementsDb *db, const json_t *test, bool takes_finished, Error *error) {
    bool is_finished = flag_in(test, "finished");
    if (!json_equal(json_object_get(test, "command"), db->command) || (is_finished && !takes_finished)) {
        return fail(error, EXIT_USAGE,
                    "--out %s is not empty, and an earlier result is never overwritten; name a new folder",
                    db->folder);
    }
    if (db->has_database && !json_equal(json_object_get(test, "fingerprint"), db->fingerprint)) {
        return fail(
            error, EXIT_USAGE,
            "the scenario, the map or a service has changed since the measurements in %s were taken; undo "
            "that, or name a new folder",
            db->folder);
    }
    if (!db->has_database && !is_finished) {
        fputs("Dragnet 0.1.0 counted memory and processor time in another way, so its measurements stay "
              "in " FORMAT_1_FILE ", and those levels are measured again.\n",
              stderr);
        return save(db, 0, false, error);
    }
    if (!db->has_database) {
        json_decref(db->fingerprint);
        db->fingerprint = NULL;
    }
    json_array_extend(db->measurements, json_object_get(test, "readings"));
    return are_sound(db->measurements, db->folder, error);
}

json_t *measurements_db_read(const char *folder, Error *error) {
    if (!path_exists(path_in(folder, DATABASE_FILE)) && !path_exists(path_in(folder, FORMAT_1_FILE))) {
        error_set(error, EXIT_USAGE, "%s holds no load test", folder);
        return NULL;
    }
    json_t *test =
        (path_exists(path_in(folder, DATABASE_FILE)) ? read_database : read_format_1)(folder, error);
    json_t *measurements = test ? json_array() : NULL;
    json_array_extend(measurements, json_object_get(test, "readings"));
    json_decref(test);
    if (!are_sound(measurements, folder, error)) {
        json_decref(measurements);
        return NULL;
    }
    return measurements;
}

bool measurements_db_open(MeasurementsDb *db, const MeasurementsDbRequest *request, Error *error) {
    *db = (MeasurementsDb){.command = texts_json((const char *const *)request->argv, (size_t)request->argc),
                           .measurements = json_array(),
                           .fingerprint = hash_json(request->fingerprint),
                           .lock = -1};
    db->has_database = request->out && path_exists(path_in(request->out, DATABASE_FILE));
    bool goes_on = db->has_database || (request->out && path_exists(path_in(request->out, FORMAT_1_FILE)));
    db->folder =
        goes_on ? memory_text(request->out) : results_folder_make(request->out, request->label, error);
    if (!db->folder ||
        !results_folder_lock(db->folder, "another load test is writing to", &db->lock, error)) {
        return false;
    }
    if (!goes_on) {
        db->is_new = save(db, 0, false, error);
        return db->is_new;
    }
    json_t *test = (db->has_database ? read_database : read_format_1)(db->folder, error);
    bool ok = test && adopt(db, test, request->takes_finished, error);
    json_decref(test);
    return ok;
}

void measurements_db_close(MeasurementsDb *db) {
    if (db->is_new && json_array_size(db->measurements) == 0) {
        unlinkat(db->lock, DATABASE_FILE, 0);
        rmdir(db->folder);
    }
    if (db->folder && db->lock >= 0) {
        close(db->lock);
    }
    json_decref(db->command);
    json_decref(db->measurements);
    json_decref(db->fingerprint);
    free(db->folder);
}

json_t *measurements_db_find(const MeasurementsDb *db, Level level, uint32_t repeat) {
    for (size_t row = 0; row < json_array_size(db->measurements); row++) {
        json_t *measurement = json_array_get(db->measurements, row);
        if (levels_equal(level_in(measurement), level) && integer_in(measurement, "repeat") == repeat) {
            return measurement;
        }
    }
    return NULL;
}

bool measurements_db_add(MeasurementsDb *db, const json_t *measurement, Error *error) {
    if (!measurement_is_sound(measurement)) {
        return fail(error, EXIT_STORAGE, "this is no measurement of a load test");
    }
    if (!json_equal(json_object_get(measurement, "fingerprint"), db->fingerprint)) {
        return fail(error, EXIT_USAGE,
                    "the scenario, the map or a service has changed since the load test in %s began",
                    db->folder);
    }
    if (measurements_db_find(db, level_in(measurement), (uint32_t)integer_in(measurement, "repeat"))) {
        return true;
    }
    json_array_append_new(db->measurements, json_deep_copy(measurement));
    return save(db, json_array_size(db->measurements) - 1, false, error);
}

bool measurements_db_finish(MeasurementsDb *db, Error *error) {
    return !db->fingerprint || save(db, json_array_size(db->measurements), true, error);
}
