// Starts the services that a stored run needs, and takes them to one of its ticks.
#include "orchestrator/runs/rerun.h"

#include "orchestrator/interrupt.h"

#include <stdio.h>
#include <string.h>

static bool has_same_name(const Stage *stage, Role role) {
    return strcmp(cluster_service(stage->cluster, role)->name,
                  store_facts(stage->source)->services[role].name) == 0;
}

bool rerun_has_aged(const Stage *stage, Role role) {
    const ServiceInfo *now = cluster_service(stage->cluster, role),
                      *then = &store_facts(stage->source)->services[role];
    return has_same_name(stage, role) &&
           (now->behaviour != then->behaviour ||
            (now->stock && then->stock && now->fingerprint != then->fingerprint));
}

static void tell_age(const Stage *stage, Role role) {
    const ServiceInfo *now = cluster_service(stage->cluster, role),
                      *then = &store_facts(stage->source)->services[role];
    fprintf(stderr, "%s was made by another release of the %s service (%s): ", store_folder(stage->source),
            role_name(role), now->name);
    if (now->behaviour != then->behaviour) {
        fprintf(stderr, "its behaviour version was %u, and is now %u", then->behaviour, now->behaviour);
    } else {
        fputs("its tables have changed", stderr);
    }
    fputs(". It need not come out the same.\n", stderr);
}

static bool check_service(const Stage *stage, Role role, const char *flag, Error *error) {
    const ServiceInfo *then = &store_facts(stage->source)->services[role];
    if (cluster_service(stage->cluster, role)->stock && !then->stock &&
        !stage_has_same_service(stage, role) && !rerun_has_aged(stage, role)) {
        return fail(
            error, EXIT_USAGE,
            "%s was made with the %s service '%s', which is not the stock one; give it with %s %s=COMMAND",
            store_folder(stage->source), role_name(role), then->name, flag, role_name(role));
    }
    if (rerun_has_aged(stage, role)) {
        tell_age(stage, role);
    }
    return true;
}

// Another implementation keeps its own default for a setting that the run left alone.
static bool keeps_own_default(const Stage *stage, const Setting *stored) {
    char prefix[16];
    snprintf(prefix, sizeof prefix, "%.*s", (int)strcspn(stored->name, "."), stored->name);
    Role owner = role_named(prefix);
    return stored->value == stored->default_value && owner != ROLE_COUNT && !has_same_name(stage, owner);
}

static bool take_settings(Stage *stage, Error *error) {
    for (size_t index = 0; index < stage->settings.count; index++) {
        Setting *setting = &stage->settings.items[index];
        const Setting *stored = settings_find(store_settings(stage->source), setting->name);
        if (!stored || keeps_own_default(stage, stored)) {
            continue;
        }
        if (stored->value < setting->minimum || stored->value > setting->maximum) {
            return fail(error, EXIT_USAGE, "%s has %s = %g, but the service takes %g to %g",
                        store_folder(stage->source), setting->name, stored->value, setting->minimum,
                        setting->maximum);
        }
        setting->value = stored->value;
    }
    return true;
}

bool rerun_open(Stage *stage, Store *store, const ClusterOptions *options, const char *flag, Error *error) {
    const City *city = store_city(store, error);
    bool ok = city && stage_open(stage, options, city, error);
    stage->source = store;
    for (Role role = 0; ok && role < ROLE_COUNT; role++) {
        ok = check_service(stage, role, flag, error);
    }
    return ok && take_settings(stage, error);
}

// Another implementation cannot take over the private tables, so it makes its own, from the earliest tick.
static bool may_skip_ahead(const Stage *stage) {
    bool same = cluster_has_snapshots(stage->cluster);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        same &= stage_has_same_service(stage, role);
    }
    return same;
}

bool rerun_seek(Stage *stage, uint32_t next_tick, Error *error) {
    Store *store = stage->source;
    const RunFacts *facts = store_facts(store);
    if (next_tick < facts->fork_tick) {
        return fail(error, EXIT_USAGE, "%s is a fork that starts at tick %u; what came before was run by %s",
                    store_folder(store), facts->fork_tick, facts->parent);
    }
    StoredCheckpoint from;
    bool ok = store_checkpoint(store, may_skip_ahead(stage) ? next_tick : facts->fork_tick, &from, error) &&
              stage_load(stage, store_setup(store), facts->seed, &from, error);
    stored_checkpoint_free(&from);
    stage->checked = true;
    while (ok && world_next_tick(stage->world) < next_tick) {
        ok = interrupt_requested() ? fail(error, EXIT_INTERRUPTED, "interrupted")
                                   : stage_step(stage, NULL, error);
    }
    return ok;
}
