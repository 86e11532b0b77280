// Applies a level to the scenario as overrides, and grows the generated city to hold it.
#include "orchestrator/studies/load/level_setup.h"

#include "common/model/capacity.h"
#include "orchestrator/runs/serve/serve.h"
#include "orchestrator/studies/fingerprint.h"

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

static bool make_city(LevelSetup *level_setup, float size, Error *error) {
    if (level_setup->city.index && size == level_setup->size) {
        return true;
    }
    Scenario *scenario = scenario_copy(level_setup->scenario);
    level_setup->size = size;
    city_free(&level_setup->city);
    city_init(&level_setup->city);
    bool ok = (size == 0 || set_key(scenario, "load", error, "city.size=%.9g", size)) &&
              scenario_city(scenario, &level_setup->city, error);
    scenario_free(scenario);
    return ok;
}

static void note_population(LevelSetup *level_setup) {
    const SetupPlayers *players = &level_setup->setup.players;
    SetupWorldRow world = setup_world_get(&level_setup->setup.world, 0);
    level_setup->tick_rate = world.tick_rate;
    level_setup->patrols = world.patrols;
    level_setup->usual = (Level){{players->count, world.cars, world.pedestrians}};
    level_setup->bot = (SetupPlayersRow){.car = true, .skill = 0.5F};
    for (uint32_t player = players->count; player-- > 0;) {
        level_setup->bot =
            players->bot[player] == BOT_RAMPAGE ? setup_players_get(players, player) : level_setup->bot;
    }
}

// A map that cannot grow may lower a built-in scenario's counts. Those that the levels replace have no say.
static bool fit_to_map(LevelSetup *level_setup, Error *error) {
    Scenario *scenario = scenario_copy(level_setup->scenario);
    Setup setup;
    bool ok =
        (!level_setup->is_listed[LOAD_PLAYERS] || set_key(scenario, "--players", error, "players=[]")) &&
        (!level_setup->is_listed[LOAD_CARS] || set_key(scenario, "--cars", error, "traffic.cars=0")) &&
        (!level_setup->is_listed[LOAD_PEDESTRIANS] ||
         set_key(scenario, "--pedestrians", error, "traffic.pedestrians=0")) &&
        scenario_setup(scenario, &level_setup->city, &setup, error);
    if (ok) {
        Level fitted = {{setup.players.count, setup.world.cars[0], setup.world.pedestrians[0]}};
        for (LoadKind kind = 0; kind < LOAD_KINDS; kind++) {
            level_setup->usual.counts[kind] =
                level_setup->is_listed[kind] ? level_setup->usual.counts[kind] : fitted.counts[kind];
        }
        setup_free(&setup);
    }
    scenario_free(scenario);
    return ok;
}

bool level_setup_open(LevelSetup *level_setup, Error *error) {
    city_init(&level_setup->city);
    if (!scenario_plan(level_setup->scenario, &level_setup->plan, error) ||
        !scenario_setup(level_setup->scenario, NULL, &level_setup->setup, error)) {
        return false;
    }
    note_population(level_setup);
    level_setup->least_size = scenario_generated_size(level_setup->scenario);
    if (!make_city(level_setup, level_setup->least_size > 0 ? DENSITY_SAMPLE_SIZE : 0, error)) {
        return false;
    }
    uint64_t hash = fingerprint_add_text(level_setup->plan.seed, DRAGNET_VERSION);
    hash = fingerprint_add_number(hash, (uint64_t)(level_setup->least_size));
    level_setup->world_fingerprint =
        fingerprint_add_city(fingerprint_add_setup(hash, &level_setup->setup), &level_setup->city);
    Capacity flowing = capacity_flowing(&level_setup->city);
    level_setup->cars_a_square_metre = flowing.cars / (DENSITY_SAMPLE_SIZE * DENSITY_SAMPLE_SIZE);
    level_setup->pedestrians_a_square_metre =
        flowing.pedestrians / (DENSITY_SAMPLE_SIZE * DENSITY_SAMPLE_SIZE);
    return level_setup->least_size > 0 || fit_to_map(level_setup, error);
}

void level_setup_close(LevelSetup *level_setup) {
    cluster_stop(level_setup->cluster);
    settings_free(&level_setup->settings);
    if (level_setup->setup.world.schema) {
        setup_free(&level_setup->setup);
    }
    if (level_setup->city.facts.schema) {
        city_free(&level_setup->city);
    }
}

static float size_for(const LevelSetup *level_setup, Level level) {
    double area = fmax(level.counts[LOAD_CARS] / level_setup->cars_a_square_metre,
                       level.counts[LOAD_PEDESTRIANS] / level_setup->pedestrians_a_square_metre);
    area = fmax(area, level_setup->sends_bots ? level.counts[LOAD_PLAYERS] * ROOM_FOR_A_PLAYER : 0);
    double size = fmin(ceil(sqrt(area) / SIZE_STEP) * SIZE_STEP, MAX_MAP_SPAN);
    return level_setup->least_size > 0 ? float_max(level_setup->least_size, (float)size) : 0;
}

// A count that is left to the scenario is fitted to the map as before, and not told of again.
static bool set_traffic(const LevelSetup *level_setup, Scenario *scenario, Level level, LoadKind kind,
                        Error *error) {
    return (level_setup->least_size == 0 && !level_setup->is_listed[kind] &&
            level.counts[kind] == level_setup->usual.counts[kind]) ||
           set_key(scenario, kind == LOAD_CARS ? "--cars" : "--pedestrians", error, "traffic.%s=%u",
                   load_kind_name(kind), level.counts[kind]);
}

// Patrols cruise with the traffic, so a level that takes the cars away takes them too.
static bool apply_level(const LevelSetup *level_setup, Level level, Scenario *scenario, Error *error) {
    const uint32_t *counts = level.counts;
    bool has_patrols = counts[LOAD_CARS] > 0 || level_setup->usual.counts[LOAD_CARS] == 0;
    return set_traffic(level_setup, scenario, level, LOAD_CARS, error) &&
           set_traffic(level_setup, scenario, level, LOAD_PEDESTRIANS, error) &&
           (has_patrols || set_key(scenario, "--cars", error, "traffic.patrols=0")) &&
           (!level_setup->sends_bots ||
            set_key(scenario, "--players", error, "players=[{bot: rampage, count: %u, car: %s, skill: %.9g}]",
                    counts[LOAD_PLAYERS], level_setup->bot.car ? "true" : "false", level_setup->bot.skill));
}

static bool make_setup(const LevelSetup *level_setup, Level level, const City *city, Setup *setup,
                       Error *error) {
    Scenario *scenario = scenario_copy(level_setup->scenario);
    setup_init(setup);
    bool ok =
        apply_level(level_setup, level, scenario, error) && scenario_setup(scenario, city, setup, error);
    scenario_free(scenario);
    return ok;
}

bool level_setup_check(const LevelSetup *level_setup, Level level, Error *error) {
    if (level.counts[LOAD_PLAYERS] + level_seats(level) > MAX_PLAYERS && level_has(level, LOAD_CLIENTS)) {
        return fail(error, EXIT_USAGE,
                    "%u clients in a match, with its bots, are past the limit of 4,096 players",
                    level_seats(level));
    }
    Setup setup;
    bool ok = make_setup(level_setup, level, level_setup->least_size > 0 ? NULL : &level_setup->city, &setup,
                         error);
    setup_free(&setup);
    if (!ok) {
        error_prefix(error,
                     "the level of %u players, %u cars and %u pedestrians: ", level.counts[LOAD_PLAYERS],
                     level.counts[LOAD_CARS], level.counts[LOAD_PEDESTRIANS]);
    }
    return ok;
}

uint32_t level_setup_ceiling(const LevelSetup *level_setup, Level level, LoadKind kind) {
    if (kind == LOAD_MATCHES) {
        return (uint32_t)fmin(MOST_MATCHES, floor((double)MOST_CLIENTS / level_seats(level)));
    }
    uint32_t fits = level.counts[kind], too_many = (kind == LOAD_CLIENTS ? MOST_CLIENTS : MAX_BODIES) + 1;
    while (too_many - fits > 1) {
        Error refusal;
        level.counts[kind] = fits + (too_many - fits) / 2;
        *(level_setup_check(level_setup, level, &refusal) ? &fits : &too_many) = level.counts[kind];
    }
    return fits;
}

bool level_setup_has_swapped(const LevelSetup *level_setup) {
    bool has_swapped = false;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        has_swapped |= level_setup->options.commands[role] || level_setup->options.remote[role];
    }
    return has_swapped;
}

void level_setup_stop(LevelSetup *level_setup) {
    cluster_stop(level_setup->cluster);
    level_setup->cluster = NULL;
    level_setup->world = NULL;
    level_setup->earlier_restarts = 0;
}

// Remote services were started by the user, and cannot be started again from here.
static bool clear_cluster(LevelSetup *level_setup, Error *error) {
    bool is_remote = false;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        is_remote |= level_setup->options.remote[role];
    }
    World *world = level_setup->world;
    if (world && is_remote) {
        level_setup->world = NULL;
        level_setup->earlier_restarts = cluster_restarts(level_setup->cluster);
        return cluster_unload(level_setup->cluster, world, error);
    }
    if (world) {
        level_setup_stop(level_setup);
    }
    return true;
}

bool level_setup_start(LevelSetup *level_setup, Error *error) {
    level_setup->cluster =
        level_setup->cluster ? level_setup->cluster : cluster_start(&level_setup->options, error);
    if (!level_setup->cluster) {
        return false;
    }
    settings_free(&level_setup->settings);
    level_setup->settings = (Settings){0};
    settings_add_all(&level_setup->settings, cluster_settings(level_setup->cluster));
    bool ok = scenario_settings(level_setup->scenario, &level_setup->settings, error);
    level_setup->fingerprint = fingerprint_add_services(
        fingerprint_add_settings(level_setup->world_fingerprint, &level_setup->settings),
        level_setup->cluster, &level_setup->options);
    return ok;
}

bool level_setup_load(LevelSetup *level_setup, Level level, Error *error) {
    if (!clear_cluster(level_setup, error) || !make_city(level_setup, size_for(level_setup, level), error)) {
        return false;
    }
    setup_free(&level_setup->setup);
    if (!make_setup(level_setup, level, &level_setup->city, &level_setup->setup, error) ||
        !level_setup_start(level_setup, error) ||
        !cluster_set_city(level_setup->cluster, &level_setup->city, error)) {
        return false;
    }
    malloc_trim(0);
    level_setup->world = cluster_load(level_setup->cluster, &level_setup->setup, &level_setup->settings,
                                      level_setup->plan.seed, error);
    return level_setup->world != NULL;
}

Scenario *level_setup_scenario(LevelSetup *level_setup, Level level, Error *error) {
    // The fingerprint and the settings need the services, and the server starts its own.
    if (!level_setup->fingerprint && !level_setup_start(level_setup, error)) {
        return NULL;
    }
    level_setup_stop(level_setup);
    malloc_trim(0);
    Scenario *scenario = scenario_copy(level_setup->scenario);
    float size = level_setup->size = size_for(level_setup, level);
    if (level_setup->least_size > 0) {
        city_free(&level_setup->city);
        city_init(&level_setup->city);
    }
    setup_free(&level_setup->setup);
    if (!make_setup(level_setup, level, size > 0 ? NULL : &level_setup->city, &level_setup->setup, error) ||
        !apply_level(level_setup, level, scenario, error) ||
        (size > 0 && !set_key(scenario, "load", error, "city.size=%.9g", size))) {
        scenario_free(scenario);
        return NULL;
    }
    return scenario;
}
