// Every request but the tick: welcome, city, load, unload, snapshot and restore.
#include "common/model/sanity.h"
#include "common/wire/schema.h"
#include "orchestrator/cluster/state.h"

#include <inttypes.h>

// The deadline is for a tick. Other requests get this much more, and a city more again by its size.
#define EXTRA_SECONDS 3.0
#define CITY_BYTES_A_SECOND 1e6

typedef uint32_t PeerSet;
enum { ALL_PEERS = (1 << PEER_COUNT) - 1 };

static PeerSet peers_of(Role role) {
    return 1U << role | 1U << (ROLE_COUNT + role);
}

static PeerSet only(const Peers *peers, const Peer *peer) {
    return 1U << (peer - peers->all);
}

static bool is_in(const Peers *peers, PeerSet set, size_t index) {
    return set >> index & 1 && peers->all[index].state != PEER_UNUSED;
}

static bool send_to(Peers *peers, PeerSet set, Wire__Request *request, double extra_seconds, Error *error) {
    for (size_t index = 0; index < PEER_ROOM; index++) {
        if (is_in(peers, set, index) &&
            !peers_send(peers, &peers->all[index], request, NULL, 0, extra_seconds, error)) {
            return false;
        }
    }
    return true;
}

static bool await_from(Peers *peers, PeerSet set, Wire__Reply__BodyCase kind, Error *error) {
    bool sound = peers_await(peers, error);
    for (size_t index = 0; sound && index < PEER_ROOM; index++) {
        sound = !is_in(peers, set, index) || peers_expect(peers, &peers->all[index], kind, error);
    }
    return sound;
}

static bool ask(Peers *peers, PeerSet set, Wire__Request *request, Error *error) {
    return send_to(peers, set, request, EXTRA_SECONDS, error) &&
           await_from(peers, set, WIRE__REPLY__BODY_DONE, error);
}

static bool send_city(Cluster *cluster, PeerSet set, Error *error) {
    Wire__Request request = WIRE__REQUEST__INIT;
    request.body_case = WIRE__REQUEST__BODY_CITY;
    request.city = bundle_of_city(cluster->city);
    double extra_seconds =
        EXTRA_SECONDS + (double)wire__tables__get_packed_size(request.city) / CITY_BYTES_A_SECOND;
    bool sent = send_to(&cluster->peers, set, &request, extra_seconds, error);
    bundle_free(request.city);
    return sent;
}

bool request_send_city(Cluster *cluster, Peer *peer, Error *error) {
    return send_city(cluster, only(&cluster->peers, peer), error);
}

static bool give_city(Cluster *cluster, PeerSet set, Error *error) {
    return send_city(cluster, set, error) && await_from(&cluster->peers, set, WIRE__REPLY__BODY_DONE, error);
}

bool request_city(Cluster *cluster, Error *error) {
    return give_city(cluster, ALL_PEERS, error);
}

bool request_send_welcome(Peers *peers, Peer *peer, Error *error) {
    const Declaration *declaration = &peers_program(peers, peer)->declaration;
    Wire__Schema *reads[PUBLIC_COUNT] = {0};
    for (size_t read = 0; read < declaration->read_count; read++) {
        PublicTable table = declaration->reads[read];
        reads[read] = schema_to_wire(public_table_title(table), PUBLIC_SPECS[table].slot.schema());
    }
    Wire__Welcome body = WIRE__WELCOME__INIT;
    body.threads = peers->options.threads ? peers->options.threads : 1;
    body.n_reads = declaration->read_count;
    body.reads = reads;
    Wire__Request request = WIRE__REQUEST__INIT;
    request.body_case = WIRE__REQUEST__BODY_WELCOME;
    request.welcome = &body;
    bool sent = peers_send(peers, peer, &request, NULL, 0, EXTRA_SECONDS, error);
    for (size_t read = 0; read < body.n_reads; read++) {
        wire__schema__free_unpacked(reads[read], NULL);
    }
    return sent;
}

static bool greet_all(Peers *peers, Error *error) {
    if (!peers_launch(peers, error) || !peers_await(peers, error)) {
        return false;
    }
    bool more = false;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        more |= peers_add_twin(peers, role);
    }
    return !more || (peers_launch(peers, error) && peers_await(peers, error));
}

bool request_newcomers(Cluster *cluster, Error *error) {
    Peers *peers = &cluster->peers;
    PeerSet newcomers = 0;
    bool sound = greet_all(peers, error);
    for (size_t index = 0; sound && index < PEER_COUNT; index++) {
        if (peers->all[index].newcomer) {
            newcomers |= 1U << index;
            sound = request_send_welcome(peers, &peers->all[index], error) &&
                    await_from(peers, 1U << index, WIRE__REPLY__BODY_DONE, error);
        }
    }
    sound = sound && (!cluster->city || !newcomers || give_city(cluster, newcomers, error));
    for (size_t index = 0; sound && index < PEER_COUNT; index++) {
        peers->all[index].newcomer = false;
    }
    return sound;
}

// Takes the state hash that a role's Done reports, on which its twin must agree.
static bool take_state_hash(Cluster *cluster, World *world, Role role, Error *error) {
    Peer *twin = peers_twin(&cluster->peers, role);
    world->hashes.state[role] = cluster->peers.all[role].reply->done->state_hash;
    if (twin && twin->reply->done->state_hash != world->hashes.state[role]) {
        step_desync(cluster, (Desync){.kind = DESYNC_TWIN, .world = world, .peer = &cluster->peers.all[role]},
                    world->next_tick, error);
        error_append(error, "it and its twin start from different states");
        return false;
    }
    return true;
}

static void empty_frame(World *world) {
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        frame_table(&world->frame, table)->count = 0;
    }
    world->next_tick = world->frame.tick = 0;
    world->restored = 0;
}

static bool load_in(Cluster *cluster, PeerSet set, const World *world, const Settings *settings,
                    Error *error) {
    Arena *arena = &cluster->outgoing.arena;
    arena_reset(arena);
    Wire__Load load = WIRE__LOAD__INIT;
    load.world = world->number;
    load.seed = world->frame.seed;
    load.setup = world->setup;
    load.n_settings = settings->count;
    load.settings = arena_take(arena, load.n_settings, sizeof(Wire__Value *));
    for (size_t index = 0; index < load.n_settings; index++) {
        Wire__Value *value = load.settings[index] = arena_take(arena, 1, sizeof *value);
        wire__value__init(value);
        value->name = settings->items[index].name;
        value->value = settings->items[index].value;
    }
    Wire__Request request = WIRE__REQUEST__INIT;
    request.body_case = WIRE__REQUEST__BODY_LOAD;
    request.load = &load;
    return ask(&cluster->peers, set, &request, error);
}

bool request_load_in(Cluster *cluster, Peer *peer, const World *world, const Settings *settings,
                     Error *error) {
    return load_in(cluster, only(&cluster->peers, peer), world, settings, error);
}

// A live service keeps its place, while the others go back.
bool request_load(Cluster *cluster, World *world, Error *error) {
    PeerSet set = 0;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        set |= live_is_loaded(cluster, world, role) ? 0 : peers_of(role);
    }
    empty_frame(world);
    bool sound = load_in(cluster, set, world, &world->settings, error);
    for (Role role = 0; sound && role < ROLE_COUNT; role++) {
        if (!is_in(&cluster->peers, set, role)) {
            continue;
        }
        sound = take_state_hash(cluster, world, role, error);
        LiveLog *live = &world->live[role];
        live->loaded_by = role_is_live(cluster, role) ? cluster->peers.all[role].first_serial : 0;
        live->is_known = true;
        live->next_tick = 0;
        live->state_hash = world->hashes.state[role];
    }
    return sound;
}

static bool unload_in(Peers *peers, PeerSet set, const World *world, Error *error) {
    Wire__World body = WIRE__WORLD__INIT;
    body.world = world->number;
    Wire__Request request = WIRE__REQUEST__INIT;
    request.body_case = WIRE__REQUEST__BODY_UNLOAD;
    request.unload = &body;
    return ask(peers, set, &request, error);
}

bool request_unload(Cluster *cluster, const World *world, Error *error) {
    return unload_in(&cluster->peers, ALL_PEERS, world, error);
}

bool request_unload_in(Cluster *cluster, Peer *peer, const World *world, Error *error) {
    return unload_in(&cluster->peers, only(&cluster->peers, peer), world, error);
}

static bool ask_for_snapshot(Peers *peers, Peer *peer, const World *world, Error *error) {
    Wire__World body = WIRE__WORLD__INIT;
    body.world = world->number;
    body.may_share = peer->shares_memory;
    Wire__Request request = WIRE__REQUEST__INIT;
    request.body_case = WIRE__REQUEST__BODY_SNAPSHOT;
    request.snapshot = &body;
    return peers_send(peers, peer, &request, NULL, 0, EXTRA_SECONDS, error);
}

static const Bundle *await_snapshot(Peers *peers, Peer *peer, Error *error) {
    if (!await_from(peers, only(peers, peer), WIRE__REPLY__BODY_SNAPSHOT, error)) {
        return NULL;
    }
    Bundle *snapshot = peer->reply->snapshot;
    bool is_in_view = shared_memory_view_snapshot(
                          peer->shares_memory ? &peers->shared_memory : &(SharedMemory){0}, snapshot) ||
                      fail(error, EXIT_SERVICE, "a table is outside the shared memory");
    if (!is_in_view || !bundle_check(snapshot, error)) {
        peers->blamed = peer;
        error_set(error, EXIT_SERVICE, "the %s sent a bad snapshot before %s: %s", peer->title,
                  PEERS_MOMENT(peers), error->message);
        return NULL;
    }
    return snapshot;
}

const Bundle *request_snapshot(Cluster *cluster, Peer *peer, const World *world, Error *error) {
    return ask_for_snapshot(&cluster->peers, peer, world, error)
               ? await_snapshot(&cluster->peers, peer, error)
               : NULL;
}

bool world_view_snapshot(World *world, Role role, const Bundle *snapshot, Error *error) {
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        const PublicSpec *spec = &PUBLIC_SPECS[table];
        size_t index = spec->writer == role ? bundle_find(snapshot, spec->slot.name) : snapshot->n_tables;
        if (index < snapshot->n_tables) {
            BundleTable stored;
            bundle_table(snapshot, index, &stored);
            if (!schema_equal(&stored.schema, spec->slot.schema())) {
                return fail(error, EXIT_USAGE, "%s has the wrong columns", public_table_title(table));
            }
            table_view(frame_table(&world->frame, table), spec->slot.schema(), stored.rows.table.count,
                       snapshot->tables[index]->block.data);
            if (!sanity_check(&world->frame, table, error)) {
                return fail(error, EXIT_USAGE, "in %s, %s", public_table_title(table), error->message);
            }
        }
    }
    world->hashes.output[role] = step_output_hash(&world->frame, role, NULL);
    return true;
}

static bool view_checkpoint(World *world, Role role, Error *error) {
    return world_view_snapshot(world, role, world->checkpoint.snapshots[role], error) ||
           fail(error, EXIT_USAGE, "the checkpoint is damaged: %s", error->message);
}

// It is the copy that is hashed, as the service can still write to its shared memory.
static Bundle *checked_snapshot(Cluster *cluster, World *world, Role role, Error *error) {
    Peer *peer = &cluster->peers.all[role];
    const Bundle *sent = await_snapshot(&cluster->peers, peer, error);
    Bundle *snapshot = sent ? bundle_copy(sent) : NULL;
    if (snapshot && bundle_hash(snapshot) != world->hashes.state[role]) {
        bundle_free(snapshot);
        step_desync(cluster, (Desync){.kind = DESYNC_STRAY_WRITE, .world = world, .peer = peer},
                    world->next_tick, error);
        error_append(error, "its snapshot does not hash to what it reported for the tick before");
        return NULL;
    }
    return snapshot;
}

bool request_checkpoint(Cluster *cluster, World *world, Error *error) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (!role_is_live(cluster, role) &&
            !ask_for_snapshot(&cluster->peers, &cluster->peers.all[role], world, error)) {
            return false;
        }
    }
    Checkpoint taken = {.next_tick = world->next_tick};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        taken.snapshots[role] = role_is_live(cluster, role) ? live_snapshot(cluster, world, role, error)
                                                            : checked_snapshot(cluster, world, role, error);
        if (!taken.snapshots[role]) {
            checkpoint_free(&taken);
            return false;
        }
        taken.fingerprints[role] = cluster_service(cluster, role)->fingerprint;
    }
    checkpoint_free(&world->checkpoint);
    world->checkpoint = taken;
    world_forget_log(world);
    // A frame that was restored has just lost the memory that it viewed.
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        frame_table(&world->frame, table)->count *= !(world->restored >> table & 1);
    }
    bool sound = true;
    for (Role role = 0; sound && world->restored && role < ROLE_COUNT; role++) {
        sound = view_checkpoint(world, role, error);
    }
    return sound;
}

static bool send_restore(Peers *peers, PeerSet set, Role role, const World *world, const Bundle *snapshot,
                         bool foreign, Error *error) {
    Wire__Table *tables[MAX_TABLES];
    Bundle sent = WIRE__TABLES__INIT;
    sent.tables = tables;
    for (size_t index = 0; index < snapshot->n_tables; index++) {
        if (!foreign || public_table_named(role, snapshot->tables[index]->schema->name) != PUBLIC_COUNT) {
            tables[sent.n_tables++] = snapshot->tables[index];
        }
    }
    Wire__Restore restore = WIRE__RESTORE__INIT;
    restore.world = world->number;
    restore.next_tick = world->next_tick;
    restore.snapshot = &sent;
    restore.foreign = foreign;
    Wire__Request request = WIRE__REQUEST__INIT;
    request.body_case = WIRE__REQUEST__BODY_RESTORE;
    request.restore = &restore;
    return ask(peers, set, &request, error);
}

bool request_restore_in(Cluster *cluster, Peer *peer, const World *world, const Bundle *snapshot,
                        bool foreign, Error *error) {
    return send_restore(&cluster->peers, only(&cluster->peers, peer), peer->role, world, snapshot, foreign,
                        error);
}

static bool check_restored(Cluster *cluster, Peer *peer, World *world, uint64_t expected, Error *error) {
    if (peer->reply->done->state_hash == expected) {
        return true;
    }
    step_desync(cluster, (Desync){.world = world, .peer = peer}, world->next_tick, error);
    error_append(error, "after a restore its state hashes to %016" PRIx64 ", and the snapshot to %016" PRIx64,
                 peer->reply->done->state_hash, expected);
    return false;
}

static bool restore_foreign(Cluster *cluster, World *world, Role role, Error *error) {
    if (send_restore(&cluster->peers, peers_of(role), role, world, world->checkpoint.snapshots[role], true,
                     error)) {
        return take_state_hash(cluster, world, role, error);
    }
    const Peer *peer = &cluster->peers.all[role];
    if (peer->state == PEER_IDLE && peer->reply->body_case == WIRE__REPLY__BODY_FAILURE) {
        error_set(error, EXIT_USAGE, "the %s (%s) cannot take over from the one that made this run: %s",
                  peer->title, cluster->peers.programs[role].declaration.name, peer->reply->failure->message);
    }
    return false;
}

static bool restore_role(Cluster *cluster, World *world, Role role, Error *error) {
    const Bundle *snapshot = world->checkpoint.snapshots[role];
    if (!view_checkpoint(world, role, error)) {
        return false;
    }
    // It is restored only when it has a tick to run that is not logged.
    if (role_is_live(cluster, role)) {
        return true;
    }
    if (world->checkpoint.fingerprints[role] != cluster->peers.programs[role].declaration.info.fingerprint) {
        return restore_foreign(cluster, world, role, error);
    }
    return send_restore(&cluster->peers, peers_of(role), role, world, snapshot, false, error) &&
           check_restored(cluster, &cluster->peers.all[role], world, bundle_hash(snapshot), error) &&
           take_state_hash(cluster, world, role, error);
}

bool request_restore(Cluster *cluster, World *world, Error *error) {
    empty_frame(world);
    world->next_tick = world->checkpoint.next_tick;
    world->frame.tick = world->next_tick ? world->next_tick - 1 : 0;
    world->restored = ((1U << PUBLIC_COUNT) - 1) & ~TABLE_BIT(INPUTS);
    bool sound = true;
    for (Role role = 0; sound && role < ROLE_COUNT; role++) {
        sound = restore_role(cluster, world, role, error);
    }
    return sound;
}

bool request_twin_reset(Cluster *cluster, Role role, const World *world, Error *error) {
    const Bundle *snapshot = request_snapshot(cluster, &cluster->peers.all[role], world, error);
    return snapshot &&
           request_restore_in(cluster, peers_twin(&cluster->peers, role), world, snapshot, false, error);
}
