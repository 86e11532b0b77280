// The log of a live service's outputs, which stands in for it whenever a tick is run again.
#include "common/memory.h"
#include "orchestrator/cluster/state.h"

#include <stdlib.h>
#include <string.h>

const LiveOutput *live_output(const World *world, Role role, uint32_t tick) {
    const LiveLog *log = &world->live[role];
    return tick >= log->first_tick && tick - log->first_tick < log->count
               ? &log->outputs[tick - log->first_tick]
               : NULL;
}

static const LiveOutput *last_output(const World *world, Role role) {
    return world->next_tick ? live_output(world, role, world->next_tick - 1) : NULL;
}

const Bundle *world_live_output(const World *world, Role role) {
    const LiveOutput *output = last_output(world, role);
    return output ? output->tables : NULL;
}

void world_give_output(World *world, Role role, Bundle *output, uint64_t state_hash) {
    LiveLog *log = &world->live[role];
    if (log->count == 0) {
        log->first_tick = world->next_tick;
    }
    INVARIANT(log->first_tick + log->count == world->next_tick);
    log->outputs = memory_reserve(log->outputs, &log->capacity, log->count + 1, sizeof *log->outputs);
    log->outputs[log->count++] = (LiveOutput){output, state_hash};
}

void live_log(World *world, Role role, const Bundle *snapshot) {
    LiveLog *log = &world->live[role];
    log->is_known = true;
    log->next_tick = world->next_tick + 1;
    log->state_hash = world->hashes.state[role];
    world_give_output(world, role,
                      snapshot ? bundle_copy(snapshot)
                               : bundle_of_public(&world->frame, role, world->frame.present),
                      log->state_hash);
}

bool live_play(World *world, Role role, Error *error) {
    const LiveOutput *output = live_output(world, role, world->next_tick);
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        if (PUBLIC_SPECS[table].writer == role) {
            world->restored |= 1U << table;
            frame_table(&world->frame, table)->count = 0;
        }
    }
    world->hashes.state[role] = output->state_hash;
    return world_view_snapshot(world, role, output->tables, error) ||
           fail(error, EXIT_USAGE, "the logged output of the %s service is damaged: %s", role_name(role),
                error->message);
}

bool live_is_loaded(const Cluster *cluster, const World *world, Role role) {
    const LiveLog *log = &world->live[role];
    return log->is_known && log->loaded_by && log->loaded_by == cluster->peers.all[role].first_serial;
}

static bool restore(Cluster *cluster, World *world, Peer *peer, Error *error) {
    const ServiceInfo *info = cluster_service(cluster, peer->role);
    const LiveOutput *last = last_output(world, peer->role);
    const Bundle *snapshot = last ? last->tables : world->checkpoint.snapshots[peer->role];
    INVARIANT(snapshot);
    bool is_own = last ? bundle_hash(snapshot) == last->state_hash
                       : world->checkpoint.fingerprints[peer->role] == info->fingerprint;
    LiveLog *log = &world->live[peer->role];
    log->is_known = request_restore_in(cluster, peer, world, snapshot, !info->snapshots || !is_own, error);
    log->next_tick = world->next_tick;
    log->state_hash = log->is_known ? peer->reply->done->state_hash : 0;
    return log->is_known;
}

bool live_prepare(Cluster *cluster, World *world, Role role, Error *error) {
    Peer *peer = &cluster->peers.all[role];
    const LiveLog *log = &world->live[role];
    if (peer->state == PEER_UNUSED) {
        return fail(error, EXIT_USAGE, "the %s is live, and nothing is logged of its tick %u", peer->title,
                    world->next_tick);
    }
    if (!(log->is_known && log->next_tick == world->next_tick) && !restore(cluster, world, peer, error)) {
        return false;
    }
    world->hashes.state[role] = log->state_hash;
    return true;
}

Bundle *live_snapshot(Cluster *cluster, World *world, Role role, Error *error) {
    Peer *peer = &cluster->peers.all[role];
    const Bundle *snapshot = world_live_output(world, role);
    if (!snapshot && peer->state == PEER_UNUSED) {
        snapshot = world->checkpoint.snapshots[role];
    } else if (!snapshot && cluster_service(cluster, role)->snapshots) {
        snapshot =
            live_prepare(cluster, world, role, error) ? request_snapshot(cluster, peer, world, error) : NULL;
        if (!snapshot) {
            return NULL;
        }
    }
    return snapshot ? bundle_copy(snapshot) : bundle_of_public(&world->frame, role, world->frame.present);
}

static void drop_first(LiveLog *log, size_t count) {
    for (size_t index = 0; index < count; index++) {
        bundle_free(log->outputs[index].tables);
    }
    log->count -= count;
    log->first_tick += (uint32_t)count;
    if (log->count) {
        memmove(log->outputs, log->outputs + count, log->count * sizeof *log->outputs);
    }
}

void live_trim(World *world) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const LiveOutput *last = last_output(world, role);
        drop_first(&world->live[role], last ? (size_t)(last - world->live[role].outputs) : 0);
    }
}

void live_forget(World *world, Role role) {
    LiveLog *log = &world->live[role];
    drop_first(log, log->count);
    free(log->outputs);
    *log = (LiveLog){.loaded_by = log->loaded_by};
}
