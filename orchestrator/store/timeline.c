// Reads what a stored run holds tick by tick: hashes, inputs, events, notices, frames and checkpoints.
#include "common/model/sanity.h"
#include "orchestrator/store/layout.h"

#include <inttypes.h>
#include <string.h>

// Checks a table that is in no frame.
static bool check_alone(Store *store, PublicTable which, const Table *table, Error *error) {
    Frame frame = {.setup = &store->setup};
    memcpy(frame_table(&frame, which), table, sizeof *table + table->schema->column_count * sizeof(void *));
    return sanity_check(&frame, which, error) || database_blame(&store->database, error);
}

static bool seek_tick(Store *store, uint32_t tick, Error *error) {
    Cursor *cursor = &store->ticks;
    int64_t at = cursor->has_row ? cursor->cells[TICK_TICK].integer : INT64_MIN;
    bool ok =
        at == tick || (at == (int64_t)tick - 1 ? cursor_next(cursor, error)
                                               : cursor_open(cursor, &store->database, STORED_TICKS, error,
                                                             "WHERE tick >= %u ORDER BY tick", tick));
    return ok && ((cursor->has_row && cursor->cells[TICK_TICK].integer == tick) ||
                  database_damaged(&store->database, error, "it lacks tick %u", tick));
}

bool store_hashes(Store *store, uint32_t tick, TickHashes *hashes, Error *error) {
    if (!seek_tick(store, tick, error)) {
        return false;
    }
    for (Role role = 0; role < ROLE_COUNT; role++) {
        hashes->state[role] = (uint64_t)store->ticks.cells[TICK_STATES + role].integer;
        hashes->output[role] = (uint64_t)store->ticks.cells[TICK_OUTPUTS + role].integer;
    }
    return true;
}

static bool unpack_inputs(Store *store, const Cell *block, Inputs *inputs, Error *error) {
    size_t rows = block->size / sizeof(InputsRow);
    if (rows > MAX_PLAYERS || block->size != table_block_size(inputs_schema(), (uint32_t)rows)) {
        return database_damaged(&store->database, error, "its inputs have no sound size");
    }
    table_unpack(&inputs->table, (uint32_t)rows, rows > 0 ? block->bytes : "");
    return check_alone(store, PUBLIC_INPUTS, &inputs->table, error);
}

bool store_inputs(Store *store, uint32_t tick, Inputs *inputs, Error *error) {
    if (tick < store->progress.ticks) {
        return seek_tick(store, tick, error) &&
               unpack_inputs(store, &store->ticks.cells[TICK_INPUTS], inputs, error);
    }
    inputs->count = 0;
    if (tick > store->progress.ticks || store->progress.state != RUN_FAILED) {
        return true;
    }
    Cursor cursor = {0};
    bool ok = store_part(store, &cursor, STORED_BLOBS, "last_inputs", error) &&
              unpack_inputs(store, &cursor.cells[PART_VALUE], inputs, error);
    cursor_close(&cursor);
    return ok;
}

// Walks the events or the notices, which are numbered from 0 so that a lost one shows.
typedef struct {
    Cursor cursor;
    uint64_t number, count;
    uint32_t tick;
} Log;

static bool log_next(Store *store, Log *log, StoredTable table, Error *error) {
    Cursor *cursor = &log->cursor;
    if (!(log->number == 0 ? cursor_open(cursor, &store->database, table, error, "ORDER BY number")
                           : cursor_next(cursor, error))) {
        return false;
    }
    int64_t tick = cursor->cells[LOG_TICK].integer;
    bool is_event = table == STORED_EVENTS;
    if (!cursor->has_row || (uint64_t)cursor->cells[LOG_NUMBER].integer != log->number ||
        tick < (is_event ? log->tick : 0) || tick > (int64_t)store->progress.ticks - is_event) {
        return database_damaged(&store->database, error, "it lacks %s %" PRIu64,
                                is_event ? "event" : "notice", log->number);
    }
    log->number++;
    log->tick = (uint32_t)tick;
    return true;
}

bool store_visit_notices(Store *store, NoticeVisitor *visit, void *context, Error *error) {
    Log log = {.count = store->progress.notices};
    bool ok = true, more = true;
    while (ok && more && log.number < log.count) {
        ok = log_next(store, &log, STORED_NOTICES, error);
        more = ok && visit(context, log.tick, log.cursor.cells[LOG_BODY].bytes);
    }
    cursor_close(&log.cursor);
    return ok;
}

static float narrowed(double value) {
    return fabs(value) < 1e30 ? (float)value : NAN;
}

static bool read_event(Store *store, const Cell *cells, Events *one, EventsRow *event, Error *error) {
    const Cell *body = cells + LOG_BODY;
    *event = (EventsRow){.type = (uint8_t)body[0].integer,
                         .kind = (uint8_t)body[1].integer,
                         .player = (int32_t)body[2].integer,
                         .actor = (uint32_t)body[3].integer,
                         .target = (uint32_t)body[4].integer,
                         .x = narrowed(body[5].real),
                         .y = narrowed(body[6].real),
                         .a = narrowed(body[7].real),
                         .b = narrowed(body[8].real),
                         .c = narrowed(body[9].real),
                         .d = narrowed(body[10].real)};
    one->count = 0;
    events_add(one, *event);
    PublicTable table = event->type < SIM_EVENTS_END ? PUBLIC_SIM_EVENTS : PUBLIC_POLICE_EVENTS;
    return check_alone(store, table, &one->table, error);
}

bool store_visit_events(Store *store, uint32_t first_tick, EventVisitor *visit, void *context, Error *error) {
    Log log = {.count = store->progress.events};
    Events one;
    table_init(&one.table, events_schema());
    bool ok = true, more = true;
    while (ok && more && log.number < log.count) {
        EventsRow event;
        ok = log_next(store, &log, STORED_EVENTS, error) &&
             read_event(store, log.cursor.cells, &one, &event, error);
        more = ok && (log.tick < first_tick || visit(context, log.tick, &event));
    }
    table_free(&one.table);
    cursor_close(&log.cursor);
    return ok;
}

static bool check_frame(const Frame *frame, Error *error) {
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        if (!sanity_check(frame, table, error)) {
            return false;
        }
    }
    return true;
}

// Decodes the frame at the cursor, and moves on.
static bool read_frame(Store *store, Error *error) {
    const Cell *cells = store->frames.cells;
    int64_t tick = cells[FRAME_TICK].integer;
    if (!store->frames.has_row || (uint64_t)cells[FRAME_NUMBER].integer != store->next_frame_number ||
        tick < 0 || tick >= store->progress.ticks) {
        return database_damaged(&store->database, error, "it lacks frame %" PRIu64, store->next_frame_number);
    }
    if (cells[FRAME_KEY_TICK].integer == tick) {
        codec_restart(&store->codec);
    }
    Cell plain;
    store->frame.tick = (uint32_t)tick;
    store->next_frame_number++;
    if (!packer_unpack(&store->packer, &cells[FRAME_DATA], &plain, error) ||
        !(codec_decode(&store->codec, plain.bytes, plain.size, &store->frame) ||
          fail(error, EXIT_USAGE, "the frame of tick %u does not decode", store->frame.tick)) ||
        !check_frame(&store->frame, error)) {
        return database_blame(&store->database, error);
    }
    return cursor_next(&store->frames, error);
}

bool store_next_frame(Store *store, const Frame **frame, Error *error) {
    *frame = NULL;
    if (store->next_frame_number >= store->progress.frames) {
        return true;
    }
    if ((!store->frames.statement &&
         !cursor_open(&store->frames, &store->database, STORED_FRAMES, error, "ORDER BY tick")) ||
        !read_frame(store, error)) {
        return false;
    }
    *frame = &store->frame;
    return true;
}

// Puts the cursor where decoding on to `tick` is shortest: where it is, or at the last key frame.
static bool rewind_frames(Store *store, uint32_t tick, Error *error) {
    Cursor last = {0};
    bool ok = cursor_open(&last, &store->database, STORED_FRAMES, error,
                          "WHERE tick <= %u ORDER BY tick DESC LIMIT 1", tick);
    int64_t key_tick = last.has_row ? last.cells[FRAME_KEY_TICK].integer : 0;
    bool from_start = !last.has_row;
    cursor_close(&last);
    if (!ok || (store->next_frame_number > 0 && store->frame.tick >= key_tick && store->frame.tick <= tick)) {
        return ok;
    }
    ok = cursor_open(&store->frames, &store->database, STORED_FRAMES, error,
                     "WHERE tick >= %" PRId64 " ORDER BY tick", key_tick);
    const Cell *cells = store->frames.cells;
    store->next_frame_number = from_start ? 0 : (uint64_t)cells[FRAME_NUMBER].integer;
    return ok && (from_start || (cells[FRAME_TICK].integer == key_tick && key_tick <= tick) ||
                  database_damaged(&store->database, error, "it lacks the frame of tick %" PRId64, key_tick));
}

bool store_frame_at(Store *store, uint32_t tick, const Frame **frame, Error *error) {
    *frame = NULL;
    bool ok = rewind_frames(store, tick, error);
    const Cursor *next = &store->frames;
    // A frame that is out of its place is read too, which reports the one that was lost.
    while (ok && store->next_frame_number < store->progress.frames &&
           (!next->has_row || next->cells[FRAME_TICK].integer <= tick ||
            (uint64_t)next->cells[FRAME_NUMBER].integer != store->next_frame_number)) {
        ok = read_frame(store, error);
    }
    *frame = ok && store->next_frame_number > 0 ? &store->frame : NULL;
    return ok;
}

static bool read_snapshots(Store *store, const Cell *cells, Checkpoint *checkpoint, Error *error) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        checkpoint->fingerprints[role] = store->facts.services[role].fingerprint;
        checkpoint->snapshots[role] =
            packer_unpack_bundle(&store->packer, &cells[CHECKPOINT_SNAPSHOTS + role], error);
        if (!checkpoint->snapshots[role]) {
            return false;
        }
    }
    return true;
}

static bool read_checkpoint(Store *store, const Cell *cells, StoredCheckpoint *stored, Error *error) {
    int64_t tick = cells[CHECKPOINT_TICK].integer;
    if (tick < 0 || tick >= store->progress.ticks) {
        return database_damaged(&store->database, error, "it has a checkpoint outside its ticks");
    }
    stored->checkpoint.next_tick = (uint32_t)tick + 1;
    stored->digest = (uint64_t)cells[CHECKPOINT_DIGEST].integer;
    Cell plain;
    if (packer_unpack(&store->packer, &cells[CHECKPOINT_METRICS], &plain, error)) {
        stored->metrics = metrics_decode(plain.bytes, plain.size, error);
    }
    return (stored->metrics && read_snapshots(store, cells, &stored->checkpoint, error)) ||
           database_blame(&store->database, error);
}

static bool find_checkpoint(Store *store, uint32_t next_tick, bool later, StoredCheckpoint *stored,
                            Error *error) {
    *stored = (StoredCheckpoint){0};
    Cursor cursor = {0};
    bool ok = cursor_open(&cursor, &store->database, STORED_CHECKPOINTS, error,
                          "WHERE tick %s %u - 1 ORDER BY tick %s LIMIT 1", later ? ">=" : "<=", next_tick,
                          later ? "ASC" : "DESC") &&
              (!cursor.has_row || read_checkpoint(store, cursor.cells, stored, error));
    cursor_close(&cursor);
    if (ok && !later && next_tick >= store->facts.fork_tick &&
        stored->checkpoint.next_tick < store->facts.fork_tick) {
        ok = database_damaged(&store->database, error, "it lacks the checkpoint at which it was forked");
    }
    if (!ok) {
        stored_checkpoint_free(stored);
    }
    return ok;
}

bool store_checkpoint(Store *store, uint32_t next_tick, StoredCheckpoint *stored, Error *error) {
    return find_checkpoint(store, next_tick, false, stored, error);
}

bool store_later_checkpoint(Store *store, uint32_t next_tick, StoredCheckpoint *stored, Error *error) {
    return find_checkpoint(store, next_tick, true, stored, error);
}

void stored_checkpoint_free(StoredCheckpoint *stored) {
    checkpoint_free(&stored->checkpoint);
    metrics_free(stored->metrics);
    *stored = (StoredCheckpoint){0};
}
