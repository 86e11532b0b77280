// The cluster's calls. Each makes an attempt and, if a service was lost, recovers and makes another.
#include "common/memory.h"
#include "orchestrator/cluster/state.h"
#include "orchestrator/interrupt.h"

#include <stdlib.h>
#include <string.h>

enum {
    FAILURES_ON_ONE_TICK = 3,
    FAILURES_IN_ONE_CALL = 20, // on different ticks, while catching up
    CHECKPOINT_TICKS = 900,    // bounds the log, and the time that a recovery takes
};

typedef struct {
    int64_t ticks[PEER_COUNT];
    uint32_t counts[PEER_COUNT], total;
} PeerFailures;

// Whether the lost peers get another chance. If not, the error says why.
static bool may_recover(Cluster *cluster, PeerFailures *failures, Error *error) {
    Peers *peers = &cluster->peers;
    if (error->code != EXIT_SERVICE || !peers_lost(peers)) {
        return false;
    }
    // A signal sent to every process, as by a batch system, takes the services with it.
    if (interrupt_requested()) {
        return fail(error, EXIT_INTERRUPTED, "interrupted");
    }
    if (peers->options.no_recovery || (cluster->world_count && !cluster_has_snapshots(cluster))) {
        return false;
    }
    for (size_t index = 0; index < PEER_COUNT; index++) {
        if (peers->all[index].state == PEER_LOST) {
            failures->counts[index] = failures->ticks[index] == peers->tick ? failures->counts[index] + 1 : 1;
            failures->ticks[index] = peers->tick;
            bool is_stuck = failures->counts[index] >= FAILURES_ON_ONE_TICK;
            if (is_stuck || ++failures->total >= FAILURES_IN_ONE_CALL) {
                error_prefix(error, "giving up after %u failures: ",
                             is_stuck ? FAILURES_ON_ONE_TICK : FAILURES_IN_ONE_CALL);
                return false;
            }
        }
    }
    return true;
}

static void announce_restarts(Cluster *cluster) {
    Peers *peers = &cluster->peers;
    for (const Peer *peer = peers->all; peer < peers->all + PEER_COUNT; peer++) {
        if (peer->state == PEER_LOST) {
            cluster->restarts++;
            peers_notice(peers, "The %s %s during %s. It is being %s%s.", peer->title, peer->loss,
                         PEERS_MOMENT(peers), peer->remote ? "awaited again" : "restarted",
                         cluster->world_count ? ", and the cluster goes back to its last checkpoint" : "");
        }
    }
}

static bool recover(Cluster *cluster, Error *error) {
    announce_restarts(cluster);
    bool sound = request_newcomers(cluster, error) &&
                 recovery_rewind(cluster, cluster->worlds, cluster->world_count, NULL, error);
    // So that a service which fails often does not make the same ticks run again and again.
    for (size_t index = 0; sound && index < cluster->world_count; index++) {
        sound =
            !cluster->worlds[index]->log_count || request_checkpoint(cluster, cluster->worlds[index], error);
    }
    return sound;
}

bool cluster_persist(Cluster *cluster, Attempt *attempt, World *world, Error *error) {
    PeerFailures failures = {0};
    bool done = attempt(cluster, world, error);
    while (!done && may_recover(cluster, &failures, error)) {
        done = recover(cluster, error) && attempt(cluster, world, error);
    }
    if (!done && error->code == EXIT_DESYNC) {
        explain_desync(cluster, error);
    }
    return done;
}

static bool attempt_start(Cluster *cluster, World *world, Error *error) {
    (void)world;
    return request_newcomers(cluster, error);
}

Cluster *cluster_start(const ClusterOptions *options, Error *error) {
    Cluster *cluster = memory_zeroed(1, sizeof *cluster);
    envelope_keep_memory();
    if (options->placement == PLACE_AUTO) {
        cores_claim(&cluster->cores, options->threads ? options->threads : 1);
    }
    // Not with a remote service, which would then often miss the news that its key was refused.
    if (options->placement == PLACE_AUTO && !memchr(options->remote, true, sizeof options->remote)) {
        cores_take_turns(&cluster->cores);
    }
    if (!peers_open(&cluster->peers, options, error) ||
        !cluster_persist(cluster, attempt_start, NULL, error)) {
        cluster_stop(cluster);
        return NULL;
    }
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Declaration *declaration = &cluster->peers.programs[role].declaration;
        settings_add_all(&cluster->settings, &declaration->settings);
        if (!declaration->info.snapshots && !declaration->info.live) {
            peers_notice(&cluster->peers,
                         "The %s service (%s) has no snapshots, so recovery and fork are off.",
                         role_name(role), declaration->name);
        }
    }
    return cluster;
}

static void world_free(World *world) {
    settings_free(&world->settings);
    bundle_free(world->setup);
    free(world->frame_setup.own);
    table_free(&world->inputs.table);
    table_free(&world->past_inputs.table);
    checkpoint_free(&world->checkpoint);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        live_forget(world, role);
    }
    free(world->log);
    free(world->fault);
    free(world);
}

void cluster_stop(Cluster *cluster) {
    if (!cluster) {
        return;
    }
    for (size_t index = 0; index < cluster->world_count; index++) {
        world_free(cluster->worlds[index]);
    }
    for (Role role = 0; role < ROLE_COUNT; role++) {
        envelope_free(&cluster->outputs[role]);
    }
    envelope_free(&cluster->outgoing);
    peers_close(&cluster->peers);
    cores_release(&cluster->cores);
    settings_free(&cluster->settings);
    free(cluster->worlds);
    free(cluster);
}

const ServiceInfo *cluster_service(const Cluster *cluster, Role role) {
    return &cluster->peers.programs[role].declaration.info;
}

bool cluster_has_snapshots(const Cluster *cluster) {
    bool all = true;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        all &= cluster_service(cluster, role)->snapshots || role_is_live(cluster, role);
    }
    return all;
}

const Settings *cluster_settings(const Cluster *cluster) {
    return &cluster->settings;
}

uint32_t cluster_restarts(const Cluster *cluster) {
    return cluster->restarts;
}

int cluster_pid(const Cluster *cluster, Role role, bool twin) {
    return cluster->peers.all[twin ? ROLE_COUNT + role : role].process.pid;
}

const StepTiming *cluster_timing(const Cluster *cluster) {
    return &cluster->timing;
}

static bool attempt_city(Cluster *cluster, World *world, Error *error) {
    (void)world;
    return request_city(cluster, error);
}

bool cluster_set_city(Cluster *cluster, const City *city, Error *error) {
    INVARIANT(cluster->world_count == 0);
    cluster->city = city;
    return cluster_persist(cluster, attempt_city, NULL, error);
}

bool cluster_add_rules(const Cluster *cluster, OwnRules **own, Error *error) {
    bool fits = true;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        fits &= own_rules_add(own, cluster->peers.programs[role].declaration.own);
    }
    return fits ||
           fail(error, EXIT_USAGE, "the scenario and the services declare more than %d metrics", MOST_OWN);
}

bool world_note_rules(const Cluster *cluster, World *world, Error *error) {
    free(world->frame_setup.own);
    world->frame_setup.own = NULL;
    own_rules_add(&world->frame_setup.own, world->given_rules);
    return cluster_add_rules(cluster, &world->frame_setup.own, error);
}

void world_note_tables(const Cluster *cluster, World *world) {
    world->frame.present = TABLE_BIT(INPUTS);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        world->frame.present |= cluster_service(cluster, role)->publishes;
    }
}

World *cluster_load(Cluster *cluster, const Setup *setup, const Settings *settings, uint64_t seed,
                    Error *error) {
    INVARIANT(cluster->city);
    World *world = memory_zeroed(1, sizeof *world);
    world->number = ++cluster->last_number;
    world->setup = bundle_of(setup, SETUP_TABLES, SETUP_TABLE_COUNT);
    settings_add_all(&world->settings, settings);
    table_init(&world->inputs.table, inputs_schema());
    table_init(&world->past_inputs.table, inputs_schema());
    world->given_rules = setup->own;
    world->frame_setup = *setup;
    world->frame_setup.own = NULL;
    frame_init(&world->frame, cluster->city, &world->frame_setup, seed);
    world_note_tables(cluster, world);
    if (!world_note_rules(cluster, world, error) || !cluster_persist(cluster, request_load, world, error)) {
        world_free(world);
        return NULL;
    }
    cluster->worlds =
        memory_reserve(cluster->worlds, &cluster->world_capacity, cluster->world_count + 1, sizeof world);
    return cluster->worlds[cluster->world_count++] = world;
}

static bool attempt_unload(Cluster *cluster, World *world, Error *error) {
    return request_unload(cluster, world, error);
}

bool cluster_unload(Cluster *cluster, World *world, Error *error) {
    size_t place = 0;
    while (cluster->worlds[place] != world) {
        place++;
    }
    memmove(&cluster->worlds[place], &cluster->worlds[place + 1],
            (--cluster->world_count - place) * sizeof world);
    bool done = cluster_persist(cluster, attempt_unload, world, error);
    if (done) {
        shadow_unload(cluster, world);
    }
    world_free(world);
    return done;
}

void world_hold_inputs(World *world) {
    world->frame.inputs = world->inputs;
    world->frame.inputs.capacity = 0;
}

static bool attempt_step(Cluster *cluster, World *unused, Error *error) {
    (void)unused;
    for (size_t index = 0; index < cluster->world_count; index++) {
        World *world = cluster->worlds[index];
        if (world->log_count >= CHECKPOINT_TICKS && !request_checkpoint(cluster, world, error)) {
            return false;
        }
        world_hold_inputs(world);
    }
    cluster->shadow_runs = true;
    bool sound = step_worlds(cluster, cluster->worlds, cluster->world_count, NULL, error);
    cluster->shadow_runs = false;
    return sound;
}

bool cluster_step(Cluster *cluster, Error *error) {
    if (cluster->world_count && !cluster_persist(cluster, attempt_step, NULL, error)) {
        return false;
    }
    for (size_t index = 0; index < cluster->world_count; index++) {
        if (cluster_has_snapshots(cluster)) {
            world_log_tick(cluster->worlds[index]);
        } else {
            live_trim(cluster->worlds[index]);
        }
    }
    return true;
}

static bool require_snapshots(const Cluster *cluster, Error *error) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (!cluster_service(cluster, role)->snapshots && !role_is_live(cluster, role)) {
            return fail(error, EXIT_USAGE, "the %s service (%s) has no snapshots", role_name(role),
                        cluster_service(cluster, role)->name);
        }
    }
    return true;
}

const Checkpoint *cluster_checkpoint(Cluster *cluster, World *world, Error *error) {
    return require_snapshots(cluster, error) && cluster_persist(cluster, request_checkpoint, world, error)
               ? &world->checkpoint
               : NULL;
}

bool cluster_restore(Cluster *cluster, World *world, const Checkpoint *checkpoint, Error *error) {
    if (!require_snapshots(cluster, error)) {
        return false;
    }
    // It may be the world's own.
    Checkpoint copy;
    checkpoint_copy(&copy, checkpoint);
    checkpoint_free(&world->checkpoint);
    world->checkpoint = copy;
    world_forget_log(world);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        live_forget(world, role);
    }
    world->shadow_agrees = false;
    return cluster_persist(cluster, request_restore, world, error);
}

void world_set_inputs(World *world, const Inputs *inputs) {
    world->frame.inputs.count = 0;
    table_copy(&world->inputs.table, &inputs->table);
}

const Frame *world_frame(const World *world) {
    return &world->frame;
}

const TickHashes *world_hashes(const World *world) {
    return &world->hashes;
}

uint32_t world_next_tick(const World *world) {
    return world->next_tick;
}
