// One tick of a batch: the turns of the services, phase by phase, with those of twins and a shadow.
#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/cluster/tick_message.h"

#include <stdlib.h>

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
    if (!tick_take_reply(asked, role, error)) {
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
           (tick_send(batch, twin, error) && peers_await(peers, error) && reset_twin(batch, role, error));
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
           (tick_send(asked, &peers->all[turn->role], error) && (!twin || tick_send(asked, twin, error)) &&
            (!turn->shadow || tick_send(asked, turn->shadow, error)));
}

static void take_shadow_reply(const BatchStep *batch, Peer *shadow) {
    Error cause;
    if (tick_check_form(batch, shadow, &cause)) {
        shadow_compare(batch->cluster, batch->worlds, batch->count);
    } else {
        peers_lose_extra(&batch->cluster->peers, shadow, &cause);
    }
}

static bool finish_turn(const BatchStep *batch, const RoleTurn *turn, Error *error) {
    if (!turn->is_live) {
        bool sound = tick_take_reply(batch, turn->role, error);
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
