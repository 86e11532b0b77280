// Steps one world, and keeps its metrics and digest in step with it.
#include "orchestrator/runs/stage.h"

#include "common/memory.h"

#include <stdio.h>
#include <stdlib.h>

static void take_notice(void *context, uint32_t tick, const char *text) {
    Stage *stage = context;
    fprintf(stderr, "%s\n", text);
    stage->notices =
        memory_reserve(stage->notices, &stage->notice_capacity, stage->notice_count + 1, sizeof(Notice));
    stage->notices[stage->notice_count++] = (Notice){tick, memory_text(text)};
}

void stage_forget_notices(Stage *stage) {
    while (stage->notice_count > 0) {
        free(stage->notices[--stage->notice_count].text);
    }
}

bool stage_open(Stage *stage, const ClusterOptions *options, const City *city, Error *error) {
    *stage = (Stage){.options = *options};
    stage->options.notice = take_notice;
    stage->options.notice_context = stage;
    table_init(&stage->inputs.table, inputs_schema());
    stage->cluster = cluster_start(&stage->options, error);
    if (!stage->cluster) {
        return false;
    }
    settings_add_all(&stage->settings, cluster_settings(stage->cluster));
    return cluster_set_city(stage->cluster, city, error);
}

void stage_close(Stage *stage) {
    cluster_stop(stage->cluster);
    settings_free(&stage->settings);
    metrics_free(stage->metrics);
    if (stage->inputs.schema) {
        table_free(&stage->inputs.table);
    }
    stage_forget_notices(stage);
    free(stage->notices);
    *stage = (Stage){0};
}

bool stage_load(Stage *stage, const Setup *setup, uint64_t seed, const StoredCheckpoint *from, Error *error) {
    stage->metrics = from->metrics ? metrics_copy(from->metrics) : metrics_new();
    stage->digest = from->digest;
    stage->world = cluster_load(stage->cluster, setup, &stage->settings, seed, error);
    return stage->world && (from->checkpoint.next_tick == 0 ||
                            cluster_restore(stage->cluster, stage->world, &from->checkpoint, error));
}

bool stage_save(Stage *stage, StoredCheckpoint *saved, Error *error) {
    *saved = (StoredCheckpoint){0};
    const Checkpoint *checkpoint = cluster_checkpoint(stage->cluster, stage->world, error);
    if (checkpoint) {
        checkpoint_copy(&saved->checkpoint, checkpoint);
        saved->metrics = metrics_copy(stage->metrics);
        saved->digest = stage->digest;
    }
    return checkpoint;
}

static Bundle *public_tables_of(const Frame *frame, Role role) {
    TableSlot slots[PUBLIC_COUNT];
    size_t count = 0;
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        if (PUBLIC_SPECS[table].writer == role) {
            slots[count++] = PUBLIC_SPECS[table].slot;
        }
    }
    return bundle_of(frame, slots, count);
}

bool stage_inspect(Stage *stage, StoredCheckpoint *seen, Error *error) {
    if (cluster_has_snapshots(stage->cluster)) {
        return stage_save(stage, seen, error);
    }
    *seen = (StoredCheckpoint){.checkpoint.next_tick = world_next_tick(stage->world)};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        seen->checkpoint.snapshots[role] = public_tables_of(world_frame(stage->world), role);
    }
    return true;
}

bool stage_has_same_service(const Stage *stage, Role role) {
    return cluster_service(stage->cluster, role)->fingerprint ==
           store_facts(stage->source)->services[role].fingerprint;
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

static bool check_against_source(Stage *stage, uint32_t tick, Error *error) {
    TickHashes stored;
    if (!store_hashes(stage->source, tick, &stored, error)) {
        return false;
    }
    bool by_state[ROLE_COUNT];
    for (Role role = 0; role < ROLE_COUNT; role++) {
        by_state[role] = stage_has_same_service(stage, role);
    }
    stage->parted_role = hashes_first_difference(world_hashes(stage->world), &stored, by_state);
    stage->parted = stage->parted_role != ROLE_COUNT;
    return !stage->parted ||
           fail(error, EXIT_DESYNC, "desync at tick %u in the %s service: its %s not what %s holds", tick,
                role_name(stage->parted_role), by_state[stage->parted_role] ? "state is" : "outputs are",
                store_folder(stage->source));
}

static bool hold_keys(Stage *stage, const Inputs *keys, uint32_t tick, Error *error) {
    stage->inputs.count = 0;
    if (keys) {
        table_copy(&stage->inputs.table, &keys->table);
    } else if (stage->source && !store_inputs(stage->source, tick, &stage->inputs, error)) {
        return false;
    }
    world_set_inputs(stage->world, &stage->inputs);
    return true;
}

bool stage_step(Stage *stage, const Inputs *keys, Error *error) {
    uint32_t tick = world_next_tick(stage->world);
    bool checked = stage->checked && tick < store_progress(stage->source)->ticks;
    if (!hold_keys(stage, keys, tick, error) || !cluster_step(stage->cluster, error) ||
        (checked && !check_against_source(stage, tick, error))) {
        return false;
    }
    metrics_feed(stage->metrics, world_frame(stage->world));
    stage->digest = digest_add(stage->digest, world_hashes(stage->world));
    return true;
}
