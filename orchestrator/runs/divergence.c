// Explains where a run that is made again parts from the stored one.
#include "orchestrator/interrupt.h"
#include "orchestrator/runs/rerun.h"

#include <stdio.h>

static bool append_difference(const Runner *runner, const Checkpoint *now, const Checkpoint *then,
                              const char *when, Error *error) {
    Role role = runner->parted_role;
    Difference difference;
    if (!snapshots_differ(now->snapshots[role], then->snapshots[role], role,
                          !runner_has_same_service(runner, role), &difference)) {
        return false;
    }
    error_append(error, "\n  %stable %s, %s, field %s: %s now, %s in the stored run", when, difference.table,
                 difference.entity, difference.field, difference.a, difference.b);
    return true;
}

// A run stores the hashes of every tick, but not its state. The stock services may be able to make that
// again.
static bool compare_with_stock(Runner *runner, Error *error) {
    ClusterOptions options = {
        .check = CHECK_CHAIN, .deadline = runner->options.deadline, .placement = PLACE_NOWHERE};
    Runner stock = {0};
    StoredCheckpoint now = {0}, then = {0};
    Error unused;
    bool found = rerun_open(&stock, runner->source, &options, "--service", &unused) &&
                 rerun_seek(&stock, world_next_tick(runner->played.world), &unused) &&
                 runner_inspect(&stock, &then, &unused) && runner_inspect(runner, &now, &unused) &&
                 append_difference(runner, &now.checkpoint, &then.checkpoint, "", error);
    stored_checkpoint_free(&now);
    stored_checkpoint_free(&then);
    runner_close(&stock);
    return found;
}

static void compare_at_next_checkpoint(Runner *runner, Error *error) {
    StoredCheckpoint now = {0}, then = {0};
    Error unused;
    bool ok = store_later_checkpoint(runner->source, world_next_tick(runner->played.world), &then, &unused) &&
              then.metrics;
    runner->checked = false;
    while (ok && world_next_tick(runner->played.world) < then.checkpoint.next_tick) {
        ok = !interrupt_requested() && runner_step(runner, NULL, &unused);
    }
    if (ok && runner_inspect(runner, &now, &unused)) {
        char when[64];
        snprintf(when, sizeof when, "at the next checkpoint, tick %u: ", then.checkpoint.next_tick - 1);
        append_difference(runner, &now.checkpoint, &then.checkpoint, when, error);
    }
    stored_checkpoint_free(&now);
    stored_checkpoint_free(&then);
}

void rerun_explain(Runner *runner, Error *error) {
    if (!runner->parted) {
        return;
    }
    bool aged = false, all_stock = true;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        aged |= rerun_has_aged(runner, role);
        all_stock &= cluster_service(runner->cluster, role)->stock;
    }
    if (aged) {
        error_set(error, EXIT_UNMET,
                  "behaviour has changed since %s was made: it first differs at tick %u, in the %s service",
                  store_folder(runner->source), world_frame(runner->played.world)->tick,
                  role_name(runner->parted_role));
    }
    if (all_stock || !compare_with_stock(runner, error)) {
        compare_at_next_checkpoint(runner, error);
    }
}
