// Checks the arms, groups them by services and map, and takes their fingerprint.
#include "orchestrator/studies/batches/design.h"

#include "common/memory.h"
#include "orchestrator/analysis/expectation.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/fingerprint.h"
#include "orchestrator/texts.h"

#include <stdlib.h>
#include <string.h>

Arm *design_add(Design *design, char *label, Scenario *scenario, const ClusterOptions *options) {
    design->arms = memory_reserve(design->arms, &design->arm_capacity, design->arm_count + 1, sizeof(Arm));
    Arm *arm = &design->arms[design->arm_count++];
    *arm = (Arm){.label = label, .scenario = scenario, .options = *options};
    arm->options.placement = PLACE_NOWHERE;
    return arm;
}

static uint64_t add_arm(uint64_t hash, const Arm *arm) {
    hash = fingerprint_add_number(fingerprint_add_text(hash, arm->label), arm->plan.ticks);
    hash = fingerprint_add_number(hash, arm->plan.ends_with_chase);
    return fingerprint_add_settings(fingerprint_add_setup(hash, &arm->setup), &arm->settings);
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
        const Arm *first = &design->arms[group->first_arm];
        if (scenario_same_map(first->scenario, arm->scenario)) {
            city = group->city;
            if (same_services(first, arm)) {
                return true;
            }
        }
    }
    if (design->group_count == MOST_ARM_GROUPS) {
        return fail(error, EXIT_USAGE, "an experiment may have at most %d different maps", MOST_ARM_GROUPS);
    }
    ArmGroup *group = &design->groups[design->group_count++];
    group->first_arm = (uint32_t)(arm - design->arms);
    group->city = city ? city : &group->own_city;
    return city || scenario_city(arm->scenario, &group->own_city, error);
}

static bool plan_arm(Design *design, Arm *arm, Error *error) {
    if (!scenario_plan(arm->scenario, &arm->plan, error)) {
        return false;
    }
    if (arm->plan.seed != design->arms[0].plan.seed && !design->has_own_seeds) {
        return fail(error, EXIT_USAGE, "all arms play the same seeds, so none may change `seed`; use --seed");
    }
    return (arm->variant || find_group(design, arm, error)) &&
           scenario_setup(arm->scenario, design->groups[arm->group].city, &arm->setup, error);
}

static bool check_expectations(const Design *design, const Arm *arm, Error *error) {
    return expectations_check(&design->metrics, arm->plan.expectations, arm->plan.expectation_places,
                              arm->plan.expectation_count, error);
}

static bool read_settings(const Design *design, Arm *arm, Error *error) {
    settings_add_all(&arm->settings, &design->groups[arm->group].defaults);
    return scenario_settings(arm->scenario, &arm->settings, error);
}

static bool try_arm(Design *design, Arm *arm, Cluster *cluster, Error *error) {
    if (!read_settings(design, arm, error) || !cluster_add_rules(cluster, &arm->setup.own, error)) {
        return false;
    }
    design->fingerprint = add_arm(design->fingerprint, arm);
    if (design->has_own_seeds) {
        design->fingerprint = fingerprint_add_number(design->fingerprint, arm->plan.seed);
    }
    World *world = cluster_load(cluster, &arm->setup, &arm->settings, arm->plan.seed, error);
    return world && cluster_unload(cluster, world, error);
}

static bool try_group(Design *design, uint32_t number, Error *error) {
    ArmGroup *group = &design->groups[number];
    const ClusterOptions *options = &design->arms[group->first_arm].options;
    Cluster *cluster = cluster_start(options, error);
    bool ok = cluster && cluster_set_city(cluster, group->city, error) &&
              cluster_add_rules(cluster, &group->own, error);
    if (ok) {
        settings_add_all(&group->defaults, cluster_settings(cluster));
        design->fingerprint = fingerprint_add_services(fingerprint_add_city(design->fingerprint, group->city),
                                                       cluster, options);
    }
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
    ok = ok && design_gather_metrics(design, error);
    for (size_t index = 0; ok && index < design->arm_count; index++) {
        ok = check_expectations(design, &design->arms[index], error);
    }
    if (ok) {
        scenario_warn(design->groups[0].city, &design->arms[0].setup, &design->arms[0].settings);
    }
    return ok;
}

static void arm_free(Arm *arm) {
    free(arm->label);
    json_decref(arm->variant);
    scenario_free(arm->scenario);
    setup_free(&arm->setup);
    settings_free(&arm->settings);
}

static bool apply_changes(Arm *arm, Error *error) {
    bool ok = true;
    for (size_t index = 1; ok && index < json_array_size(arm->variant); index++) {
        const char *change = json_string_value(json_array_get(arm->variant, index));
        change = change ? change : "";
        text_append(&arm->label, ", %s", change);
        ok = scenario_override(arm->scenario, change, "the change", error);
    }
    return ok;
}

bool design_vary(Design *design, json_t *variant, Error *error) {
    const json_t *number = json_array_get(variant, 0);
    if (!json_is_integer(number) || (size_t)json_integer_value(number) >= design->arm_count) {
        return fail(error, EXIT_USAGE, "a variant names no arm of this study");
    }
    const Arm base = design->arms[json_integer_value(number)];
    Arm *arm = design_add(design, memory_text(base.label), scenario_copy(base.scenario), &base.options);
    arm->variant = json_incref(variant);
    arm->group = base.group;
    bool ok = apply_changes(arm, error) && plan_arm(design, arm, error) &&
              (scenario_same_map(base.scenario, arm->scenario) ||
               fail(error, EXIT_USAGE, "%s: a map cannot be varied", arm->label)) &&
              read_settings(design, arm, error) && check_expectations(design, arm, error);
    if (ok) {
        own_rules_add(&arm->setup.own, design->groups[arm->group].own);
        design_share_metrics(design, arm);
    } else {
        arm_free(&design->arms[--design->arm_count]);
    }
    return ok;
}

void design_drop_variants(Design *design) {
    while (design->arms[design->arm_count - 1].variant) {
        arm_free(&design->arms[--design->arm_count]);
    }
}

uint32_t design_threads(const Design *design) {
    return design->arms[0].options.threads ? design->arms[0].options.threads : 1;
}

json_t *design_fingerprint(const Design *design) {
    return hash_json(design->fingerprint);
}

void design_free(Design *design) {
    for (Arm *arm = design->arms; arm < design->arms + design->arm_count; arm++) {
        arm_free(arm);
    }
    for (uint32_t index = 0; index < design->group_count; index++) {
        settings_free(&design->groups[index].defaults);
        city_free(&design->groups[index].own_city);
        free(design->groups[index].own);
    }
    free(design->own);
    free(design->arms);
}
