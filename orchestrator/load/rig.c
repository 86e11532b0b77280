// Applies a level to the scenario as overrides, and grows the generated city to hold it.
#include "orchestrator/load/rig.h"

#include "common/capacity.h"
#include "common/memory.h"
#include "orchestrator/load/fingerprint.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>

// In square metres. With less, the players between them see too much of the road on which units appear.
#define ROOM_FOR_A_PLAYER 60000.0
#define SIZE_STEP 100.0
#define DENSITY_SAMPLE_SIZE 2000.0F

static bool set_key(Scenario *scenario, const char *flag, Error *error, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

static bool set_key(Scenario *scenario, const char *flag, Error *error, const char *format, ...) {
    char assignment[128];
    va_list values;
    va_start(values, format);
    vsnprintf(assignment, sizeof assignment, format, values);
    va_end(values);
    return scenario_override(scenario, assignment, flag, error);
}

static bool make_city(Rig *rig, float size, Error *error) {
    if (rig->city.index && size == rig->size) {
        return true;
    }
    Scenario *scenario = scenario_copy(rig->scenario);
    rig->size = size;
    city_free(&rig->city);
    city_init(&rig->city);
    bool ok = (size == 0 || set_key(scenario, "load", error, "city.size=%.9g", size)) &&
              scenario_city(scenario, &rig->city, error);
    scenario_free(scenario);
    return ok;
}

static void note_population(Rig *rig) {
    const SetupPlayers *players = &rig->setup.players;
    SetupWorldRow world = setup_world_get(&rig->setup.world, 0);
    rig->tick_rate = world.tick_rate;
    rig->patrols = world.patrols;
    rig->usual = (Level){{players->count, world.cars, world.pedestrians}};
    rig->bot = (SetupPlayersRow){.car = true, .skill = 0.5F};
    for (uint32_t player = players->count; player-- > 0;) {
        rig->bot = players->bot[player] == BOT_RAMPAGE ? setup_players_get(players, player) : rig->bot;
    }
}

// A map that cannot grow may lower a built-in scenario's counts. Those that the levels replace have no say.
static bool fit_to_map(Rig *rig, Error *error) {
    Scenario *scenario = scenario_copy(rig->scenario);
    Setup setup;
    bool ok = (!rig->is_listed[LOAD_PLAYERS] || set_key(scenario, "--players", error, "players=[]")) &&
              (!rig->is_listed[LOAD_CARS] || set_key(scenario, "--cars", error, "traffic.cars=0")) &&
              (!rig->is_listed[LOAD_PEDESTRIANS] ||
               set_key(scenario, "--pedestrians", error, "traffic.pedestrians=0")) &&
              scenario_setup(scenario, &rig->city, &setup, error);
    if (ok) {
        Level fitted = {{setup.players.count, setup.world.cars[0], setup.world.pedestrians[0]}};
        for (LoadKind kind = 0; kind < LOAD_KINDS; kind++) {
            rig->usual.counts[kind] = rig->is_listed[kind] ? rig->usual.counts[kind] : fitted.counts[kind];
        }
        setup_free(&setup);
    }
    scenario_free(scenario);
    return ok;
}

bool rig_open(Rig *rig, Error *error) {
    city_init(&rig->city);
    if (!scenario_plan(rig->scenario, &rig->plan, error) ||
        !scenario_setup(rig->scenario, NULL, &rig->setup, error)) {
        return false;
    }
    note_population(rig);
    rig->least_size = scenario_generated_size(rig->scenario);
    if (!make_city(rig, rig->least_size > 0 ? DENSITY_SAMPLE_SIZE : 0, error)) {
        return false;
    }
    rig->world_fingerprint = fingerprint_of_world(&rig->setup, &rig->city, rig->least_size, rig->plan.seed);
    Capacity flowing = capacity_flowing(&rig->city);
    rig->cars_a_square_metre = flowing.cars / (DENSITY_SAMPLE_SIZE * DENSITY_SAMPLE_SIZE);
    rig->pedestrians_a_square_metre = flowing.pedestrians / (DENSITY_SAMPLE_SIZE * DENSITY_SAMPLE_SIZE);
    return rig->least_size > 0 || fit_to_map(rig, error);
}

void rig_close(Rig *rig) {
    cluster_stop(rig->cluster);
    settings_free(&rig->settings);
    if (rig->setup.world.schema) {
        setup_free(&rig->setup);
    }
    if (rig->city.facts.schema) {
        city_free(&rig->city);
    }
}

static float size_for(const Rig *rig, Level level) {
    double area = fmax(level.counts[LOAD_CARS] / rig->cars_a_square_metre,
                       level.counts[LOAD_PEDESTRIANS] / rig->pedestrians_a_square_metre);
    area = fmax(area, rig->sends_bots ? level.counts[LOAD_PLAYERS] * ROOM_FOR_A_PLAYER : 0);
    double size = fmin(ceil(sqrt(area) / SIZE_STEP) * SIZE_STEP, MAX_MAP_SPAN);
    return rig->least_size > 0 ? float_max(rig->least_size, (float)size) : 0;
}

// A count that is left to the scenario is fitted to the map as before, and not told of again.
static bool set_traffic(const Rig *rig, Scenario *scenario, Level level, LoadKind kind, Error *error) {
    return (rig->least_size == 0 && !rig->is_listed[kind] && level.counts[kind] == rig->usual.counts[kind]) ||
           set_key(scenario, kind == LOAD_CARS ? "--cars" : "--pedestrians", error, "traffic.%s=%u",
                   load_kind_name(kind), level.counts[kind]);
}

// Patrols cruise with the traffic, so a level that takes the cars away takes them too.
static bool make_setup(const Rig *rig, Level level, const City *city, Setup *setup, Error *error) {
    Scenario *scenario = scenario_copy(rig->scenario);
    const uint32_t *counts = level.counts;
    bool has_patrols = counts[LOAD_CARS] > 0 || rig->usual.counts[LOAD_CARS] == 0;
    setup_init(setup);
    bool ok =
        set_traffic(rig, scenario, level, LOAD_CARS, error) &&
        set_traffic(rig, scenario, level, LOAD_PEDESTRIANS, error) &&
        (has_patrols || set_key(scenario, "--cars", error, "traffic.patrols=0")) &&
        (!rig->sends_bots ||
         set_key(scenario, "--players", error, "players=[{bot: rampage, count: %u, car: %s, skill: %.9g}]",
                 counts[LOAD_PLAYERS], rig->bot.car ? "true" : "false", rig->bot.skill)) &&
        scenario_setup(scenario, city, setup, error);
    scenario_free(scenario);
    return ok;
}

bool rig_check(const Rig *rig, Level level, Error *error) {
    Setup setup;
    bool ok = make_setup(rig, level, rig->least_size > 0 ? NULL : &rig->city, &setup, error);
    setup_free(&setup);
    if (!ok) {
        error_prefix(error,
                     "the level of %u players, %u cars and %u pedestrians: ", level.counts[LOAD_PLAYERS],
                     level.counts[LOAD_CARS], level.counts[LOAD_PEDESTRIANS]);
    }
    return ok;
}

uint32_t rig_ceiling(const Rig *rig, Level level, LoadKind kind) {
    uint32_t fits = level.counts[kind], too_many = MAX_BODIES + 1;
    while (too_many - fits > 1) {
        Error refusal;
        level.counts[kind] = fits + (too_many - fits) / 2;
        *(rig_check(rig, level, &refusal) ? &fits : &too_many) = level.counts[kind];
    }
    return fits;
}

bool rig_has_swapped(const Rig *rig) {
    bool has_swapped = false;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        has_swapped |= rig->options.commands[role] || rig->options.remote[role];
    }
    return has_swapped;
}

void rig_stop(Rig *rig) {
    cluster_stop(rig->cluster);
    rig->cluster = NULL;
    rig->world = NULL;
    rig->earlier_restarts = 0;
}

// Remote services were started by the user, and cannot be started again from here.
static bool clear_cluster(Rig *rig, Error *error) {
    bool is_remote = false;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        is_remote |= rig->options.remote[role];
    }
    World *world = rig->world;
    if (world && is_remote) {
        rig->world = NULL;
        rig->earlier_restarts = cluster_restarts(rig->cluster);
        return cluster_unload(rig->cluster, world, error);
    }
    if (world) {
        rig_stop(rig);
    }
    return true;
}

bool rig_start(Rig *rig, Error *error) {
    rig->cluster = rig->cluster ? rig->cluster : cluster_start(&rig->options, error);
    if (!rig->cluster) {
        return false;
    }
    settings_free(&rig->settings);
    rig->settings = (Settings){0};
    settings_add_all(&rig->settings, cluster_settings(rig->cluster));
    bool ok = scenario_settings(rig->scenario, &rig->settings, error);
    rig->fingerprint =
        fingerprint_add_services(rig->world_fingerprint, rig->cluster, &rig->options, &rig->settings);
    return ok;
}

bool rig_load(Rig *rig, Level level, Error *error) {
    if (!clear_cluster(rig, error) || !make_city(rig, size_for(rig, level), error)) {
        return false;
    }
    setup_free(&rig->setup);
    if (!make_setup(rig, level, &rig->city, &rig->setup, error) || !rig_start(rig, error) ||
        !cluster_set_city(rig->cluster, &rig->city, error)) {
        return false;
    }
    malloc_trim(0);
    rig->world = cluster_load(rig->cluster, &rig->setup, &rig->settings, rig->plan.seed, error);
    return rig->world != NULL;
}
