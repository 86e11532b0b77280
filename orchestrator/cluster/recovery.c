// Bringing worlds back: each goes to its checkpoint, and runs forward against the hashes in its log.
#include "common/memory.h"
#include "orchestrator/cluster/state.h"

#include <stdlib.h>
#include <string.h>

void world_log_tick(World *world) {
    world->log = memory_reserve(world->log, &world->log_capacity, world->log_count + 1, sizeof(LoggedTick));
    world->log[world->log_count++] =
        (LoggedTick){world->hashes, world->past_inputs.count, world->frame.inputs.count};
    for (uint32_t row = 0; row < world->frame.inputs.count; row++) {
        inputs_add(&world->past_inputs, inputs_get(&world->frame.inputs, row));
    }
}

void world_forget_log(World *world) {
    world->log_count = 0;
    world->past_inputs.count = 0;
    live_trim(world);
}

static void hold_past_inputs(World *world, const LoggedTick *logged) {
    world->frame.inputs.count = logged->input_count;
    if (logged->input_count) {
        world->frame.inputs.id = world->past_inputs.id + logged->first_input;
        world->frame.inputs.keys = world->past_inputs.keys + logged->first_input;
    }
}

static bool check_against_log(Cluster *cluster, World *world, const LoggedTick *logged, Error *error) {
    for (size_t index = 0; index < ROLE_COUNT; index++) {
        Role role = TICK_ORDER[index];
        if (world->hashes.state[role] != logged->hashes.state[role]) {
            step_desync(cluster, (Desync){.world = world, .peer = &cluster->peers.all[role]},
                        world->frame.tick, error);
            error_append(
                error, "run again from the checkpoint, it reached another state: it keeps state outside its "
                       "tables, or is not deterministic (`run --sync-test` finds the field)");
            return false;
        }
    }
    return true;
}

// Steps the worlds that are at least `behind` ticks behind. So all arrive in the same step, as their frames
// need.
static bool catch_up(Cluster *cluster, World **worlds, size_t count, size_t behind, Checkpoint *kept,
                     Error *error) {
    World **batch = memory_zeroed(count, sizeof *batch);
    size_t size = 0;
    for (size_t index = 0; index < count; index++) {
        if (worlds[index]->log_count >= behind) {
            hold_past_inputs(worlds[index], &worlds[index]->log[worlds[index]->log_count - behind]);
            batch[size++] = worlds[index];
        }
    }
    bool sound = step_worlds(cluster, batch, size, kept, error);
    for (size_t index = 0; sound && index < size; index++) {
        sound = check_against_log(cluster, batch[index], &batch[index]->log[batch[index]->log_count - behind],
                                  error);
    }
    free(batch);
    return sound;
}

bool recovery_rewind(Cluster *cluster, World **worlds, size_t count, Checkpoint *kept, Error *error) {
    memset(cluster->published, 0, sizeof cluster->published);
    size_t behind = 0;
    for (size_t index = 0; index < count; index++) {
        World *world = worlds[index];
        if (!request_load(cluster, world, error) ||
            (world->checkpoint.snapshots[ROLE_SIM] && !request_restore(cluster, world, error))) {
            return false;
        }
        behind = world->log_count > behind ? world->log_count : behind;
    }
    for (; behind; behind--) {
        if (!catch_up(cluster, worlds, count, behind, behind == 1 ? kept : NULL, error)) {
            return false;
        }
    }
    return true;
}
