// Checks the arms, groups them into stages, and takes their fingerprint.
#include "orchestrator/studies/experiments/design.h"

#include "common/memory.h"
#include "orchestrator/analysis/expectation.h"
#include "orchestrator/json.h"

#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

Arm *design_add(Design *design, char *label, Scenario *scenario, const ClusterOptions *options) {
    design->arms = memory_reserve(design->arms, &design->arm_capacity, design->arm_count + 1, sizeof(Arm));
    Arm *arm = &design->arms[design->arm_count++];
    *arm = (Arm){.label = label, .scenario = scenario, .options = *options};
    arm->options.placement = PLACE_NOWHERE;
    return arm;
}

static void mix(Design *design, const void *bytes, size_t size) {
    design->fingerprint = XXH3_64bits_withSeed(bytes, size, design->fingerprint);
}

static void mix_number(Design *design, uint64_t number) {
    mix(design, &number, sizeof number);
}

static void mix_tables(Design *design, const void *owner, const TableSlot *slots, size_t count) {
    for (size_t index = 0; index < count; index++) {
        mix_number(design, table_hash(table_at(owner, &slots[index])));
    }
}

// So that a rebuilt or edited service does not go on with its earlier self's results.
static void mix_program(Design *design, const char *path) {
    const char *suffix = strrchr(path, '.');
    FILE *file = access(path, X_OK) == 0 || (suffix && strcmp(suffix, ".py") == 0) ? fopen(path, "re") : NULL;
    char block[1 << 16];
    for (size_t size = sizeof block; file && size == sizeof block;) {
        size = fread(block, 1, sizeof block, file);
        mix(design, block, size);
    }
    if (file) {
        fclose(file);
    }
}

static void mix_service(Design *design, const ServiceInfo *service, const char *command) {
    mix_number(design, service->fingerprint);
    mix_number(design, service->behaviour);
    int count = 0;
    const char **words = NULL;
    if (command && poptParseArgvString(command, &count, &words) == 0) {
        mix(design, command, strlen(command));
        for (int index = 0; index < count; index++) {
            mix_program(design, words[index]);
        }
    }
    free((void *)words);
}

static void mix_arm(Design *design, const Arm *arm) {
    mix(design, arm->label, strlen(arm->label));
    mix_number(design, arm->plan.ticks);
    mix_number(design, arm->plan.ends_with_chase);
    mix_tables(design, &arm->setup, SETUP_TABLES, SETUP_TABLE_COUNT);
    for (size_t index = 0; index < arm->settings.count; index++) {
        mix(design, &arm->settings.items[index].value, sizeof(double));
    }
}

static bool same_services(const Arm *one, const Arm *other) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const char *first = one->options.commands[role], *second = other->options.commands[role];
        if (strcmp(first ? first : "", second ? second : "") != 0) {
            return false;
        }
    }
    return true;
}

static bool find_group(Design *design, Arm *arm, Error *error) {
    const City *city = NULL;
    for (arm->group = 0; arm->group < design->group_count; arm->group++) {
        const ArmGroup *group = &design->groups[arm->group];
        if (scenario_same_map(group->first_arm->scenario, arm->scenario)) {
            city = group->city;
            if (same_services(group->first_arm, arm)) {
                return true;
            }
        }
    }
    if (design->group_count == MOST_ARM_GROUPS) {
        return fail(error, EXIT_USAGE, "an experiment may have at most %d different maps", MOST_ARM_GROUPS);
    }
    ArmGroup *group = &design->groups[design->group_count++];
    group->first_arm = arm;
    group->city = city ? city : &group->own_city;
    return city || scenario_city(arm->scenario, &group->own_city, error);
}

static bool plan_arm(Design *design, Arm *arm, Error *error) {
    if (!scenario_plan(arm->scenario, &arm->plan, error)) {
        return false;
    }
    for (size_t index = 0; index < arm->plan.expectation_count; index++) {
        Expectation expectation;
        if (!expectation_parse(arm->plan.expectations[index], &expectation, error)) {
            error_prefix(error, "%s: expect: ", arm->plan.expectation_places[index]);
            return false;
        }
    }
    if (arm->plan.seed != design->arms[0].plan.seed) {
        return fail(error, EXIT_USAGE, "all arms play the same seeds, so none may change `seed`; use --seed");
    }
    return find_group(design, arm, error) &&
           scenario_setup(arm->scenario, design->groups[arm->group].city, &arm->setup, error);
}

static bool try_arm(Design *design, Arm *arm, Cluster *cluster, Error *error) {
    settings_add_all(&arm->settings, cluster_settings(cluster));
    if (!scenario_settings(arm->scenario, &arm->settings, error)) {
        return false;
    }
    mix_arm(design, arm);
    World *world = cluster_load(cluster, &arm->setup, &arm->settings, design->first_seed, error);
    return world && cluster_unload(cluster, world, error);
}

static bool try_group(Design *design, uint32_t number, Error *error) {
    const ArmGroup *group = &design->groups[number];
    Cluster *cluster = cluster_start(&group->first_arm->options, error);
    bool ok = cluster && cluster_set_city(cluster, group->city, error);
    for (Role role = 0; ok && role < ROLE_COUNT; role++) {
        mix_service(design, cluster_service(cluster, role), group->first_arm->options.commands[role]);
    }
    mix_tables(design, group->city, CITY_TABLES, CITY_TABLE_COUNT);
    for (Arm *arm = design->arms; ok && arm < design->arms + design->arm_count; arm++) {
        ok = arm->group != number || try_arm(design, arm, cluster, error);
    }
    cluster_stop(cluster);
    return ok;
}

bool design_prepare(Design *design, Error *error) {
    bool ok = true;
    for (size_t index = 0; ok && index < design->arm_count; index++) {
        ok = plan_arm(design, &design->arms[index], error);
    }
    design->fingerprint = design->first_seed = design->arms[0].plan.seed;
    for (uint32_t group = 0; ok && group < design->group_count; group++) {
        ok = try_group(design, group, error);
    }
    if (ok) {
        scenario_warn(design->groups[0].city, &design->arms[0].setup, &design->arms[0].settings);
    }
    return ok;
}

json_t *design_fingerprint(const Design *design) {
    return hash_json(design->fingerprint);
}

void design_free(Design *design) {
    for (Arm *arm = design->arms; arm < design->arms + design->arm_count; arm++) {
        free(arm->label);
        scenario_free(arm->scenario);
        setup_free(&arm->setup);
        settings_free(&arm->settings);
    }
    for (uint32_t index = 0; index < design->group_count; index++) {
        city_free(&design->groups[index].own_city);
    }
    free(design->arms);
}
