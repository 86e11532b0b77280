// Explains where a run that is made again parts from the stored one.
#include "orchestrator/interrupt.h"
#include "orchestrator/runs/rerun.h"

#include <stdio.h>

static bool append_difference(const Stage *stage, const Checkpoint *now, const Checkpoint *then,
                              const char *when, Error *error) {
    Role role = stage->parted_role;
    Difference difference;
    if (!snapshots_differ(now->snapshots[role], then->snapshots[role], role,
                          !stage_has_same_service(stage, role), &difference)) {
        return false;
    }
    error_append(error, "\n  %stable %s, %s, field %s: %s now, %s in the stored run", when, difference.table,
                 difference.entity, difference.field, difference.a, difference.b);
    return true;
}

// A run stores the hashes of every tick, but not its state. The stock services may be able to make that
// again.
static bool compare_with_stock(Stage *stage, Error *error) {
    ClusterOptions options = {
        .check = CHECK_CHAIN, .deadline = stage->options.deadline, .placement = PLACE_NOWHERE};
    Stage stock = {0};
    StoredCheckpoint now = {0}, then = {0};
    Error unused;
    bool found = rerun_open(&stock, stage->source, &options, "--service", &unused) &&
                 rerun_seek(&stock, world_next_tick(stage->world), &unused) &&
                 stage_inspect(&stock, &then, &unused) && stage_inspect(stage, &now, &unused) &&
                 append_difference(stage, &now.checkpoint, &then.checkpoint, "", error);
    stored_checkpoint_free(&now);
    stored_checkpoint_free(&then);
    stage_close(&stock);
    return found;
}

static void compare_at_next_checkpoint(Stage *stage, Error *error) {
    StoredCheckpoint now = {0}, then = {0};
    Error unused;
    bool ok =
        store_later_checkpoint(stage->source, world_next_tick(stage->world), &then, &unused) && then.metrics;
    stage->checked = false;
    while (ok && world_next_tick(stage->world) < then.checkpoint.next_tick) {
        ok = !interrupt_requested() && stage_step(stage, NULL, &unused);
    }
    if (ok && stage_inspect(stage, &now, &unused)) {
        char when[64];
        snprintf(when, sizeof when, "at the next checkpoint, tick %u: ", then.checkpoint.next_tick - 1);
        append_difference(stage, &now.checkpoint, &then.checkpoint, when, error);
    }
    stored_checkpoint_free(&now);
    stored_checkpoint_free(&then);
}

void rerun_explain(Stage *stage, Error *error) {
    if (!stage->parted) {
        return;
    }
    bool aged = false, all_stock = true;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        aged |= rerun_has_aged(stage, role);
        all_stock &= cluster_service(stage->cluster, role)->stock;
    }
    if (aged) {
        error_set(error, EXIT_UNMET,
                  "behaviour has changed since %s was made: it first differs at tick %u, in the %s service",
                  store_folder(stage->source), world_frame(stage->world)->tick,
                  role_name(stage->parted_role));
    }
    if (all_stock || !compare_with_stock(stage, error)) {
        compare_at_next_checkpoint(stage, error);
    }
}
