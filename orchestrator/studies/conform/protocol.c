// The protocol's tests. One scene is played once, and must then give the same hashes however it is played.
#include "common/memory.h"
#include "orchestrator/studies/conform/tester.h"

#include <stdio.h>
#include <stdlib.h>

enum { SEED = 1, OTHER_SEED = 2, CHECKPOINTS = 12, WARM_UP_TICKS = 90, HEAD_START_TICKS = 45 };

bool conform_handshake(Tester *tester, Error *error) {
    if (!tester_start(tester, CHECK_CHAIN, error)) {
        return false;
    }
    const ServiceInfo *service = cluster_service(tester->cluster, tester->options->role);
    tester->has_snapshots = service->snapshots;
    snprintf(tester->detail, sizeof tester->detail, "%s, behaviour %u", service->name, service->behaviour);
    return true;
}

static World *start_scene(Tester *tester, Check check, Error *error) {
    return tester_start(tester, check, error) ? tester_load_first(tester, &tester->scene, SEED, error) : NULL;
}

bool conform_ticks(Tester *tester, Error *error) {
    uint32_t ticks = tester->scene.plan.ticks;
    World *world = start_scene(tester, CHECK_CHAIN, error);
    TickHashes *hashes = memory_zeroed(ticks, sizeof *hashes);
    for (uint32_t tick = 0; tick < ticks; tick++) {
        if (!world || !tester_step(tester, error)) {
            free(hashes);
            return false;
        }
        hashes[tick] = *world_hashes(world);
    }
    tester->expected = hashes;
    snprintf(tester->detail, sizeof tester->detail, "%u ticks, with sound tables and hashes", ticks);
    return true;
}

// Steps the batch until the world's next tick is `end`. `cause` ends the message for a difference.
static bool play_until(Tester *tester, World *world, uint32_t end, const char *cause, Error *error) {
    Role role = tester->options->role;
    while (world_next_tick(world) < end) {
        if (!tester_step(tester, error)) {
            return false;
        }
        uint32_t tick = world_next_tick(world) - 1;
        if (world_hashes(world)->state[role] != tester->expected[tick].state[role]) {
            return fail(error, EXIT_UNMET, "at tick %u its state is not what it was the first time: %s", tick,
                        cause);
        }
    }
    return true;
}

#define NOT_REPEATABLE \
    "it reads a clock, an address or a random source, or depends on the order of a hash table"

static bool pass(Tester *tester, const char *detail) {
    snprintf(tester->detail, sizeof tester->detail, "%s", detail);
    return true;
}

bool conform_repeatability(Tester *tester, Error *error) {
    World *world = start_scene(tester, CHECK_TWIN, error);
    return world && play_until(tester, world, tester->scene.plan.ticks, NOT_REPEATABLE, error) &&
           pass(tester, "two more processes give the same hashes");
}

static uint32_t checkpoint_tick(const Tester *tester, uint32_t index) {
    return tester->scene.plan.ticks * (index + 1) / (CHECKPOINTS + 1);
}

static bool take_checkpoints(Tester *tester, Checkpoint *checkpoints, Error *error) {
    World *world = start_scene(tester, CHECK_CHAIN, error);
    for (uint32_t index = 0; index < CHECKPOINTS; index++) {
        const Checkpoint *taken = world && play_until(tester, world, checkpoint_tick(tester, index),
                                                      "it is not repeatable, or a snapshot changes it", error)
                                      ? cluster_checkpoint(tester->cluster, world, error)
                                      : NULL;
        if (!taken) {
            return false;
        }
        checkpoint_copy(&checkpoints[index], taken);
    }
    return true;
}

// From the last to the first, so that whatever the process or the world has kept is wrong.
static bool resume_from_checkpoints(Tester *tester, const Checkpoint *checkpoints, Error *error) {
    World *world = start_scene(tester, CHECK_CHAIN, error);
    for (uint32_t index = CHECKPOINTS; index-- > 0;) {
        if (!world || !cluster_restore(tester->cluster, world, &checkpoints[index], error) ||
            !play_until(tester, world, checkpoint_tick(tester, index + 1),
                        "it keeps state outside its tables (`dragnet run --sync-test` finds the field)",
                        error)) {
            error_prefix(error, "restored to tick %u, ", checkpoints[index].next_tick);
            return false;
        }
    }
    return true;
}

bool conform_restore(Tester *tester, Error *error) {
    Checkpoint checkpoints[CHECKPOINTS] = {0};
    bool passed =
        take_checkpoints(tester, checkpoints, error) && resume_from_checkpoints(tester, checkpoints, error);
    for (uint32_t index = 0; index < CHECKPOINTS; index++) {
        checkpoint_free(&checkpoints[index]);
    }
    return passed && pass(tester, "a new process goes on from each snapshot with the same hashes");
}

static bool step_for(Tester *tester, uint32_t ticks, Error *error) {
    bool ok = true;
    for (uint32_t tick = 0; ok && tick < ticks; tick++) {
        ok = tester_step(tester, error);
    }
    return ok;
}

static bool warm_up(Tester *tester, const TestScene *scene, uint32_t ticks, Error *error) {
    World *world = tester_load_first(tester, scene, OTHER_SEED, error);
    return world && step_for(tester, ticks, error) && cluster_unload(tester->cluster, world, error);
}

bool conform_reuse(Tester *tester, Error *error) {
    TestScene other = {0};
    uint32_t ticks = tester->scene.plan.ticks;
    bool passed = test_scene_open(&other, SCENE_CITY, error) && tester_start(tester, CHECK_CHAIN, error) &&
                  warm_up(tester, &other, WARM_UP_TICKS, error) &&
                  warm_up(tester, &tester->scene, ticks / 2, error);
    World *world = passed ? tester_load(tester, &tester->scene, SEED, error) : NULL;
    passed =
        world && play_until(tester, world, ticks, "it keeps something from an earlier world or map", error);
    test_scene_free(&other);
    return passed && pass(tester, "the same hashes after another map and another world");
}

// One neighbour is ahead in the batch and leaves it, and another joins behind.
bool conform_independence(Tester *tester, Error *error) {
    const char *cause = "it depends on the other worlds of its batch, or on its place among them";
    const TestScene *scene = &tester->scene;
    uint32_t ticks = scene->plan.ticks;
    World *ahead =
        tester_start(tester, CHECK_CHAIN, error) ? tester_load_first(tester, scene, OTHER_SEED, error) : NULL;
    World *world =
        ahead && step_for(tester, HEAD_START_TICKS, error) ? tester_load(tester, scene, SEED, error) : NULL;
    return world && play_until(tester, world, ticks / 3, cause, error) &&
           tester_load(tester, scene, SEED, error) &&
           play_until(tester, world, 2 * ticks / 3, cause, error) &&
           cluster_unload(tester->cluster, ahead, error) && play_until(tester, world, ticks, cause, error) &&
           pass(tester, "the same hashes in a batch that worlds join and leave");
}
