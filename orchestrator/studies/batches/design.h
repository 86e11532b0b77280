// A study's arms, each checked and made ready to load. An arm is a scenario with its services.
#pragma once

#include "orchestrator/analysis/metrics.h"
#include "orchestrator/cluster/cluster.h"
#include "orchestrator/inputs/scenario/scenario.h"

#include <jansson.h>

enum { MOST_ARMS = 1024, MOST_ARM_GROUPS = 32 };

typedef struct {
    char *label; // what it changes
    Scenario *scenario;
    ClusterOptions options;
    json_t *variant; // [base arm, change, ...] if design_vary made it
    // Set by design_prepare.
    ScenarioPlan plan;
    Setup setup;
    Settings settings;
    uint32_t group;
} Arm;

// Arms with the same services and the same map, whose worlds can share a cluster.
typedef struct {
    uint32_t first_arm;
    Settings defaults; // all that its services declare
    OwnRules *own;     // likewise
    const City *city;
    City own_city; // unless an earlier group has the same
} ArmGroup;

// Start it zeroed, and do not move it.
typedef struct {
    Arm *arms;
    size_t arm_count, arm_capacity;
    ArmGroup groups[MOST_ARM_GROUPS];
    uint32_t group_count;
    bool has_own_seeds;  // each base arm counts up from its scenario's seed; otherwise those must be the same
    uint64_t first_seed; // of the first arm
    uint64_t fingerprint; // of all that decides the results of the arms that were prepared
    OwnRules *own;        // the metrics that any arm or service declares, which every arm counts
    MetricNames metrics;  // of those
} Design;

// Takes the label and the scenario. The arm lasts until the next is added.
Arm *design_add(Design *design, char *label, Scenario *scenario, const ClusterOptions *options);
// Makes the maps, and has each arm's services take its first world, so that bad input shows at once.
bool design_prepare(Design *design, Error *error);
// Adds a variant of an arm to a prepared design: [base arm, "KEY=VALUE", ...]. It keeps the base's map,
// services and first seed. After a failure the design is as it was.
bool design_vary(Design *design, json_t *variant, Error *error);
void design_drop_variants(Design *design);
// Of each service, and so the cores that a worker takes.
uint32_t design_threads(const Design *design);
// A new JSON string.
json_t *design_fingerprint(const Design *design);
void design_free(Design *design);

// For design.c: checks the arms' declared metrics and gives all of them to each; and gives them to one more.
bool design_gather_metrics(Design *design, Error *error);
void design_share_metrics(const Design *design, Arm *arm);
