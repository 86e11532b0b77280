// A service's answer to a tick: check what came, step each world, hash it and pack what it publishes.
#include "common/base/clock.h"
#include "common/base/fetch.h"
#include "common/memory.h"
#include "common/service/session.h"
#include "common/wire/schema.h"

#include <string.h>

// With fewer rows than this in all, hashing them is not worth waking a thread.
enum { LARGE_WORLD_ROWS = 50000 };

// A list is most often of all the worlds, in order, which saves the search.
static SessionWorld *listed_world(const Session *session, const uint32_t *numbers, size_t index) {
    bool is_in_place = index < session->world_count && session->worlds[index]->number == numbers[index];
    return is_in_place ? session->worlds[index] : session_world(session, numbers[index]);
}

static bool open_batch(Session *session, const Wire__Tick *tick, Error *error) {
    if (tick->n_ticks != tick->n_worlds) {
        return fail(error, EXIT_SERVICE, "the batch has %zu worlds and %zu ticks", tick->n_worlds,
                    tick->n_ticks);
    }
    for (size_t index = 0; index < tick->n_worlds; index++) {
        SessionWorld *world = listed_world(session, tick->worlds, index);
        if (!world) {
            return fail(error, EXIT_SERVICE, "world %u is not loaded", tick->worlds[index]);
        }
        for (size_t read = 0; read < session->read_count; read++) {
            frame_table(&world->hosted.frame, session->reads[read])->count = 0;
        }
    }
    return true;
}

static bool view_part(Session *session, const Wire__Part *part, Envelope *request, size_t frame,
                      Error *error) {
    if (part->table >= session->read_count) {
        return fail(error, EXIT_SERVICE, "a part is of table %u, which was not asked for", part->table);
    }
    PublicTable table = session->reads[part->table];
    const Schema *schema = PUBLIC_SPECS[table].slot.schema();
    if (!shared_memory_view(&session->shared_memory, part, &request->frames[frame]) ||
        !part_fits(part, schema, zmq_msg_size(&request->frames[frame]))) {
        return fail(error, EXIT_DESYNC, "%s arrived with the wrong size", public_table_title(table));
    }
    const char *block = envelope_aligned(request, frame);
    for (size_t index = 0; index < part->n_worlds; index++) {
        SessionWorld *world = listed_world(session, part->worlds, index);
        if (world) {
            table_view(frame_table(&world->hosted.frame, table), schema, part->rows[index], block);
            world->input_hashes[table] = part->hashes[index];
        }
        block += table_block_size(schema, part->rows[index]);
    }
    return true;
}

static bool view_parts(Session *session, const Wire__Tick *tick, Envelope *request, Error *error) {
    if (request->count != 1 + tick->n_parts) {
        return fail(error, EXIT_SERVICE, "%zu parts came with %zu frames", tick->n_parts, request->count - 1);
    }
    for (size_t index = 0; index < tick->n_parts; index++) {
        if (!view_part(session, tick->parts[index], request, 1 + index, error)) {
            return false;
        }
    }
    return true;
}

static bool is_large(const HostedWorld *world) {
    size_t rows = 0;
    for (size_t index = 0; world->frame.threads > 1 && index < world->host->service->table_count; index++) {
        rows += hosted_table(world, index)->count;
    }
    return rows >= LARGE_WORLD_ROWS;
}

// The hash of one of the world's tables or, past those, of one that it reads.
static uint64_t arrival_hash(const Session *session, const SessionWorld *world, size_t job) {
    size_t table_count = session->host.service->table_count;
    if (job < table_count) {
        return table_hash(hosted_table(&world->hosted, job));
    }
    PublicTable table = session->reads[job - table_count];
    const Table *rows = frame_table(&world->hosted.frame, table);
    return rows->count
               ? block_hash(table_column(rows, 0), table_block_size(rows->schema, rows->count), rows->count)
               : world->input_hashes[table];
}

// Checks the world's inputs, and gives its state hash.
static bool check_arrival(const Session *session, const SessionWorld *world, uint64_t *state_hash,
                          Error *error) {
    uint64_t hashes[MAX_TABLES + PUBLIC_COUNT] = {0};
    size_t table_count = session->host.service->table_count, jobs = table_count + session->read_count;
    if (is_large(&world->hosted)) {
#pragma omp parallel for schedule(dynamic) num_threads(world->hosted.frame.threads)
        for (size_t job = 0; job < jobs; job++) {
            hashes[job] = arrival_hash(session, world, job);
        }
    } else {
        for (size_t job = 0; job < jobs; job++) {
            hashes[job] = arrival_hash(session, world, job);
        }
    }
    for (size_t read = 0; read < session->read_count; read++) {
        if (hashes[table_count + read] != world->input_hashes[session->reads[read]]) {
            return fail(error, EXIT_DESYNC, "%s arrived damaged: it does not hash to what its writer sent",
                        public_table_title(session->reads[read]));
        }
    }
    *state_hash = hash_combine(hashes, table_count);
    return true;
}

// Its size is not known until the last world has been stepped, so it is given a quarter more than last time.
static void start_part(PartBuffer *buffer, SharedMemory *shared_memory) {
    buffer->shared_room = buffer->size + buffer->size / 4;
    buffer->shared =
        buffer->size < SMALLEST_SHARED ? NULL : shared_memory_take(shared_memory, buffer->shared_room);
    buffer->size = 0;
}

static char *extend_part(PartBuffer *buffer, size_t size) {
    size_t before = buffer->size;
    buffer->size += size;
    if (buffer->shared && buffer->size <= buffer->shared_room) {
        return buffer->shared + before;
    }
    buffer->bytes = memory_reserve(buffer->bytes, &buffer->capacity, buffer->size, 1);
    if (buffer->shared) {
        memcpy(buffer->bytes, buffer->shared, before);
        buffer->shared = NULL;
    }
    return buffer->bytes + before;
}

static void start_answer(Session *session, const Wire__Tick *tick, Wire__Ticked *ticked, Arena *arena) {
    size_t count = tick->n_worlds;
    ticked->n_worlds = ticked->n_ticks = ticked->n_entry_hashes = ticked->n_state_hashes = count;
    shared_memory_turn(&session->shared_memory);
    ticked->worlds = tick->worlds;
    ticked->ticks = arena_take(arena, count, sizeof(uint32_t));
    ticked->entry_hashes = arena_take(arena, count, sizeof(uint64_t));
    ticked->state_hashes = arena_take(arena, count, sizeof(uint64_t));
    ticked->snapshots = arena_take(arena, count, sizeof(Bundle *));
    ticked->parts = arena_take(arena, PUBLIC_COUNT, sizeof(Wire__Part *));
    for (uint32_t table = 0; table < session->host.service->table_count; table++) {
        if (session->host.public_as[table] != PUBLIC_COUNT) {
            Wire__Part *part = arena_take(arena, 1, sizeof *part);
            wire__part__init(part);
            part->table = table;
            part->n_worlds = part->n_rows = part->n_hashes = count;
            part->worlds = tick->worlds;
            part->rows = arena_take(arena, count, sizeof(uint32_t));
            part->hashes = arena_take(arena, count, sizeof(uint64_t));
            start_part(&session->parts[ticked->n_parts], &session->shared_memory);
            ticked->parts[ticked->n_parts++] = part;
        }
    }
}

static uint64_t pack(const Table *table, PartBuffer *buffer) {
    if (table->count == 0) {
        return table_hash(table);
    }
    size_t size = table_block_size(table->schema, table->count);
    char *block = extend_part(buffer, size);
    table_pack(table, block);
    return block_hash(block, size, table->count);
}

// Packs the world's public tables, and gives its state hash.
static uint64_t publish(Session *session, const SessionWorld *world, Wire__Ticked *ticked, size_t index) {
    uint64_t hashes[MAX_TABLES];
    size_t table_count = session->host.service->table_count, part = 0;
    for (size_t table = 0; table < table_count; table++) {
        const Table *rows = hosted_table(&world->hosted, table);
        if (part < ticked->n_parts && ticked->parts[part]->table == table) {
            hashes[table] = pack(rows, &session->parts[part]);
            ticked->parts[part]->rows[index] = rows->count;
            ticked->parts[part++]->hashes[index] = hashes[table];
        } else {
            hashes[table] = table_hash(rows);
        }
    }
    return hash_combine(hashes, table_count);
}

// The same, with the packing of each part and the hashing of each table shared out among the threads.
static uint64_t publish_on_threads(Session *session, const SessionWorld *world, Wire__Ticked *ticked,
                                   size_t index) {
    uint64_t hashes[MAX_TABLES];
    size_t table_count = session->host.service->table_count;
#pragma omp parallel for schedule(dynamic) num_threads(world->hosted.frame.threads)
    for (size_t job = 0; job < table_count + ticked->n_parts; job++) {
        if (job < table_count) {
            hashes[job] = table_hash(hosted_table(&world->hosted, job));
        } else {
            const Table *rows = hosted_table(&world->hosted, ticked->parts[job - table_count]->table);
            table_pack(rows, extend_part(&session->parts[job - table_count],
                                         table_block_size(rows->schema, rows->count)));
        }
    }
    for (size_t part = 0; part < ticked->n_parts; part++) {
        ticked->parts[part]->rows[index] = hosted_table(&world->hosted, ticked->parts[part]->table)->count;
        ticked->parts[part]->hashes[index] = hashes[ticked->parts[part]->table];
    }
    return hash_combine(hashes, table_count);
}

// Between two of its ticks, a batch pushes a world out of the caches. Its tables are found through its state,
// so the state is fetched two worlds ahead, and the tables one.
FETCHER void fetch_later_worlds(const Session *session, const Wire__Tick *tick, size_t index) {
    const Service *service = session->host.service;
    if (index + 2 < tick->n_worlds) {
        const SessionWorld *world = listed_world(session, tick->worlds, index + 2);
        fetch_bytes(world->hosted.state, service->world_size);
        fetch_bytes(&world->reported_hash, sizeof world->reported_hash + sizeof world->input_hashes);
    }
    if (index + 1 < tick->n_worlds) {
        const HostedWorld *world = &listed_world(session, tick->worlds, index + 1)->hosted;
        for (size_t slot = 0; slot < service->table_count; slot++) {
            fetch_table(hosted_table(world, slot));
        }
    }
}

static bool step_world(Session *session, const Wire__Tick *tick, size_t index, Wire__Ticked *ticked,
                       Error *error) {
    SessionWorld *world = listed_world(session, tick->worlds, index);
    if (!check_arrival(session, world, &ticked->entry_hashes[index], error)) {
        return false;
    }
    // Its own count, so that a skipped or doubled tick shows.
    ticked->ticks[index] = world->hosted.frame.tick;
    if (ticked->entry_hashes[index] == world->reported_hash && ticked->ticks[index] == tick->ticks[index]) {
        uint64_t started = clock_nanoseconds();
        hosted_tick(&world->hosted);
        ticked->timing->work += clock_nanoseconds() - started;
    }
    ticked->state_hashes[index] = world->reported_hash =
        is_large(&world->hosted) ? publish_on_threads(session, world, ticked, index)
                                 : publish(session, world, ticked, index);
    if (tick->with_snapshots) {
        ticked->snapshots[ticked->n_snapshots++] = hosted_snapshot(&world->hosted);
    }
    return true;
}

// Says where the shared parts are, and leaves out those with no rows, which most ticks have several of.
static void finish_parts(const Session *session, Wire__Ticked *ticked) {
    size_t kept = 0;
    for (size_t index = 0; index < ticked->n_parts; index++) {
        const PartBuffer *buffer = &session->parts[index];
        Wire__Part *part = ticked->parts[kept] = ticked->parts[index];
        if (buffer->shared) {
            part->shared_offset = (uint32_t)(buffer->shared - session->shared_memory.memory);
            part->shared_size = (uint32_t)buffer->size;
        }
        kept += buffer->size > 0;
    }
    ticked->n_parts = kept;
}

static bool add_parts(Session *session, size_t count, Envelope *reply, Error *error) {
    for (size_t part = 0; part < count; part++) {
        if (session->parts[part].size > LARGEST_FRAME) {
            return fail(error, EXIT_SERVICE, "a table is over the limit of 256 MiB for one message");
        }
        zmq_msg_t *frame = session->parts[part].size ? envelope_add(reply) : NULL;
        if (frame && !session->parts[part].shared) {
            zmq_msg_init_data(frame, session->parts[part].bytes, session->parts[part].size, NULL, NULL);
        }
    }
    return true;
}

static size_t state_size(const HostedWorld *world) {
    size_t size = 0;
    for (size_t slot = 0; slot < world->host->service->table_count; slot++) {
        const Table *table = hosted_table(world, slot);
        size += table_block_size(table->schema, table->count);
    }
    return size;
}

bool session_tick(Session *session, const Wire__Request *header, Envelope *request, Envelope *reply,
                  Error *error) {
    const Wire__Tick *tick = header->tick;
    Wire__Timing timing = WIRE__TIMING__INIT;
    timing.started = clock_nanoseconds();
    if (!open_batch(session, tick, error) || !view_parts(session, tick, request, error)) {
        return false;
    }
    Wire__Ticked ticked = WIRE__TICKED__INIT;
    ticked.timing = &timing;
    start_answer(session, tick, &ticked, &reply->arena);
    uint64_t first_world = clock_nanoseconds();
    bool sound = true;
    for (size_t index = 0; sound && index < tick->n_worlds; index++) {
        fetch_later_worlds(session, tick, index);
        sound = step_world(session, tick, index, &ticked, error);
    }
    if (session->world_count) {
        shared_memory_prepare(&session->shared_memory, state_size(&session->worlds[0]->hosted));
    }
    size_t part_count = ticked.n_parts;
    finish_parts(session, &ticked);
    uint64_t finished = clock_nanoseconds();
    timing.hashing = finished - first_world - timing.work;
    timing.total = finished - timing.started;

    Wire__Reply answer = WIRE__REPLY__INIT;
    answer.serial = header->serial;
    answer.body_case = WIRE__REPLY__BODY_TICKED;
    answer.ticked = &ticked;
    sound = sound && session_reply(&answer, reply, error) && add_parts(session, part_count, reply, error);
    for (size_t index = 0; index < ticked.n_snapshots; index++) {
        bundle_free(ticked.snapshots[index]);
    }
    return sound;
}
