// Checks a service's reply to a tick, and takes its tables into the worlds.
#include "common/base/fetch.h"
#include "common/model/sanity.h"
#include "common/wire/schema.h"
#include "orchestrator/cluster/tick_message.h"

#include <inttypes.h>

void step_desync(Cluster *cluster, Desync desync, uint32_t tick, Error *error) {
    cluster->desync = desync;
    cluster->peers.blamed = desync.peer;
    error_set(error, EXIT_DESYNC, "desync at tick %" PRIu32 " in the %s", tick, desync.peer->title);
    if (cluster->world_count > 1) {
        error_append(error, ", with seed %" PRIu64, desync.world->frame.seed);
    }
    error_append(error, ": ");
}

uint64_t step_output_hash(const Frame *frame, Role role, const uint64_t *known) {
    uint64_t hashes[PUBLIC_COUNT];
    size_t count = 0;
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        if (PUBLIC_SPECS[table].writer == role && PUBLIC_SPECS[table].in_output_hash) {
            hashes[count++] =
                known && frame->present >> table & 1 ? known[table] : table_hash(frame_table(frame, table));
        }
    }
    return hash_combine(hashes, count);
}

static bool lists_batch(const BatchStep *batch, const uint32_t *worlds, size_t count) {
    bool same = count == batch->count;
    for (size_t index = 0; same && index < count; index++) {
        same = worlds[index] == batch->worlds[index]->number;
    }
    return same;
}

static bool has_part(const Wire__Ticked *ticked, uint32_t table) {
    size_t index = 0;
    while (index < ticked->n_parts && ticked->parts[index]->table != table) {
        index++;
    }
    return index < ticked->n_parts;
}

// Gives each public table that a reply left out a part with no rows, and an empty frame.
static void add_empty_parts(const BatchStep *batch, Peer *peer) {
    const Declaration *declaration = &peers_program(&batch->cluster->peers, peer)->declaration;
    Wire__Ticked *ticked = peer->reply->ticked;
    Arena *arena = &peer->envelope.arena;
    Wire__Part empty = WIRE__PART__INIT;
    empty.n_worlds = empty.n_rows = empty.n_hashes = batch->count;
    empty.worlds = ticked->worlds;
    empty.rows = arena_take(arena, batch->count, sizeof(uint32_t));
    empty.hashes = arena_take(arena, batch->count, sizeof(uint64_t));
    for (size_t index = 0; index < batch->count; index++) {
        empty.rows[index] = 0;
        empty.hashes[index] = index == 0 ? block_hash(NULL, 0, 0) : empty.hashes[0];
    }
    Wire__Part **parts = arena_take(arena, ticked->n_parts + declaration->public_count, sizeof(Wire__Part *));
    for (size_t index = 0; index < ticked->n_parts; index++) {
        parts[index] = ticked->parts[index];
    }
    ticked->parts = parts;
    for (empty.table = 0; empty.table < declaration->table_count; empty.table++) {
        if (declaration->public_as[empty.table] != PUBLIC_COUNT && !has_part(ticked, empty.table)) {
            parts[ticked->n_parts] = arena_take(arena, 1, sizeof empty);
            *parts[ticked->n_parts++] = empty;
            envelope_add(&peer->envelope);
        }
    }
}

// What is wrong with the form of a reply, or NULL.
static const char *form_fault(const BatchStep *batch, Peer *peer) {
    const Declaration *declaration = &peers_program(&batch->cluster->peers, peer)->declaration;
    const Wire__Ticked *ticked = peer->reply->ticked;
    if (!lists_batch(batch, ticked->worlds, ticked->n_worlds) || ticked->n_ticks != batch->count ||
        ticked->n_entry_hashes != batch->count || ticked->n_state_hashes != batch->count) {
        return "it does not have a tick and two hashes for each world of the batch";
    }
    add_empty_parts(batch, peer);
    if (ticked->n_parts != declaration->public_count ||
        peer->envelope.count != FIRST_PART_FRAME + ticked->n_parts) {
        return "it does not have one part and one frame for each public table";
    }
    TableSet seen = 1U << PUBLIC_COUNT;
    for (size_t index = 0; index < ticked->n_parts; index++) {
        const Wire__Part *part = ticked->parts[index];
        PublicTable table =
            part->table < declaration->table_count ? declaration->public_as[part->table] : PUBLIC_COUNT;
        if (seen >> table & 1) {
            return "a part is of a table that is not public, or comes twice";
        }
        seen |= 1U << table;
        if ((part->shared_size && !peer->shares_memory) ||
            !shared_memory_view(&batch->cluster->peers.shared_memory, part,
                                &peer->envelope.frames[FIRST_PART_FRAME + index])) {
            return "a part is outside the shared memory";
        }
        if (!lists_batch(batch, part->worlds, part->n_worlds) ||
            !part_fits(part, PUBLIC_SPECS[table].slot.schema(),
                       zmq_msg_size(&peer->envelope.frames[FIRST_PART_FRAME + index]))) {
            return "a part's worlds, rows and hashes do not fit its frame";
        }
    }
    return NULL;
}

bool tick_check_form(const BatchStep *batch, Peer *peer, Error *error) {
    Peers *peers = &batch->cluster->peers;
    if (!peers_expect(peers, peer, WIRE__REPLY__BODY_TICKED, error)) {
        return false;
    }
    const char *fault = form_fault(batch, peer);
    return !fault || fail(error, EXIT_SERVICE, "the %s sent a bad reply during %s: %s", peer->title,
                          PEERS_MOMENT(peers), fault);
}

// The chain: each tick starts from the state in which the last one ended.
static bool check_chain(const BatchStep *batch, Peer *peer, Error *error) {
    batch->cluster->peers.blamed = peer;
    if (!tick_check_form(batch, peer, error)) {
        return false;
    }
    const Wire__Ticked *ticked = peer->reply->ticked;
    for (size_t index = 0; index < batch->count; index++) {
        World *world = batch->worlds[index];
        if (ticked->ticks[index] != world->next_tick) {
            return fail(error, EXIT_SERVICE, "the %s answered for tick %" PRIu32 " during tick %" PRIu32,
                        peer->title, ticked->ticks[index], world->next_tick);
        }
        if (ticked->entry_hashes[index] != world->hashes.state[peer->role]) {
            step_desync(batch->cluster, (Desync){.kind = DESYNC_STRAY_WRITE, .world = world, .peer = peer},
                        world->next_tick, error);
            error_append(error, "its state changed between two ticks");
            return false;
        }
    }
    return true;
}

static bool check_twin(const BatchStep *batch, Peer *peer, const Peer *twin, Error *error) {
    const Wire__Ticked *first = peer->reply->ticked, *second = twin->reply->ticked;
    for (size_t index = 0; index < batch->count; index++) {
        bool same = first->state_hashes[index] == second->state_hashes[index];
        for (size_t part = 0; same && part < first->n_parts; part++) {
            same = first->parts[part]->hashes[index] == second->parts[part]->hashes[index];
        }
        if (!same) {
            World *world = batch->worlds[index];
            step_desync(batch->cluster, (Desync){.kind = DESYNC_TWIN, .world = world, .peer = peer},
                        world->next_tick, error);
            error_append(error, batch->cluster->peers.options.sync_test
                                    ? "it disagrees with its twin, which was restored from its tables: it "
                                      "keeps state outside them, or is not deterministic"
                                    : "it disagrees with its twin, which had the same inputs");
            return false;
        }
    }
    return true;
}

static bool take_table(Cluster *cluster, Peer *peer, World *world, PublicTable table, uint64_t hash,
                       Error *error) {
    const Table *rows = frame_table(&world->frame, table);
    if (block_hash(rows->count ? table_column(rows, 0) : NULL, table_block_size(rows->schema, rows->count),
                   rows->count) != hash) {
        step_desync(cluster, (Desync){DESYNC_DAMAGED_TABLE, world, peer, table}, world->next_tick, error);
        error_append(error, "its table %s does not hash to what it reported", PUBLIC_SPECS[table].slot.name);
        return false;
    }
    return sanity_check(&world->frame, table, error) ||
           fail(error, EXIT_SERVICE, "the %s sent nonsense during tick %" PRIu32 ": in its table %s, %s",
                peer->title, world->next_tick, PUBLIC_SPECS[table].slot.name, error->message);
}

// The reply's memory is kept until the role's next one, for its readers and for the worlds' frames.
static bool take_outputs(const BatchStep *batch, Peer *peer, Error *error) {
    Cluster *cluster = batch->cluster;
    const Wire__Ticked *ticked = peer->reply->ticked;
    const PublicTable *public_as = cluster->peers.programs[peer->role].declaration.public_as;
    Envelope *outputs = &cluster->outputs[peer->role], spare = *outputs;
    *outputs = peer->envelope;
    peer->envelope = spare;
    envelope_clear(&peer->envelope);
    const char *blocks[PUBLIC_COUNT];
    for (size_t part = 0; part < ticked->n_parts; part++) {
        cluster->published[public_as[ticked->parts[part]->table]] =
            (Published){ticked->parts[part], &outputs->frames[FIRST_PART_FRAME + part]};
        blocks[part] = envelope_aligned(outputs, FIRST_PART_FRAME + part);
    }
    const uint64_t empty_hash = block_hash(NULL, 0, 0);
    for (size_t index = 0; index < batch->count; index++) {
        World *world = batch->worlds[index];
        for (size_t part = 0; index + 1 < batch->count && part < ticked->n_parts; part++) {
            const Frame *next = &batch->worlds[index + 1]->frame;
            fetch_bytes(frame_table(next, public_as[ticked->parts[part]->table]), 2 * CACHE_LINE);
        }
        uint64_t hashes[PUBLIC_COUNT] = {0};
        for (size_t part = 0; part < ticked->n_parts; part++) {
            PublicTable table = public_as[ticked->parts[part]->table];
            Table *rows = frame_table(&world->frame, table);
            hashes[table] = ticked->parts[part]->hashes[index];
            if (ticked->parts[part]->rows[index] == 0 && hashes[table] == empty_hash) {
                rows->count = 0;
                continue;
            }
            table_view(rows, rows->schema, ticked->parts[part]->rows[index], blocks[part]);
            blocks[part] += table_block_size(rows->schema, rows->count);
            if (!take_table(cluster, peer, world, table, hashes[table], error)) {
                return false;
            }
        }
        world->hashes.state[peer->role] = ticked->state_hashes[index];
        world->hashes.output[peer->role] = step_output_hash(&world->frame, peer->role, hashes);
    }
    return true;
}

// From now on the role's tables come from its replies, and any that it does not publish are empty.
static void drop_restored(const BatchStep *batch, Role role) {
    for (size_t index = 0; index < batch->count; index++) {
        World *world = batch->worlds[index];
        for (PublicTable table = 0; world->restored && table < PUBLIC_COUNT; table++) {
            if (PUBLIC_SPECS[table].writer == role) {
                world->restored &= ~(1U << table);
                frame_table(&world->frame, table)->count = 0;
            }
        }
    }
}

static void note_timing(StepTiming *timing, const Peer *peer) {
    const Wire__Timing *own = peer->reply->ticked->timing;
    timing->services[peer->role].sent = peer->sent;
    timing->services[peer->role].received = peer->received;
    if (own) {
        timing->services[peer->role].started = own->started;
        timing->services[peer->role].work = own->work;
        timing->services[peer->role].hashing = own->hashing;
        timing->services[peer->role].total = own->total;
    }
}

bool tick_take_reply(const BatchStep *batch, Role role, Error *error) {
    Peer *peer = &batch->cluster->peers.all[role], *twin = peers_twin(&batch->cluster->peers, role);
    if (!check_chain(batch, peer, error) ||
        (twin && !(check_chain(batch, twin, error) && check_twin(batch, peer, twin, error)))) {
        return false;
    }
    const Wire__Ticked *ticked = peer->reply->ticked;
    batch->cluster->peers.blamed = peer;
    if (batch->kept && ticked->n_snapshots && bundle_check(ticked->snapshots[0], error)) {
        batch->kept->snapshots[role] = bundle_copy(ticked->snapshots[0]);
    }
    note_timing(&batch->cluster->timing, peer);
    drop_restored(batch, role);
    return take_outputs(batch, peer, error);
}
