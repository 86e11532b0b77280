// Steps one world, and keeps its metrics and digest in step with it.
#include "orchestrator/runs/runner.h"

#include "common/memory.h"
#include "orchestrator/runs/own_rules.h"

#include <stdio.h>
#include <stdlib.h>

static void take_notice(void *context, uint32_t tick, const char *text) {
    Runner *runner = context;
    fprintf(stderr, "%s\n", text);
    MEMORY_APPEND(runner->notices, runner->notice_count, runner->notice_capacity,
                  (Notice){tick, memory_text(text)});
}

void runner_forget_notices(Runner *runner) {
    while (runner->notice_count > 0) {
        free(runner->notices[--runner->notice_count].text);
    }
}

bool runner_open(Runner *runner, const ClusterOptions *options, const City *city, Error *error) {
    *runner = (Runner){.options = *options};
    runner->options.notice = take_notice;
    runner->options.notice_context = runner;
    table_init(&runner->inputs.table, inputs_schema());
    runner->cluster = cluster_start(&runner->options, error);
    if (!runner->cluster) {
        return false;
    }
    settings_add_all(&runner->settings, cluster_settings(runner->cluster));
    return cluster_set_city(runner->cluster, city, error);
}

void runner_close(Runner *runner) {
    cluster_stop(runner->cluster);
    settings_free(&runner->settings);
    metrics_free(runner->played.metrics);
    if (runner->inputs.schema) {
        table_free(&runner->inputs.table);
    }
    runner_forget_notices(runner);
    free(runner->notices);
    *runner = (Runner){0};
}

bool runner_load(Runner *runner, const Setup *setup, uint64_t seed, const StoredCheckpoint *from,
                 Error *error) {
    return played_world_load(&runner->played, runner->cluster, setup, &runner->settings, seed, from, error) &&
           runner_take_own_rules(runner, from->checkpoint.next_tick, error);
}

bool runner_save(Runner *runner, StoredCheckpoint *saved, Error *error) {
    *saved = (StoredCheckpoint){0};
    const Checkpoint *checkpoint = cluster_checkpoint(runner->cluster, runner->played.world, error);
    if (checkpoint) {
        checkpoint_copy(&saved->checkpoint, checkpoint);
        saved->metrics = metrics_copy(runner->played.metrics);
        saved->digest = runner->played.digest;
    }
    return checkpoint;
}

bool runner_inspect(Runner *runner, StoredCheckpoint *seen, Error *error) {
    if (cluster_has_snapshots(runner->cluster)) {
        return runner_save(runner, seen, error);
    }
    *seen = (StoredCheckpoint){.checkpoint.next_tick = world_next_tick(runner->played.world)};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        seen->checkpoint.snapshots[role] =
            bundle_of_public(world_frame(runner->played.world), role, ~(TableSet)0);
    }
    return true;
}

bool runner_has_same_service(const Runner *runner, Role role) {
    return cluster_service(runner->cluster, role)->fingerprint ==
           store_facts(runner->source)->services[role].fingerprint;
}

Role hashes_first_difference(const TickHashes *a, const TickHashes *b, const bool by_state[ROLE_COUNT]) {
    for (size_t index = 0; index < ROLE_COUNT; index++) {
        Role role = TICK_ORDER[index];
        if (a->output[role] != b->output[role] || (by_state[role] && a->state[role] != b->state[role])) {
            return role;
        }
    }
    return ROLE_COUNT;
}

static bool check_against_source(Runner *runner, uint32_t tick, Error *error) {
    TickHashes stored;
    if (!store_hashes(runner->source, tick, &stored, error)) {
        return false;
    }
    bool by_state[ROLE_COUNT];
    for (Role role = 0; role < ROLE_COUNT; role++) {
        by_state[role] = runner_has_same_service(runner, role);
    }
    runner->parted_role = hashes_first_difference(world_hashes(runner->played.world), &stored, by_state);
    runner->parted = runner->parted_role != ROLE_COUNT;
    return !runner->parted ||
           fail(error, EXIT_DESYNC, "desync at tick %u in the %s service: its %s not what %s holds", tick,
                role_name(runner->parted_role), by_state[runner->parted_role] ? "state is" : "outputs are",
                store_folder(runner->source));
}

static bool hold_keys(Runner *runner, const Inputs *keys, uint32_t tick, Error *error) {
    runner->inputs.count = 0;
    if (keys) {
        table_copy(&runner->inputs.table, &keys->table);
    } else if (runner->source && !store_inputs(runner->source, tick, &runner->inputs, error)) {
        return false;
    }
    world_set_inputs(runner->played.world, &runner->inputs);
    return true;
}

static bool give_live_outputs(Runner *runner, uint32_t tick, Error *error) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (!store_facts(runner->source)->services[role].live ||
            !cluster_service(runner->cluster, role)->live) {
            continue;
        }
        TickHashes stored;
        Bundle *output = store_hashes(runner->source, tick, &stored, error)
                             ? store_live_output(runner->source, role, tick, error)
                             : NULL;
        if (!output) {
            return false;
        }
        world_give_output(runner->played.world, role, output, stored.state[role]);
    }
    return true;
}

bool runner_step(Runner *runner, const Inputs *keys, Error *error) {
    uint32_t tick = world_next_tick(runner->played.world);
    bool checked = runner->checked && tick < store_progress(runner->source)->ticks;
    if (!hold_keys(runner, keys, tick, error) || (checked && !give_live_outputs(runner, tick, error)) ||
        !cluster_step(runner->cluster, error) || (checked && !check_against_source(runner, tick, error))) {
        return false;
    }
    played_world_count_tick(&runner->played);
    return true;
}
