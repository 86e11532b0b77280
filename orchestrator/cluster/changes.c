// New settings, swaps and repairs. Each takes the worlds to a checkpoint, and loads them again from it.
#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/cluster/state.h"

#include <stdio.h>
#include <stdlib.h>

static bool attempt_checkpoints(Cluster *cluster, World *unused, Error *error) {
    (void)unused;
    bool sound = true;
    for (size_t index = 0; sound && index < cluster->world_count; index++) {
        World *world = cluster->worlds[index];
        sound = world->next_tick == 0 || request_checkpoint(cluster, world, error);
    }
    return sound;
}

static bool attempt_rewind(Cluster *cluster, World *unused, Error *error) {
    (void)unused;
    return request_newcomers(cluster, error) &&
           recovery_rewind(cluster, cluster->worlds, cluster->world_count, NULL, error);
}

static void give_settings(Cluster *cluster, const Settings *settings) {
    for (size_t index = 0; index < cluster->world_count; index++) {
        World *world = cluster->worlds[index];
        settings_free(&world->settings);
        world->settings = (Settings){0};
        settings_add_all(&world->settings, settings);
        world->shadow_holds = false;
        // A live service with no snapshots could not take the world back, so it keeps the settings that it
        // has.
        for (Role role = 0; role < ROLE_COUNT; role++) {
            world->live[role].is_known &= !cluster_service(cluster, role)->snapshots;
        }
    }
}

bool cluster_change_settings(Cluster *cluster, const Settings *settings, Error *error) {
    bool sound = cluster_persist(cluster, attempt_checkpoints, NULL, error);
    if (sound) {
        give_settings(cluster, settings);
    }
    return sound && cluster_persist(cluster, attempt_rewind, NULL, error);
}

// Exchanges two peers that are no twins, with their programs.
static void exchange(Peers *peers, Peer *a, Peer *b) {
    Program *programs[] = {peers_program(peers, a), peers_program(peers, b)}, program = *programs[0];
    *programs[0] = *programs[1];
    *programs[1] = program;
    for (size_t index = 0; index < COUNT_OF(programs); index++) {
        Declaration *declaration = &programs[index]->declaration;
        declaration->info.name = declaration->name;
    }
    Peer peer = *a;
    *a = *b;
    *b = peer;
    a->in_background = peers_is_extra(peers, a);
    b->in_background = peers_is_extra(peers, b);
}

// The extra takes the place of its role's service, and that one its place. The worlds are at their
// checkpoints.
static void change_places(Cluster *cluster, ExtraKind kind, const Settings *settings) {
    Peers *peers = &cluster->peers;
    Role role = peers->all[PEER_COUNT + kind].role;
    exchange(peers, &peers->all[role], &peers->all[PEER_COUNT + kind]);
    snprintf(peers->all[role].title, sizeof peers->all[role].title, "%s service", role_name(role));
    peers_end(&peers->all[ROLE_COUNT + role], PEER_UNUSED);
    settings_hand_over(&cluster->settings, role, &peers->programs[role].declaration.settings);
    give_settings(cluster, settings);
    for (size_t index = 0; index < cluster->world_count; index++) {
        live_forget(cluster->worlds[index], role);
        world_note_tables(cluster, cluster->worlds[index]);
        Error unused; // the caller of a swap has seen that they fit
        world_note_rules(cluster, cluster->worlds[index], &unused);
    }
}

const OwnRules *cluster_extra_rules(Cluster *cluster, ExtraKind kind) {
    return peers_program(&cluster->peers, &cluster->peers.all[PEER_COUNT + kind])->declaration.own;
}

static bool try_tick(Cluster *cluster, World **worlds, size_t count, Error *error) {
    for (size_t index = 0; index < count; index++) {
        world_hold_inputs(worlds[index]);
    }
    return count == 0 || step_worlds(cluster, worlds, count, NULL, error);
}

// After a failure, requests may be open, and the memory of the service at fault is not to be trusted.
static void settle(Cluster *cluster) {
    Peers *peers = &cluster->peers;
    Peer *blamed = peers->blamed ? &peers->all[peers->blamed - peers->all] : NULL;
    if (blamed && !blamed->remote && !peers_is_extra(peers, blamed) && blamed->state != PEER_UNUSED &&
        !(role_is_live(cluster, blamed->role) && blamed->state == PEER_IDLE)) {
        peers_end(blamed, PEER_LOST);
    }
    Error unused;
    peers_await(peers, &unused);
    peers->blamed = NULL;
    cluster->desync = (Desync){0};
}

static bool finish_change(Cluster *cluster, Error *error) {
    return cluster_persist(cluster, attempt_rewind, NULL, error) &&
           cluster_persist(cluster, attempt_checkpoints, NULL, error);
}

bool cluster_swap(Cluster *cluster, Settings *settings, Error *refusal, Error *error) {
    Peers *peers = &cluster->peers;
    Peer *successor = &peers->all[PEER_COUNT + EXTRA_SUCCESSOR];
    if (!cluster_persist(cluster, attempt_checkpoints, NULL, error)) {
        return false;
    }
    Settings merged = {0};
    settings_add_all(&merged, settings);
    settings_hand_over(&merged, successor->role, &peers_program(peers, successor)->declaration.settings);
    change_places(cluster, EXTRA_SUCCESSOR, &merged);
    if (attempt_rewind(cluster, NULL, refusal) &&
        try_tick(cluster, cluster->worlds, cluster->world_count, refusal)) {
        refusal->code = EXIT_DONE;
        settings_free(settings);
        *settings = merged;
        cluster_end_extra(cluster, EXTRA_STANDBY);
        exchange(peers, successor, &peers->all[PEER_COUNT + EXTRA_STANDBY]);
        // A live successor's trial is dropped, so that it has a state of its own for the checkpoint.
        for (size_t index = 0; index < cluster->world_count; index++) {
            live_forget(cluster->worlds[index], peers->all[PEER_COUNT + EXTRA_STANDBY].role);
        }
    } else {
        settings_free(&merged);
        settle(cluster);
        change_places(cluster, EXTRA_SUCCESSOR, settings);
    }
    cluster_end_extra(cluster, EXTRA_SUCCESSOR);
    return finish_change(cluster, error);
}

Role cluster_failed_successor(const Cluster *cluster) {
    const Peers *peers = &cluster->peers;
    const Peer *standby = &peers->all[PEER_COUNT + EXTRA_STANDBY];
    return standby->state != PEER_UNUSED && peers->blamed && !peers_is_extra(peers, peers->blamed) &&
                   peers->blamed->role == standby->role
               ? standby->role
               : ROLE_COUNT;
}

// Only the service that ran the ticks since a checkpoint can run them again.
static bool reach_checkpoints(Cluster *cluster, Error *error) {
    bool are_there = true;
    for (size_t index = 0; index < cluster->world_count; index++) {
        are_there &= cluster->worlds[index]->log_count == 0;
    }
    return are_there || finish_change(cluster, error);
}

bool cluster_swap_back(Cluster *cluster, Settings *settings, Error *error) {
    Peers *peers = &cluster->peers;
    Peer *standby = &peers->all[PEER_COUNT + EXTRA_STANDBY];
    settle(cluster);
    bool sound = reach_checkpoints(cluster, error);
    if (sound) {
        settings_hand_over(settings, standby->role, &peers_program(peers, standby)->declaration.settings);
        change_places(cluster, EXTRA_STANDBY, settings);
    }
    cluster_end_extra(cluster, EXTRA_STANDBY);
    return sound && finish_change(cluster, error);
}

// Gives the seconds that its tick took, or sets its fault.
static double try_alone(Cluster *cluster, World *world) {
    Error fault;
    bool sound = recovery_rewind(cluster, &world, 1, NULL, &fault) &&
                 (world->log_count == 0 || request_checkpoint(cluster, world, &fault));
    double started = clock_seconds();
    if (sound && try_tick(cluster, &world, 1, &fault)) {
        return clock_seconds() - started;
    }
    world->fault = memory_text(fault.message);
    settle(cluster);
    return 0;
}

static bool attempt_newcomers(Cluster *cluster, World *unused, Error *error) {
    (void)unused;
    return request_newcomers(cluster, error);
}

bool cluster_find_faults(Cluster *cluster, bool must_blame, Error *error) {
    World **worlds = cluster->worlds, *slowest = NULL;
    size_t count = cluster->world_count;
    // With no worlds, a restart replays none.
    cluster->world_count = 0;
    settle(cluster);
    bool sound = cluster_persist(cluster, attempt_newcomers, NULL, error);
    double longest = -1;
    for (size_t index = 0; sound && index < count; index++) {
        double seconds = worlds[index]->fault ? 0 : try_alone(cluster, worlds[index]);
        slowest = seconds > longest ? worlds[index] : slowest;
        longest = fmax(longest, seconds);
        must_blame &= !worlds[index]->fault;
        sound = cluster_persist(cluster, attempt_newcomers, NULL, error);
    }
    if (sound && must_blame && slowest) {
        slowest->fault = memory_text("the worlds fail together and not alone, and this one is the slowest");
    }
    // The sound ones go first, and are the batch until they are back at their ticks.
    for (size_t index = 0; index < count; index++) {
        World *world = worlds[index];
        if (!world->fault) {
            worlds[index] = worlds[cluster->world_count];
            worlds[cluster->world_count++] = world;
        }
    }
    sound = sound && cluster_persist(cluster, attempt_rewind, NULL, error);
    cluster->world_count = count;
    return sound;
}

const char *world_fault(const World *world) {
    return world->fault;
}
