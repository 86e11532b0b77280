// The protocol's tests. One scene is played once, and must then give the same hashes however it is played.
#include "common/memory.h"
#include "orchestrator/conform/hearing.h"

#include <stdio.h>
#include <stdlib.h>

enum { SEED = 1, OTHER_SEED = 2, CHECKPOINTS = 12, WARM_UP_TICKS = 90, HEAD_START_TICKS = 45 };

bool conform_handshake(Hearing *hearing, Error *error) {
    if (!hearing_start(hearing, CHECK_CHAIN, error)) {
        return false;
    }
    const ServiceInfo *service = cluster_service(hearing->cluster, hearing->options->role);
    hearing->has_snapshots = service->snapshots;
    snprintf(hearing->detail, sizeof hearing->detail, "%s, behaviour %u", service->name, service->behaviour);
    return true;
}

static World *load_piece(Hearing *hearing, Error *error) {
    return cluster_set_city(hearing->cluster, &hearing->piece.city, error)
               ? hearing_load(hearing, &hearing->piece, SEED, error)
               : NULL;
}

bool conform_ticks(Hearing *hearing, Error *error) {
    uint32_t ticks = hearing->piece.plan.ticks;
    World *world = hearing_start(hearing, CHECK_CHAIN, error) ? load_piece(hearing, error) : NULL;
    TickHashes *hashes = memory_zeroed(ticks, sizeof *hashes);
    for (uint32_t tick = 0; tick < ticks; tick++) {
        if (!world || !hearing_step(hearing, error)) {
            free(hashes);
            return false;
        }
        hashes[tick] = *world_hashes(world);
    }
    hearing->expected = hashes;
    snprintf(hearing->detail, sizeof hearing->detail, "%u ticks, with sound tables and hashes", ticks);
    return true;
}

// Steps the batch until the world's next tick is `end`. `cause` ends the message for a difference.
static bool play_until(Hearing *hearing, World *world, uint32_t end, const char *cause, Error *error) {
    Role role = hearing->options->role;
    while (world_next_tick(world) < end) {
        if (!hearing_step(hearing, error)) {
            return false;
        }
        uint32_t tick = world_next_tick(world) - 1;
        if (world_hashes(world)->state[role] != hearing->expected[tick].state[role]) {
            return fail(error, EXIT_UNMET, "at tick %u its state is not what it was the first time: %s", tick,
                        cause);
        }
    }
    return true;
}

#define NOT_REPEATABLE \
    "it reads a clock, an address or a random source, or depends on the order of a hash table"

static bool pass(Hearing *hearing, const char *detail) {
    snprintf(hearing->detail, sizeof hearing->detail, "%s", detail);
    return true;
}

bool conform_repeatability(Hearing *hearing, Error *error) {
    World *world = hearing_start(hearing, CHECK_TWIN, error) ? load_piece(hearing, error) : NULL;
    return world && play_until(hearing, world, hearing->piece.plan.ticks, NOT_REPEATABLE, error) &&
           pass(hearing, "two more processes give the same hashes");
}

static uint32_t checkpoint_tick(const Hearing *hearing, uint32_t index) {
    return hearing->piece.plan.ticks * (index + 1) / (CHECKPOINTS + 1);
}

static bool take_checkpoints(Hearing *hearing, Checkpoint *checkpoints, Error *error) {
    World *world = hearing_start(hearing, CHECK_CHAIN, error) ? load_piece(hearing, error) : NULL;
    for (uint32_t index = 0; index < CHECKPOINTS; index++) {
        const Checkpoint *taken = world && play_until(hearing, world, checkpoint_tick(hearing, index),
                                                      "it is not repeatable, or a snapshot changes it", error)
                                      ? cluster_checkpoint(hearing->cluster, world, error)
                                      : NULL;
        if (!taken) {
            return false;
        }
        checkpoint_copy(&checkpoints[index], taken);
    }
    return true;
}

// From the last to the first, so that whatever the process or the world has kept is wrong.
static bool resume_from_checkpoints(Hearing *hearing, const Checkpoint *checkpoints, Error *error) {
    World *world = hearing_start(hearing, CHECK_CHAIN, error) ? load_piece(hearing, error) : NULL;
    for (uint32_t index = CHECKPOINTS; index-- > 0;) {
        if (!world || !cluster_restore(hearing->cluster, world, &checkpoints[index], error) ||
            !play_until(hearing, world, checkpoint_tick(hearing, index + 1),
                        "it keeps state outside its tables (`dragnet run --sync-test` finds the field)",
                        error)) {
            error_prefix(error, "restored to tick %u, ", checkpoints[index].next_tick);
            return false;
        }
    }
    return true;
}

bool conform_restore(Hearing *hearing, Error *error) {
    Checkpoint checkpoints[CHECKPOINTS] = {0};
    bool passed =
        take_checkpoints(hearing, checkpoints, error) && resume_from_checkpoints(hearing, checkpoints, error);
    for (uint32_t index = 0; index < CHECKPOINTS; index++) {
        checkpoint_free(&checkpoints[index]);
    }
    return passed && pass(hearing, "a new process goes on from each snapshot with the same hashes");
}

static bool step_for(Hearing *hearing, uint32_t ticks, Error *error) {
    bool ok = true;
    for (uint32_t tick = 0; ok && tick < ticks; tick++) {
        ok = hearing_step(hearing, error);
    }
    return ok;
}

static bool warm_up(Hearing *hearing, const Piece *piece, uint32_t ticks, Error *error) {
    World *world = cluster_set_city(hearing->cluster, &piece->city, error)
                       ? hearing_load(hearing, piece, OTHER_SEED, error)
                       : NULL;
    return world && step_for(hearing, ticks, error) && cluster_unload(hearing->cluster, world, error);
}

bool conform_reuse(Hearing *hearing, Error *error) {
    Piece other = {0};
    uint32_t ticks = hearing->piece.plan.ticks;
    bool passed = piece_open(&other, PIECE_CITY, error) && hearing_start(hearing, CHECK_CHAIN, error) &&
                  warm_up(hearing, &other, WARM_UP_TICKS, error) &&
                  warm_up(hearing, &hearing->piece, ticks / 2, error);
    World *world = passed ? hearing_load(hearing, &hearing->piece, SEED, error) : NULL;
    passed =
        world && play_until(hearing, world, ticks, "it keeps something from an earlier world or map", error);
    piece_free(&other);
    return passed && pass(hearing, "the same hashes after another map and another world");
}

// One neighbour is ahead in the batch and leaves it, and another joins behind.
bool conform_independence(Hearing *hearing, Error *error) {
    const char *cause = "it depends on the other worlds of its batch, or on its place among them";
    const Piece *piece = &hearing->piece;
    uint32_t ticks = piece->plan.ticks;
    bool ready =
        hearing_start(hearing, CHECK_CHAIN, error) && cluster_set_city(hearing->cluster, &piece->city, error);
    World *ahead = ready ? hearing_load(hearing, piece, OTHER_SEED, error) : NULL;
    World *world = ahead && step_for(hearing, HEAD_START_TICKS, error)
                       ? hearing_load(hearing, piece, SEED, error)
                       : NULL;
    return world && play_until(hearing, world, ticks / 3, cause, error) &&
           hearing_load(hearing, piece, SEED, error) &&
           play_until(hearing, world, 2 * ticks / 3, cause, error) &&
           cluster_unload(hearing->cluster, ahead, error) &&
           play_until(hearing, world, ticks, cause, error) &&
           pass(hearing, "the same hashes in a batch that worlds join and leave");
}
