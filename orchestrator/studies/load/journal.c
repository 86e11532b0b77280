// The journal is load.db: a row that describes the test, and one for each measurement. Format 1 was
// readings.json.
#include "orchestrator/studies/load/journal.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/store/database.h"
#include "orchestrator/store/results_folder.h"
#include "orchestrator/studies/load/measurement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define JOURNAL_FILE "load.db"
#define FORMAT_1_FILE "readings.json"

enum { TEST_TABLE, MEASUREMENTS_TABLE, TABLE_COUNT };
static const DatabaseTable TABLES[TABLE_COUNT] = {
    [TEST_TABLE] = {"test", "it", "number INTEGER PRIMARY KEY, json TEXT"},
    [MEASUREMENTS_TABLE] = {"measurements", "it", "number INTEGER PRIMARY KEY, json TEXT"},
};
static const DatabaseFormat LOAD_DATABASE = {.file = JOURNAL_FILE,
                                             .holds = "a load test",
                                             .application_id = 0x44524C44 /* "DRLD" */,
                                             .number = 2,
                                             .tables = TABLES,
                                             .table_count = TABLE_COUNT,
                                             .without_log = true};

static bool insert_json(Database *database, size_t table, size_t number, const json_t *json, Error *error) {
    char *text = json_dumps(json, JSON_COMPACT);
    bool ok =
        database_insert(database, table, (Cell[]){{.integer = (int64_t)number}, cell_text(text)}, error);
    free(text);
    return ok;
}

static bool create_file(const Journal *journal, Error *error) {
    int file = openat(journal->lock, JOURNAL_FILE, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return (file >= 0 && close(file) == 0) ||
           fail(error, EXIT_STORAGE, "cannot write %s/" JOURNAL_FILE ": %s", journal->folder,
                strerror(errno));
}

// Stores the measurements from `first` on.
static bool save(Journal *journal, size_t first, bool is_finished, Error *error) {
    size_t count = json_array_size(journal->measurements);
    json_t *test =
        json_pack("{ss sO sO sb sI}", "dragnet", DRAGNET_VERSION, "command", journal->command, "fingerprint",
                  journal->fingerprint, "finished", is_finished, "count", (json_int_t)count);
    Database database = {0};
    bool ok = (journal->has_database || create_file(journal, error)) &&
              database_open(&database, &LOAD_DATABASE, journal->folder,
                            journal->has_database ? DATABASE_APPEND : DATABASE_CREATE, error) &&
              insert_json(&database, TEST_TABLE, 0, test, error);
    for (size_t row = first; ok && row < count; row++) {
        ok = insert_json(&database, MEASUREMENTS_TABLE, row, json_array_get(journal->measurements, row),
                         error);
    }
    ok = ok && database_commit(&database, error);
    journal->has_database |= ok;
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
    char *path = memory_format("%s/" FORMAT_1_FILE, folder);
    json_error_t fault;
    json_t *test = json_load_file(path, 0, &fault);
    if (!test) {
        error_set(error, EXIT_USAGE, "%s is damaged: %s", path, fault.text);
    }
    free(path);
    return test;
}

// Takes over the stored measurements, if this very command left them, and of the very same things.
static bool adopt(Journal *journal, const json_t *test, bool takes_finished, Error *error) {
    bool is_finished = json_is_true(json_object_get(test, "finished"));
    if (!json_equal(json_object_get(test, "command"), journal->command) || (is_finished && !takes_finished)) {
        return fail(error, EXIT_USAGE,
                    "--out %s is not empty, and an earlier result is never overwritten; name a new folder",
                    journal->folder);
    }
    if (journal->has_database && !json_equal(json_object_get(test, "fingerprint"), journal->fingerprint)) {
        return fail(
            error, EXIT_USAGE,
            "the scenario, the map or a service has changed since the measurements in %s were taken; undo "
            "that, or name a new folder",
            journal->folder);
    }
    if (!journal->has_database && !is_finished) {
        fputs("Dragnet 0.1.0 counted memory and processor time in another way, so its measurements stay "
              "in " FORMAT_1_FILE ", and those levels are measured again.\n",
              stderr);
        return save(journal, 0, false, error);
    }
    if (!journal->has_database) {
        json_decref(journal->fingerprint);
        journal->fingerprint = NULL;
    }
    json_array_extend(journal->measurements, json_object_get(test, "readings"));
    for (size_t row = 0; row < json_array_size(journal->measurements); row++) {
        if (!measurement_is_sound(json_array_get(journal->measurements, row))) {
            return fail(error, EXIT_USAGE, "a measurement in %s is damaged", journal->folder);
        }
    }
    return true;
}

static bool holds(const char *folder, const char *name) {
    char *path = memory_format("%s/%s", folder, name);
    bool is_there = access(path, F_OK) == 0;
    free(path);
    return is_there;
}

bool journal_open(Journal *journal, const JournalRequest *request, Error *error) {
    *journal = (Journal){.command = json_array(),
                         .measurements = json_array(),
                         .fingerprint = hash_json(request->fingerprint),
                         .lock = -1};
    for (int word = 0; word < request->argc; word++) {
        json_array_append_new(journal->command, text_json(request->argv[word]));
    }
    journal->has_database = request->out && holds(request->out, JOURNAL_FILE);
    bool goes_on = journal->has_database || (request->out && holds(request->out, FORMAT_1_FILE));
    journal->folder =
        goes_on ? memory_text(request->out) : results_folder_make(request->out, request->label, error);
    if (!journal->folder) {
        return false;
    }
    journal->lock = open(journal->folder, O_RDONLY | O_CLOEXEC);
    if (flock(journal->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return fail(error, EXIT_USAGE, "another load test is writing to %s", journal->folder);
    }
    if (!goes_on) {
        journal->is_new = save(journal, 0, false, error);
        return journal->is_new;
    }
    json_t *test = (journal->has_database ? read_database : read_format_1)(journal->folder, error);
    bool ok = test && adopt(journal, test, request->takes_finished, error);
    json_decref(test);
    return ok;
}

void journal_close(Journal *journal) {
    if (journal->is_new && json_array_size(journal->measurements) == 0) {
        unlinkat(journal->lock, JOURNAL_FILE, 0);
        rmdir(journal->folder);
    }
    if (journal->folder && journal->lock >= 0) {
        close(journal->lock);
    }
    json_decref(journal->command);
    json_decref(journal->measurements);
    json_decref(journal->fingerprint);
    free(journal->folder);
}

json_t *journal_find(const Journal *journal, Level level, uint32_t repeat) {
    for (size_t row = 0; row < json_array_size(journal->measurements); row++) {
        json_t *measurement = json_array_get(journal->measurements, row);
        if (levels_equal(level_in(measurement), level) &&
            json_integer_value(json_object_get(measurement, "repeat")) == repeat) {
            return measurement;
        }
    }
    return NULL;
}

bool journal_add(Journal *journal, const json_t *measurement, Error *error) {
    if (!measurement_is_sound(measurement)) {
        return fail(error, EXIT_STORAGE, "this is no measurement of a load test");
    }
    if (!json_equal(json_object_get(measurement, "fingerprint"), journal->fingerprint)) {
        return fail(error, EXIT_USAGE,
                    "the scenario, the map or a service has changed since the load test in %s began",
                    journal->folder);
    }
    if (journal_find(journal, level_in(measurement),
                     (uint32_t)json_integer_value(json_object_get(measurement, "repeat")))) {
        return true;
    }
    json_array_append_new(journal->measurements, json_deep_copy(measurement));
    return save(journal, json_array_size(journal->measurements) - 1, false, error);
}

bool journal_finish(Journal *journal, Error *error) {
    return !journal->fingerprint || save(journal, json_array_size(journal->measurements), true, error);
}
