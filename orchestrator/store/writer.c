// Writes a run into its SQLite file.
#include "orchestrator/store/writer.h"

#include "common/memory.h"
#include "orchestrator/store/documents.h"
#include "orchestrator/store/layout.h"
#include "orchestrator/store/own_rules.h"
#include "orchestrator/store/results_folder.h"
#include "orchestrator/store/views.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The most frames that a reader must decode to reach one.
enum { KEY_FRAME_INTERVAL = 100 };

struct Writer {
    Database database;
    int folder; // locked for as long as the run is written
    bool is_blank;
    double frame_rate;
    uint64_t events, frames, notices;
    uint32_t key_tick, frames_to_key;
    Codec codec;
    Packer packer;
    uint8_t inputs[MAX_PLAYERS * sizeof(InputsRow)];
};

// NULL on failure.
static Writer *writer_in(const char *folder, double frame_rate, Error *error) {
    // Past a limit on the size of files, a write then fails as it does on a full disk.
    signal(SIGXFSZ, SIG_IGN);
    Writer *writer = memory_zeroed(1, sizeof *writer);
    writer->frame_rate = frame_rate;
    if (results_folder_lock(folder, "another process is writing a run in", &writer->folder, error)) {
        return writer;
    }
    writer_close(writer);
    return NULL;
}

void writer_close(Writer *writer) {
    if (!writer) {
        return;
    }
    database_close(&writer->database);
    if (writer->is_blank) {
        unlinkat(writer->folder, RUN_FILE "-wal", 0);
        unlinkat(writer->folder, RUN_FILE "-shm", 0);
        unlinkat(writer->folder, RUN_FILE, 0);
    }
    if (writer->folder >= 0) {
        close(writer->folder);
    }
    codec_free(&writer->codec);
    packer_free(&writer->packer);
    free(writer);
}

// Takes over the JSON.
static bool put_document(Writer *writer, const char *name, json_t *json, Error *error) {
    bool ok = database_insert_json(&writer->database, STORED_DOCUMENTS, cell_text(name), json, error);
    json_decref(json);
    return ok;
}

static bool put_blob(Writer *writer, const char *name, Cell value, Error *error) {
    return database_insert(&writer->database, STORED_BLOBS, (Cell[]){cell_text(name), value}, error);
}

// Frees the bundle.
static bool put_bundle(Writer *writer, const char *name, Bundle *bundle, Error *error) {
    bool ok = put_blob(writer, name, packer_pack_bundle(&writer->packer, bundle), error);
    bundle_free(bundle);
    return ok;
}

static bool claim_file(Writer *writer, const char *folder, Error *error) {
    int file = openat(writer->folder, RUN_FILE, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) {
        return errno == EEXIST
                   ? fail(error, EXIT_USAGE, "%s holds a run already, which is never overwritten", folder)
                   : fail(error, EXIT_STORAGE, "cannot write in %s: %s", folder, strerror(errno));
    }
    close(file);
    writer->is_blank = true;
    return true;
}

Writer *writer_create(const char *folder, const RunFacts *facts, const City *city, const Setup *setup,
                      const Settings *settings, Error *error) {
    Writer *writer = writer_in(folder, facts->frame_rate, error);
    if (writer && claim_file(writer, folder, error) &&
        database_open(&writer->database, &RUN_DATABASE, folder, DATABASE_CREATE, error) &&
        views_create(&writer->database, facts->tick_rate, setup->own, error) &&
        (!setup->own || put_document(writer, "own_rules", own_rules_to_json(setup->own), error)) &&
        put_document(writer, "facts", facts_to_json(facts), error) &&
        put_document(writer, "settings", settings_to_json(settings), error) &&
        put_bundle(writer, "setup", bundle_of(setup, SETUP_TABLES, SETUP_TABLE_COUNT), error) &&
        put_bundle(writer, "city", bundle_of_city(city), error)) {
        return writer;
    }
    writer_close(writer);
    return NULL;
}

static bool is_unchanged(const Store *store, Error *error) {
    Store *now = store_open(store->folder, error);
    bool same =
        now &&
        ((now->progress.ticks == store->progress.ticks && now->progress.notices == store->progress.notices) ||
         fail(error, EXIT_USAGE, "another process has added to the run in %s", store->folder));
    store_close(now);
    return same;
}

Writer *writer_append(Store *store, Error *error) {
    store_release(store);
    Writer *writer = writer_in(store->folder, store->facts.frame_rate, error);
    // What is added is in today's format, which an older release must refuse by its number.
    char renumber[32];
    snprintf(renumber, sizeof renumber, "PRAGMA user_version = %d", RUN_FORMAT);
    if (!writer || !is_unchanged(store, error) ||
        !database_open(&writer->database, &RUN_DATABASE, store->folder, DATABASE_APPEND, error) ||
        !database_execute(&writer->database, renumber, error)) {
        writer_close(writer);
        return NULL;
    }
    writer->events = store->progress.events;
    writer->frames = store->progress.frames;
    writer->notices = store->progress.notices;
    return writer;
}

static bool copy_rows(Writer *writer, Store *parent, StoredTable table, uint32_t next_tick, uint64_t *count,
                      Error *error) {
    Cursor cursor = {0};
    bool ok =
        cursor_open(&cursor, &parent->database, table, error, "WHERE tick < %u ORDER BY rowid", next_tick);
    while (ok && cursor.has_row) {
        ok = database_insert(&writer->database, table, cursor.cells, error) && cursor_next(&cursor, error);
        ++*count;
    }
    cursor_close(&cursor);
    return ok;
}

bool writer_copy(Writer *writer, Store *parent, uint32_t next_tick, Error *error) {
    uint64_t ticks = 0;
    return copy_rows(writer, parent, STORED_TICKS, next_tick, &ticks, error) &&
           copy_rows(writer, parent, STORED_EVENTS, next_tick, &writer->events, error) &&
           copy_rows(writer, parent, STORED_FRAMES, next_tick, &writer->frames, error);
}

static Cell pack_inputs(Writer *writer, const Inputs *inputs) {
    if (!inputs || inputs->count == 0) {
        return (Cell){0};
    }
    INVARIANT(inputs->count <= MAX_PLAYERS);
    table_pack(&inputs->table, writer->inputs);
    return (Cell){.bytes = writer->inputs, .size = table_block_size(inputs_schema(), inputs->count)};
}

static bool put_hashes(Writer *writer, const Frame *frame, const TickHashes *hashes, Error *error) {
    Cell cells[] = {[TICK_TICK] = {.integer = frame->tick},
                    [TICK_AI] = {.integer = (int64_t)tick_hashes_ai(hashes)},
                    [TICK_INPUTS] = pack_inputs(writer, &frame->inputs)};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        cells[TICK_STATES + role].integer = (int64_t)hashes->state[role];
        cells[TICK_OUTPUTS + role].integer = (int64_t)hashes->output[role];
    }
    return database_insert(&writer->database, STORED_TICKS, cells, error);
}

static bool put_events(Writer *writer, uint32_t tick, const Events *events, Error *error) {
    for (uint32_t row = 0; row < events->count; row++) {
        Cell cells[MOST_CELLS] = {
            [LOG_NUMBER] = {.integer = (int64_t)writer->events++}, [LOG_TICK] = {.integer = tick}};
        for (uint32_t column = 0; column < events->schema->column_count; column++) {
            double value = table_value(&events->table, column, row);
            cells[LOG_BODY + column] = (Cell){.integer = (int64_t)value, .real = value};
        }
        if (!database_insert(&writer->database, STORED_EVENTS, cells, error)) {
            return false;
        }
    }
    return true;
}

// The first tick of each period of 1 / frame_rate seconds.
static bool frame_is_due(double frame_rate, const Frame *frame) {
    double tick = frame->tick;
    return floor(tick * frame_rate / frame->tick_rate) != floor((tick - 1) * frame_rate / frame->tick_rate);
}

static bool put_frame(Writer *writer, const Frame *frame, Error *error) {
    if (writer->frames_to_key == 0) {
        writer->frames_to_key = KEY_FRAME_INTERVAL;
        writer->key_tick = frame->tick;
        codec_restart(&writer->codec);
    }
    writer->frames_to_key--;
    codec_encode(&writer->codec, frame);
    Cell cells[] = {[FRAME_TICK] = {.integer = frame->tick},
                    [FRAME_NUMBER] = {.integer = (int64_t)writer->frames++},
                    [FRAME_KEY_TICK] = {.integer = writer->key_tick},
                    [FRAME_DATA] = packer_pack(&writer->packer, writer->codec.bytes, writer->codec.size)};
    return database_insert(&writer->database, STORED_FRAMES, cells, error);
}

bool writer_step(Writer *writer, const World *world, Error *error) {
    const Frame *frame = world_frame(world);
    bool ok = put_hashes(writer, frame, world_hashes(world), error) &&
              put_events(writer, frame->tick, &frame->police_events, error) &&
              put_events(writer, frame->tick, &frame->sim_events, error) &&
              (!frame_is_due(writer->frame_rate, frame) || put_frame(writer, frame, error));
    for (Role role = 0; ok && role < ROLE_COUNT; role++) {
        const Bundle *output = world_live_output(world, role);
        if (output) {
            char name[32];
            snprintf(name, sizeof name, LIVE_OUTPUT_NAME, role_name(role), frame->tick);
            ok = put_blob(writer, name, packer_pack_bundle(&writer->packer, output), error);
        }
    }
    return ok;
}

static Cell kept(Cell cell) {
    cell.bytes = memcpy(memory_resize(NULL, cell.size, 1), cell.bytes, cell.size);
    return cell;
}

bool writer_checkpoint(Writer *writer, const Checkpoint *checkpoint, const Metrics *metrics, uint64_t digest,
                       Error *error) {
    INVARIANT(checkpoint->next_tick > 0);
    size_t size;
    uint8_t *bytes = metrics_encode(metrics, &size);
    Cell cells[CHECKPOINT_SNAPSHOTS + ROLE_COUNT] = {
        [CHECKPOINT_TICK] = {.integer = checkpoint->next_tick - 1},
        [CHECKPOINT_DIGEST] = {.integer = (int64_t)digest},
        [CHECKPOINT_METRICS] = kept(packer_pack(&writer->packer, bytes, size))};
    free(bytes);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        cells[CHECKPOINT_SNAPSHOTS + role] =
            kept(packer_pack_bundle(&writer->packer, checkpoint->snapshots[role]));
    }
    bool ok = database_insert(&writer->database, STORED_CHECKPOINTS, cells, error);
    for (size_t cell = 0; cell < COUNT_OF(cells); cell++) {
        free((void *)cells[cell].bytes);
    }
    return ok;
}

bool writer_notice(Writer *writer, uint32_t tick, const char *text, Error *error) {
    Cell cells[] = {[LOG_NUMBER] = {.integer = (int64_t)writer->notices++},
                    [LOG_TICK] = {.integer = tick},
                    [LOG_BODY] = cell_text(text)};
    return database_insert(&writer->database, STORED_NOTICES, cells, error);
}

bool writer_last_inputs(Writer *writer, const Inputs *inputs, Error *error) {
    return put_blob(writer, "last_inputs", pack_inputs(writer, inputs), error);
}

bool writer_commit(Writer *writer, const RunProgress *progress, const Metrics *metrics, json_t *values,
                   Error *error) {
    RunProgress counted = *progress;
    counted.events = writer->events;
    counted.frames = writer->frames;
    counted.notices = writer->notices;
    size_t size;
    uint8_t *bytes = metrics_encode(metrics, &size);
    bool ok = put_document(writer, "metrics", values, error) &&
              put_blob(writer, "metrics", (Cell){.bytes = bytes, .size = size}, error) &&
              put_document(writer, "progress", progress_to_json(&counted), error) &&
              database_commit(&writer->database, error);
    free(bytes);
    writer->is_blank &= !ok;
    return ok;
}
