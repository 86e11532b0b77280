// Starts the services that a stored run needs, and takes them to one of its ticks.
#include "orchestrator/runs/rerun.h"

#include "common/model/ladder.h"
#include "orchestrator/interrupt.h"

#include <stdio.h>
#include <string.h>

static bool has_same_name(const Runner *runner, Role role) {
    return strcmp(cluster_service(runner->cluster, role)->name,
                  store_facts(runner->source)->services[role].name) == 0;
}

bool rerun_has_aged(const Runner *runner, Role role) {
    const ServiceInfo *now = cluster_service(runner->cluster, role),
                      *then = &store_facts(runner->source)->services[role];
    return has_same_name(runner, role) &&
           (now->behaviour != then->behaviour ||
            (now->stock && then->stock && now->fingerprint != then->fingerprint));
}

static void tell_age(const Runner *runner, Role role) {
    const ServiceInfo *now = cluster_service(runner->cluster, role),
                      *then = &store_facts(runner->source)->services[role];
    fprintf(stderr, "%s was made by another release of the %s service (%s): ", store_folder(runner->source),
            role_name(role), now->name);
    if (now->behaviour != then->behaviour) {
        fprintf(stderr, "its behaviour version was %u, and is now %u", then->behaviour, now->behaviour);
    } else {
        fputs("its tables have changed", stderr);
    }
    fputs(". It need not come out the same.\n", stderr);
}

static bool check_service(const Runner *runner, Role role, const char *flag, Error *error) {
    const ServiceInfo *then = &store_facts(runner->source)->services[role];
    if (cluster_service(runner->cluster, role)->stock && !then->stock &&
        !runner_has_same_service(runner, role) && !rerun_has_aged(runner, role)) {
        return fail(
            error, EXIT_USAGE,
            "%s was made with the %s service '%s', which is not the stock one; give it with %s %s=COMMAND",
            store_folder(runner->source), role_name(role), then->name, flag, role_name(role));
    }
    if (rerun_has_aged(runner, role)) {
        tell_age(runner, role);
    }
    return true;
}

// The other services may borrow them.
static void add_settings_of_absent(Runner *runner) {
    const Settings *stored = store_settings(runner->source);
    for (Setting *setting = stored->items; setting != stored->items + stored->count; setting++) {
        if (setting_role(setting) != ROLE_COUNT && runner->options.absent[setting_role(setting)]) {
            settings_add_all(&runner->settings, &(Settings){.items = setting, .count = 1});
        }
    }
}

// Another implementation keeps its own default for a setting that the run left alone.
static bool keeps_own_default(const Runner *runner, const Setting *stored) {
    Role owner = setting_role(stored);
    return stored->value == stored->default_value && owner != ROLE_COUNT && !has_same_name(runner, owner);
}

static bool take_settings(Runner *runner, Error *error) {
    ladder_add_like(&runner->settings, store_settings(runner->source));
    for (size_t index = 0; index < runner->settings.count; index++) {
        Setting *setting = &runner->settings.items[index];
        const Setting *stored = settings_find(store_settings(runner->source), setting->name);
        if (!stored || keeps_own_default(runner, stored)) {
            continue;
        }
        if (stored->value < setting->minimum || stored->value > setting->maximum) {
            return fail(error, EXIT_USAGE, "%s has %s = %g, but the service takes %g to %g",
                        store_folder(runner->source), setting->name, stored->value, setting->minimum,
                        setting->maximum);
        }
        setting->value = stored->value;
    }
    return true;
}

bool rerun_open(Runner *runner, Store *store, const ClusterOptions *options, const char *flag, Error *error) {
    const City *city = store_city(store, error);
    ClusterOptions own = *options;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const ServiceInfo *then = &store_facts(store)->services[role];
        own.absent[role] = then->live && !own.commands[role] && !own.remote[role] ? then : NULL;
    }
    bool ok = city && runner_open(runner, &own, city, error);
    runner->source = store;
    for (Role role = 0; ok && role < ROLE_COUNT; role++) {
        ok = check_service(runner, role, flag, error);
    }
    if (ok) {
        add_settings_of_absent(runner);
    }
    return ok && take_settings(runner, error);
}

bool rerun_require_services(const Runner *runner, Error *error) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (runner->options.absent[role]) {
            return fail(
                error, EXIT_USAGE,
                "%s was made with the live %s service '%s', whose outputs end with it; to go on, give "
                "one with --service %s=COMMAND",
                store_folder(runner->source), role_name(role), runner->options.absent[role]->name,
                role_name(role));
        }
    }
    return true;
}

// Another implementation cannot take over the private tables, so it makes its own, from the earliest tick.
static bool may_skip_ahead(const Runner *runner) {
    bool same = cluster_has_snapshots(runner->cluster);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        same &= runner_has_same_service(runner, role);
    }
    return same;
}

bool rerun_seek(Runner *runner, uint32_t next_tick, Error *error) {
    Store *store = runner->source;
    const RunFacts *facts = store_facts(store);
    if (next_tick < facts->fork_tick) {
        return fail(error, EXIT_USAGE, "%s is a fork that starts at tick %u; what came before was run by %s",
                    store_folder(store), facts->fork_tick, facts->parent);
    }
    StoredCheckpoint from;
    bool ok = store_checkpoint(store, may_skip_ahead(runner) ? next_tick : facts->fork_tick, &from, error) &&
              runner_load(runner, store_setup(store), facts->seed, &from, error);
    stored_checkpoint_free(&from);
    runner->checked = true;
    while (ok && world_next_tick(runner->played.world) < next_tick) {
        ok = interrupt_check(error) && runner_step(runner, NULL, error);
    }
    return ok;
}
