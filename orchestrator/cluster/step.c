// One tick of a batch: the police and the players, then the NPCs, then the sim, with every reply checked.
#include "common/base/clock.h"
#include "common/base/fetch.h"
#include "common/memory.h"
#include "common/model/sanity.h"
#include "common/wire/schema.h"
#include "orchestrator/cluster/state.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    Cluster *cluster;
    World **worlds;
    size_t count;
    Checkpoint *kept;
} BatchStep;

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

static Wire__Part *add_part(Envelope *outgoing, Wire__Tick *tick, uint32_t read) {
    Wire__Part *part = tick->parts[tick->n_parts++] = arena_take(&outgoing->arena, 1, sizeof *part);
    wire__part__init(part);
    part->table = read;
    return part;
}

// Passes a writer's frame on as it came: ZeroMQ shares its memory. One in shared memory is not sent at all.
static void forward_part(Envelope *outgoing, Wire__Tick *tick, uint32_t read, const Published *published,
                         const Peer *reader) {
    Wire__Part *part = add_part(outgoing, tick, read);
    zmq_msg_t *frame = envelope_add(outgoing);
    *part = *published->part;
    part->table = read;
    if (!reader->shares_memory || part->shared_size == 0) {
        part->shared_offset = part->shared_size = 0;
        zmq_msg_copy(frame, published->frame);
    }
}

// A table that no service has just sent: the inputs, or one from a checkpoint.
static void pack_part(Envelope *outgoing, Wire__Tick *tick, uint32_t read, World *world, Table *rows) {
    size_t size = table_block_size(rows->schema, rows->count);
    zmq_msg_t *frame = envelope_add(outgoing);
    zmq_msg_init_size(frame, size);
    table_pack(rows, zmq_msg_data(frame));
    Wire__Part *part = add_part(outgoing, tick, read);
    part->n_worlds = part->n_rows = part->n_hashes = 1;
    part->worlds = &world->number;
    part->rows = &rows->count;
    part->hashes = arena_take(&outgoing->arena, 1, sizeof(uint64_t));
    part->hashes[0] = block_hash(zmq_msg_data(frame), size, rows->count);
}

static void gather_parts(const BatchStep *batch, const Peer *peer, Wire__Tick *tick) {
    Cluster *cluster = batch->cluster;
    const Declaration *declaration = &peers_program(&cluster->peers, peer)->declaration;
    tick->parts = arena_take(&cluster->outgoing.arena, declaration->read_count * (1 + batch->count),
                             sizeof(Wire__Part *));
    for (uint32_t read = 0; read < declaration->read_count; read++) {
        PublicTable table = declaration->reads[read];
        if (cluster->published[table].part && zmq_msg_size(cluster->published[table].frame)) {
            forward_part(&cluster->outgoing, tick, read, &cluster->published[table], peer);
        }
        for (size_t index = 0; index < batch->count; index++) {
            World *world = batch->worlds[index];
            if (world->restored >> table & 1 || (table == PUBLIC_INPUTS && world->frame.inputs.count)) {
                pack_part(&cluster->outgoing, tick, read, world, frame_table(&world->frame, table));
            }
        }
    }
}

static bool send_tick(const BatchStep *batch, Peer *peer, Error *error) {
    Envelope *outgoing = &batch->cluster->outgoing;
    arena_reset(&outgoing->arena);
    Wire__Tick tick = WIRE__TICK__INIT;
    tick.n_worlds = tick.n_ticks = batch->count;
    tick.worlds = arena_take(&outgoing->arena, batch->count, sizeof(uint32_t));
    tick.ticks = arena_take(&outgoing->arena, batch->count, sizeof(uint32_t));
    const ServiceInfo *info = &peers_program(&batch->cluster->peers, peer)->declaration.info;
    tick.with_snapshots = info->live ? info->snapshots : batch->kept && !peer->twin;
    for (size_t index = 0; index < batch->count; index++) {
        tick.worlds[index] = batch->worlds[index]->number;
        tick.ticks[index] = batch->worlds[index]->next_tick;
    }
    gather_parts(batch, peer, &tick);
    Wire__Request request = WIRE__REQUEST__INIT;
    request.body_case = WIRE__REQUEST__BODY_TICK;
    request.tick = &tick;
    size_t frame_count = outgoing->count;
    outgoing->count = 0;
    return peers_send(&batch->cluster->peers, peer, &request, outgoing->frames, frame_count, 0, error);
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

static bool check_form(const BatchStep *batch, Peer *peer, Error *error) {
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
    if (!check_form(batch, peer, error)) {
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

static bool take_reply(const BatchStep *batch, Role role, Error *error) {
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

// Makes a live service ready for the worlds whose tick is not logged, which are `asked`.
static bool prepare_live(const BatchStep *batch, Role role, BatchStep *asked, Error *error) {
    *asked = (BatchStep){batch->cluster, memory_zeroed(batch->count, sizeof(World *)), 0, NULL};
    bool sound = true;
    for (size_t index = 0; sound && index < batch->count; index++) {
        World *world = batch->worlds[index];
        if (!live_output(world, role, world->next_tick)) {
            asked->worlds[asked->count++] = world;
            sound = live_prepare(batch->cluster, world, role, error);
        }
    }
    return sound;
}

static bool take_live_reply(const BatchStep *asked, Role role, Error *error) {
    Peer *peer = &asked->cluster->peers.all[role];
    if (!take_reply(asked, role, error)) {
        return false;
    }
    const Wire__Ticked *ticked = peer->reply->ticked;
    for (size_t index = 0; index < asked->count; index++) {
        bool has_snapshot = index < ticked->n_snapshots;
        if (has_snapshot && (!bundle_check(ticked->snapshots[index], error) ||
                             bundle_hash(ticked->snapshots[index]) != ticked->state_hashes[index])) {
            return fail(error, EXIT_SERVICE, "the %s sent a snapshot that is not of its state during %s",
                        peer->title, PEERS_MOMENT(&asked->cluster->peers));
        }
        live_log(asked->worlds[index], role, has_snapshot ? ticked->snapshots[index] : NULL);
    }
    return true;
}

static bool reset_twin(const BatchStep *batch, Role role, Error *error) {
    bool sound = true;
    for (size_t index = 0; sound && index < batch->count; index++) {
        sound = request_twin_reset(batch->cluster, role, batch->worlds[index], error);
    }
    return sound;
}

// The twin runs the tick once in vain. State in its globals, which a restore leaves alone, then differs too.
static bool prepare_sync_test(const BatchStep *batch, Role role, Error *error) {
    Peers *peers = &batch->cluster->peers;
    Peer *twin = peers_twin(peers, role);
    return !twin || !peers->programs[role].declaration.info.snapshots ||
           (send_tick(batch, twin, error) && peers_await(peers, error) && reset_twin(batch, role, error));
}

// One role in a phase. A live service may be asked about fewer worlds than the batch has, or none.
typedef struct {
    Role role;
    bool is_live;
    BatchStep asked;
    Peer *shadow;
} RoleTurn;

static bool prepare_turn(const BatchStep *batch, RoleTurn *turn, Error *error) {
    Cluster *cluster = batch->cluster;
    if (turn->is_live) {
        return prepare_live(batch, turn->role, &turn->asked, error);
    }
    turn->asked = *batch;
    bool sound =
        (!cluster->peers.options.sync_test || prepare_sync_test(batch, turn->role, error)) &&
        (!shadow_of(cluster, turn->role) || shadow_prepare(cluster, batch->worlds, batch->count, error));
    turn->shadow = shadow_of(cluster, turn->role);
    return sound;
}

static bool send_turn(const RoleTurn *turn, Error *error) {
    const BatchStep *asked = &turn->asked;
    Peers *peers = &asked->cluster->peers;
    Peer *twin = peers_twin(peers, turn->role);
    for (size_t index = 0; turn->is_live && index < asked->count; index++) {
        asked->worlds[index]->live[turn->role].is_known = false;
    }
    return asked->count == 0 ||
           (send_tick(asked, &peers->all[turn->role], error) && (!twin || send_tick(asked, twin, error)) &&
            (!turn->shadow || send_tick(asked, turn->shadow, error)));
}

static void take_shadow_reply(const BatchStep *batch, Peer *shadow) {
    Error cause;
    if (check_form(batch, shadow, &cause)) {
        shadow_compare(batch->cluster, batch->worlds, batch->count);
    } else {
        peers_lose_extra(&batch->cluster->peers, shadow, &cause);
    }
}

static bool finish_turn(const BatchStep *batch, const RoleTurn *turn, Error *error) {
    if (!turn->is_live) {
        bool sound = take_reply(batch, turn->role, error);
        if (sound && turn->shadow) {
            take_shadow_reply(batch, turn->shadow);
        }
        return sound;
    }
    bool sound = true;
    for (size_t index = 0, asked = 0; sound && index < batch->count; index++) {
        if (asked < turn->asked.count && turn->asked.worlds[asked] == batch->worlds[index]) {
            asked++;
        } else {
            sound = live_play(batch->worlds[index], turn->role, error);
        }
    }
    return sound;
}

// A live service cannot be asked again, so its reply is logged even if its partner has failed.
static bool await_turns(Cluster *cluster, const RoleTurn *turns, size_t count, Error *error) {
    bool sound = peers_await(&cluster->peers, error);
    for (const RoleTurn *turn = turns; turn < turns + count; turn++) {
        if (turn->is_live && turn->asked.count && cluster->peers.all[turn->role].state == PEER_IDLE) {
            const Peer *blamed = cluster->peers.blamed;
            Error later;
            bool taken = take_live_reply(&turn->asked, turn->role, sound ? error : &later);
            cluster->peers.blamed = sound ? cluster->peers.blamed : blamed;
            sound &= taken;
        }
    }
    return sound;
}

// The roles of a phase run side by side, and all have answered before the next phase hears of the tick.
static bool run_phase(const BatchStep *batch, const Role *roles, size_t count, Error *error) {
    RoleTurn turns[ROLE_COUNT];
    bool sound = true;
    for (size_t index = 0; index < count; index++) {
        turns[index] =
            (RoleTurn){.role = roles[index], .is_live = role_is_live(batch->cluster, roles[index])};
        sound = sound && prepare_turn(batch, &turns[index], error);
    }
    for (size_t index = 0; sound && index < count; index++) {
        sound = send_turn(&turns[index], error);
    }
    sound = sound && await_turns(batch->cluster, turns, count, error);
    uint64_t started = clock_nanoseconds();
    for (size_t index = 0; index < count; index++) {
        sound = sound && finish_turn(batch, &turns[index], error);
        if (turns[index].is_live) {
            free(turns[index].asked.worlds);
        }
    }
    batch->cluster->timing.hashing += clock_nanoseconds() - started;
    return sound;
}

bool step_worlds(Cluster *cluster, World **worlds, size_t count, Checkpoint *kept, Error *error) {
    const BatchStep batch = {cluster, worlds, count, kept};
    cluster->peers.tick = worlds[0]->next_tick;
    cluster->peers.bytes = 0;
    cluster->timing = (StepTiming){.started = clock_nanoseconds()};
    for (size_t phase = 0; phase < TICK_PHASE_COUNT; phase++) {
        if (!run_phase(&batch, TICK_PHASES[phase].roles, TICK_PHASES[phase].count, error)) {
            return false;
        }
    }
    for (size_t index = 0; index < count; index++) {
        worlds[index]->frame.tick = worlds[index]->next_tick++;
    }
    cluster->peers.tick++;
    cluster->timing.bytes = cluster->peers.bytes;
    cluster->timing.finished = clock_nanoseconds();
    return true;
}
