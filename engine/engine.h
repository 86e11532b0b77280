// One world's four services, stepped in this process in the cluster's order and with its checks of tables.
#pragma once

#include "common/model/tick.h"
#include "common/service/host.h"
#include "orchestrator/inputs/scenario/scenario.h"

// It points into itself, so it must not be moved.
typedef struct {
    Scenario *scenario;
    ScenarioPlan plan;
    City city;
    Setup setup;
    Settings settings;
    Host hosts[ROLE_COUNT];
    HostedWorld worlds[ROLE_COUNT];
    bool started;
    uint32_t next_tick;
    Frame frame;        // after the last tick. It owns copies, as a service never sees another's memory
    TimedEvent *events; // of every tick since the caller last zeroed the count
    size_t event_count, event_capacity;
} Engine;

// Takes the scenario, and makes its city. `engine` starts zeroed, and is freed after a failure too.
// Until it starts, host_init may put another service in a role.
bool engine_load(Engine *engine, Scenario *scenario, Error *error);
// Reads the settings and opens the services' worlds.
bool engine_start(Engine *engine, Error *error);
void engine_free(Engine *engine);

// Goes back to before the first tick, keeping the city and all that the services worked out from it.
void engine_reset(Engine *engine, uint64_t seed);
// Fails if a service publishes nonsense.
bool engine_step(Engine *engine, Error *error);
// The digest, with the last tick taken in.
uint64_t engine_digest_add(const Engine *engine, uint64_t digest);
// From a snapshot of each service, taken before `next_tick`.
bool engine_restore(Engine *engine, Bundle *const snapshots[ROLE_COUNT], uint32_t next_tick, Error *error);
