// Scenes. The cluster is left out, so that tests of the game are quick and can be debugged in one process.
#include "tests/support/scene.h"

#include "common/base/guard.h"
#include "common/memory.h"
#include "engine/engine.h"

#include <criterion/criterion.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct Scene {
    Engine engine;
};

// A Criterion assertion is a round trip to its runner, which is too slow for every tick.
#define REQUIRE(condition, ...)      \
    if (!(condition)) {              \
        cr_assert_fail(__VA_ARGS__); \
        abort();                     \
    }

typedef struct {
    Engine *engine;
    Scenario *scenario;
    Error error;
    bool loaded;
} SceneLoad;

static void load(void *context) {
    SceneLoad *job = context;
    job->loaded = engine_load(job->engine, job->scenario, &job->error);
}

// A test's map is drawn for one purpose, so the warnings about it are noise.
static Scene *scene_of(Scenario *scenario) {
    Scene *scene = memory_zeroed(1, sizeof *scene);
    SceneLoad job = {.engine = &scene->engine, .scenario = scenario};
    FILE *nowhere = fopen("/dev/null", "w");
    guard_run(load, &job, nowhere, &job.error);
    fclose(nowhere);
    REQUIRE(job.loaded, "%s", job.error.message);
    return scene;
}

Scene *scene_from(const char *yaml_format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, yaml_format);
    int size = vasprintf(&text, yaml_format, arguments);
    va_end(arguments);
    Error error = {0};
    Scenario *scenario = scenario_parse(text, (size_t)size, "scene", &error);
    free(text);
    REQUIRE(scenario, "%s", error.message);
    return scene_of(scenario);
}

Scene *scene_named(const char *name, const char *const *overrides) {
    Error error = {0};
    Scenario *scenario = scenario_open(name, &error);
    REQUIRE(scenario, "%s", error.message);
    for (; overrides && *overrides; overrides++) {
        REQUIRE(scenario_override(scenario, *overrides, "override", &error), "%s", error.message);
    }
    return scene_of(scenario);
}

void scene_swap(Scene *scene, const Service *service) {
    REQUIRE(!scene->engine.started, "a service is swapped before the first step");
    host_init(&scene->engine.hosts[service->role], service);
}

void scene_free(Scene *scene) {
    engine_free(&scene->engine);
    free(scene);
}

void scene_step(Scene *scene) {
    Error error;
    Engine *engine = &scene->engine;
    REQUIRE((engine->started || engine_start(engine, &error)) && engine_step(engine, &error), "%s",
            error.message);
}

void scene_run(Scene *scene, double seconds) {
    for (uint32_t ticks = frame_ticks(&scene->engine.frame, (float)seconds); ticks; ticks--) {
        scene_step(scene);
    }
}

bool scene_run_until(Scene *scene, EventType type, double seconds) {
    for (uint32_t ticks = frame_ticks(&scene->engine.frame, (float)seconds); ticks; ticks--) {
        size_t index = scene->engine.event_count;
        scene_step(scene);
        for (; index < scene->engine.event_count; index++) {
            if (scene->engine.events[index].row.type == type) {
                return true;
            }
        }
    }
    return false;
}

void scene_restore(Scene *scene) {
    for (Role role = 0; scene->engine.started && role < ROLE_COUNT; role++) {
        Error error;
        HostedWorld *world = &scene->engine.worlds[role];
        Bundle *snapshot = hosted_snapshot(world);
        REQUIRE(hosted_restore(world, snapshot, world->frame.tick, false, &error), "%s", error.message);
        bundle_free(snapshot);
    }
}

void scene_use_threads(Scene *scene, uint32_t threads) {
    scene->engine.frame.threads = threads;
}

Inputs *scene_inputs(Scene *scene) {
    return &scene->engine.frame.inputs;
}

const Frame *scene_frame(const Scene *scene) {
    return &scene->engine.frame;
}

const Settings *scene_settings(const Scene *scene) {
    return &scene->engine.settings;
}

double scene_time(const Scene *scene) {
    return (double)scene->engine.frame.tick / scene->engine.frame.tick_rate;
}

uint64_t scene_hash(const Scene *scene, Role role) {
    return hosted_hash(&scene->engine.worlds[role]);
}

void *scene_world(const Scene *scene, Role role) {
    return scene->engine.worlds[role].state;
}

size_t scene_count(const Scene *scene, EventType type) {
    size_t count = 0;
    for (size_t index = 0; index < scene->engine.event_count; index++) {
        count += scene->engine.events[index].row.type == type;
    }
    return count;
}

SceneEvent scene_event(const Scene *scene, EventType type, int nth) {
    int wanted = nth < 0 ? nth + (int)scene_count(scene, type) : nth;
    size_t index = 0;
    while (index < scene->engine.event_count &&
           (scene->engine.events[index].row.type != type || wanted-- != 0)) {
        index++;
    }
    REQUIRE(index < scene->engine.event_count, "by %.2f s there is no %s event number %d", scene_time(scene),
            event_spec(type)->name, nth);
    TimedEvent event = scene->engine.events[index];
    return (SceneEvent){event.tick, (double)event.tick / scene->engine.frame.tick_rate, event.row};
}

static uint32_t row_of_player(const Scene *scene, const Table *table, int player) {
    uint32_t row = table_lower_bound(table, person_id(ROLE_PLAYERS, (uint32_t)player, 0));
    REQUIRE(row < table->count && id_player((Id)table_value(table, 0, row)) == player,
            "player %d is not in the game at %.2f s", player, scene_time(scene));
    return row;
}

BodiesRow scene_player(const Scene *scene, int player) {
    return bodies_get(&scene->engine.frame.bodies,
                      row_of_player(scene, &scene->engine.frame.bodies.table, player));
}

SuspectsRow scene_suspect(const Scene *scene, int player) {
    return suspects_get(&scene->engine.frame.suspects,
                        row_of_player(scene, &scene->engine.frame.suspects.table, player));
}
