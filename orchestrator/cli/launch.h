// The flags that the commands which launch a cluster share.
//
//     ScenarioFlags scenario_flags;  scenario_flags_init(&scenario_flags);
//     ClusterFlags cluster_flags;    cluster_flags_init(&cluster_flags);
//     const Option *const lists[] = {own, scenario_flags.options, cluster_flags.options, NULL};
//
// The options point into their struct, which must not be moved.
#pragma once

#include "orchestrator/cli/arguments.h"
#include "orchestrator/cluster/cluster.h"
#include "orchestrator/inputs/scenario/scenario.h"

// --map, --seed, --duration and --set.
typedef struct {
    const char *map, *seed, *duration;
    Texts sets;
    Option options[5];
} ScenarioFlags;

void scenario_flags_init(ScenarioFlags *flags);
void scenario_flags_free(ScenarioFlags *flags);
bool scenario_flags_apply(const ScenarioFlags *flags, Scenario *scenario, Error *error);
// Opens a scenario with the flags applied; NULL on failure.
Scenario *scenario_flags_open(const ScenarioFlags *flags, const char *name_or_path, Error *error);
// Applies each KEY=VALUE of a flag such as --a-set.
bool launch_override(Scenario *scenario, const Texts *assignments, const char *flag, Error *error);

// --service, --check, --threads, --deadline and --no-recovery; and in `remote_options`, --remote,
// --listen, --secret-key and --allowed-keys.
typedef struct {
    Texts services, remotes;
    const char *check, *deadline, *listen, *secret_key, *allowed_keys;
    uint32_t threads;
    bool no_recovery;
    Option options[6], remote_options[5];
} ClusterFlags;

void cluster_flags_init(ClusterFlags *flags);
void cluster_flags_free(ClusterFlags *flags);
// Fills all of `options`, whose texts are borrowed from argv. `check` holds unless --check was given.
bool cluster_flags_options(const ClusterFlags *flags, Check check, ClusterOptions *options, Error *error);
// Puts each ROLE=COMMAND of a flag such as --a-service into `options`, over what is there.
bool launch_services(const Texts *services, const char *flag, ClusterOptions *options, Error *error);
