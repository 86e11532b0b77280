// Fuzzes the readers of a stored run, which is the folder `run` in the working folder.
//
// An input is a table, a row, a column, the command that reads the run, and that cell's new content.
// It goes in behind the row's checksum and
// inside the compression, as from someone who made the file on purpose. With no table, it is the whole file.
#include "common/memory.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/store/layout.h"
#include "orchestrator/store/run_format.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { AT_TABLE, AT_ROW, AT_COLUMN, AT_READER, AT_CONTENT, ROWS_SEEDED = 24, READER_COUNT = 7 };

// The linker's wrappers have no other way to reach it. With no input, the cells that pass become seeds.
static struct {
    const uint8_t *input;
    size_t size;
    char *text;
    Packer packer;
} change;

static bool is_packed(const Cell *cell) {
    return cell->size >= 4 && memcmp(cell->bytes, "\x28\xB5\x2F\xFD", 4) == 0;
}

static uint8_t row_of(const Cursor *cursor) {
    const Cell *key = &cursor->cells[0];
    return (uint8_t)(key->size ? key->size + 16 * *(const uint8_t *)key->bytes : (size_t)key->integer);
}

static void seed_row(const Cursor *cursor) {
    for (int column = 0; column < sqlite3_column_count(cursor->statement) - 1; column++) {
        Cell cell = cursor->cells[column];
        Error error;
        INVARIANT(!is_packed(&cell) || packer_unpack(&change.packer, &cursor->cells[column], &cell, &error));
        fuzz_add_seed(
            (uint8_t[]){cursor->table, row_of(cursor), column, (row_of(cursor) + column) % READER_COUNT},
            AT_CONTENT, cell.size ? cell.bytes : (const void *)&cell.integer,
            cell.size ? cell.size : sizeof cell.integer);
    }
}

static void change_cell(Cell *cell) {
    size_t size = change.size - AT_CONTENT;
    if (is_packed(cell)) {
        *cell = packer_pack(&change.packer, change.text, size);
        return;
    }
    *cell = (Cell){.bytes = change.text, .size = size};
    memcpy(&cell->integer, change.text, sizeof cell->integer);
    memcpy(&cell->real, change.text, sizeof cell->real);
}

static bool pass_row(Cursor *cursor) {
    if (cursor->has_row && !change.input &&
        (cursor->cells[0].integer < ROWS_SEEDED || cursor->table == STORED_CHECKPOINTS)) {
        seed_row(cursor);
    } else if (cursor->has_row && change.input && change.input[AT_TABLE] == cursor->table &&
               change.input[AT_ROW] == row_of(cursor)) {
        change_cell(&cursor->cells[change.input[AT_COLUMN] % MOST_CELLS]);
    }
    return true;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
bool __real_cursor_open(Cursor *cursor, Database *database, size_t table, Error *error, const char *clause,
                        ...);
bool __wrap_cursor_open(Cursor *cursor, Database *database, size_t table, Error *error, const char *clause,
                        ...) __attribute__((format(printf, 5, 6)));
bool __real_cursor_next(Cursor *cursor, Error *error);
bool __wrap_cursor_next(Cursor *cursor, Error *error);

bool __wrap_cursor_open(Cursor *cursor, Database *database, size_t table, Error *error, const char *clause,
                        ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, clause);
    vsnprintf(text, sizeof text, clause, arguments);
    va_end(arguments);
    return __real_cursor_open(cursor, database, table, error, "%s", text) && pass_row(cursor);
}

bool __wrap_cursor_next(Cursor *cursor, Error *error) {
    return __real_cursor_next(cursor, error) && pass_row(cursor);
}
// NOLINTEND(bugprone-reserved-identifier)

static bool read_checkpoint(int argc, char **argv, Error *error) {
    StoredCheckpoint stored = {0};
    Store *store = store_open(argv[argc - 1], error);
    bool ok = store && store_checkpoint(store, UINT32_MAX, &stored, error);
    stored_checkpoint_free(&stored);
    store_close(store);
    return ok;
}

static bool (*const READERS[READER_COUNT])(int, char **, Error *) = {
    command_events, command_trace, command_hashes, command_why,
    command_report, command_check, read_checkpoint};

static void read_run(char *folder, size_t reader) {
    Error error = {0};
    if (!READERS[reader % READER_COUNT](2, (char *[]){"read", folder, NULL}, &error) &&
        error.code != EXIT_UNMET) {
        fuzz_expect_refusal(&error);
    }
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    mkdir("whole", 0777);
    for (size_t reader = 0; reader < READER_COUNT; reader++) {
        read_run("run", reader);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < AT_CONTENT) {
        return 0;
    }
    change.input = data;
    change.size = size;
    change.text = memory_zeroed(size - AT_CONTENT + sizeof(int64_t), 1);
    memcpy(change.text, data + AT_CONTENT, size - AT_CONTENT);
    if (data[AT_TABLE] >= STORED_TABLES) {
        fuzz_write_file("whole/" RUN_FILE, data, size);
    }
    read_run(data[AT_TABLE] < STORED_TABLES ? "run" : "whole", data[AT_READER]);
    free(change.text);
    return 0;
}
