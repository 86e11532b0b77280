// A level setup: a scenario made into the city, the population and the cluster of one level after another.
#pragma once

#include "orchestrator/cluster/cluster.h"
#include "orchestrator/inputs/scenario/scenario.h"
#include "orchestrator/studies/load/level.h"

// A zeroed one is closed.
typedef struct {
    Scenario *scenario; // borrowed
    ClusterOptions options;
    bool sends_bots;            // the scenario's players give way to rampage bots
    bool is_listed[LOAD_KINDS]; // the levels give this count, in place of the scenario's

    ScenarioPlan plan;
    uint32_t tick_rate, patrols;
    Level usual;         // the scenario's own counts
    SetupPlayersRow bot; // what each of those bots is like
    float least_size;    // of the generated city; 0 for any other map
    double cars_a_square_metre, pedestrians_a_square_metre;

    City city;
    float size;
    Setup setup;
    Settings settings;
    Cluster *cluster;
    World *world;
    uint32_t earlier_restarts;  // the cluster's, before this level
    uint64_t world_fingerprint; // of the scenario and the map
    uint64_t fingerprint;       // of those, and of the settings and the services as they were last started
} LevelSetup;

// The caller fills in the first four fields, and closes the setup after a failure too.
bool level_setup_open(LevelSetup *level_setup, Error *error);
void level_setup_close(LevelSetup *level_setup);

// Fails if the level is past a limit, or is more than the map holds.
bool level_setup_check(const LevelSetup *level_setup, Level level, Error *error);
// The most of one kind that the limits and the map allow beside the level's other counts.
uint32_t level_setup_ceiling(const LevelSetup *level_setup, Level level, LoadKind kind);

// Starts the services, unless they are running, and takes the fingerprint.
bool level_setup_start(LevelSetup *level_setup, Error *error);
void level_setup_stop(LevelSetup *level_setup);
// Whether any service is not the stock one.
bool level_setup_has_swapped(const LevelSetup *level_setup);
// Starts the services afresh, so that no level inherits another's memory, and loads the world.
bool level_setup_load(LevelSetup *level_setup, Level level, Error *error);
// In place of that, for a server: stops the services, and gives the level's scenario, which the caller frees.
// NULL on failure.
Scenario *level_setup_scenario(LevelSetup *level_setup, Level level, Error *error);
