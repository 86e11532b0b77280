// Scenes. The cluster is left out, so that tests of the game are quick and can be debugged in one process.
#include "tests/support/scene.h"

#include "common/memory.h"
#include "common/model/sanity.h"
#include "common/service/host.h"
#include "orchestrator/inputs/scenario/scenario.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct Scene {
    Scenario *scenario;
    City city;
    Setup setup;
    Host hosts[ROLE_COUNT];
    HostedWorld worlds[ROLE_COUNT];
    bool opened;
    Frame frame; // owns copies of the tables, as a service never sees another's memory
    SceneEvent *events;
    size_t event_count, event_capacity;
};

// A Criterion assertion is a round trip to its runner, which is too slow for every tick.
#define REQUIRE(condition, ...)      \
    if (!(condition)) {              \
        cr_assert_fail(__VA_ARGS__); \
        abort();                     \
    }

// A test's map is drawn for one purpose, so the warnings about it are noise.
static bool make_city_quietly(Scenario *scenario, City *city, Error *error) {
    int kept = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDERR_FILENO);
    bool made = scenario_city(scenario, city, error);
    dup2(kept, STDERR_FILENO);
    close(kept);
    close(nowhere);
    return made;
}

static Scene *scene_of(Scenario *scenario) {
    const Service *const stock[ROLE_COUNT] = {[ROLE_SIM] = &SIM_SERVICE,
                                              [ROLE_PLAYERS] = &PLAYERS_SERVICE,
                                              [ROLE_POLICE] = &POLICE_SERVICE,
                                              [ROLE_NPC] = &NPC_SERVICE};
    Scene *scene = memory_zeroed(1, sizeof *scene);
    Error error = {0};
    ScenarioPlan plan;
    scene->scenario = scenario;
    REQUIRE(scenario_plan(scenario, &plan, &error) && make_city_quietly(scenario, &scene->city, &error) &&
                scenario_setup(scenario, &scene->city, &scene->setup, &error),
            "%s", error.message);
    frame_init(&scene->frame, &scene->city, &scene->setup, plan.seed);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        host_init(&scene->hosts[role], stock[role]);
    }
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
    REQUIRE(!scene->opened, "a service is swapped before the first step");
    host_init(&scene->hosts[service->role], service);
}

static void open_worlds(Scene *scene) {
    Settings settings = {0};
    Error error = {0};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        host_declare_settings(&scene->hosts[role], &settings);
    }
    REQUIRE(scenario_settings(scene->scenario, &settings, &error), "%s", error.message);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        host_set_city(&scene->hosts[role], &scene->city);
        hosted_open(&scene->worlds[role], &scene->hosts[role], &scene->setup, &settings, scene->frame.seed);
    }
    settings_free(&settings);
    scene->opened = true;
}

void scene_free(Scene *scene) {
    for (Role role = 0; scene->opened && role < ROLE_COUNT; role++) {
        hosted_close(&scene->worlds[role]);
        host_set_city(&scene->hosts[role], NULL);
    }
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        table_free(frame_table(&scene->frame, table));
    }
    free(scene->events);
    setup_free(&scene->setup);
    city_free(&scene->city);
    scenario_free(scene->scenario);
    free(scene);
}

static void tick_role(Scene *scene, Role role) {
    HostedWorld *world = &scene->worlds[role];
    TableSet reads = world->host->service->reads;
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        if (reads >> table & 1) {
            const Table *from = frame_table(&scene->frame, table);
            Table *to = frame_table(&world->frame, table);
            memcpy(to, from, sizeof(Table) + from->schema->column_count * sizeof(void *));
            to->capacity = 0;
        }
    }
    world->frame.present = reads;
    world->frame.threads = scene->frame.threads;
    if (world->host->service->tick) {
        hosted_tick(world);
    }
}

static void publish(Scene *scene, Role role) {
    const Host *host = &scene->hosts[role];
    for (size_t index = 0; index < host->service->table_count; index++) {
        PublicTable table = host->public_as[index];
        if (table != PUBLIC_COUNT) {
            Error error;
            table_copy(frame_table(&scene->frame, table), hosted_table(&scene->worlds[role], index));
            scene->frame.present |= 1U << table;
            REQUIRE(sanity_check(&scene->frame, table, &error), "tick %u, %s: %s", scene->frame.tick,
                    public_table_title(table), error.message);
        }
    }
}

static void note_events(Scene *scene, const Events *events) {
    scene->events = memory_reserve(scene->events, &scene->event_capacity, scene->event_count + events->count,
                                   sizeof(SceneEvent));
    for (uint32_t row = 0; row < events->count; row++) {
        scene->events[scene->event_count++] =
            (SceneEvent){scene->frame.tick, scene_time(scene), events_get(events, row)};
    }
}

void scene_step(Scene *scene) {
    if (scene->opened) {
        scene->frame.tick++;
    } else {
        open_worlds(scene);
    }
    tick_role(scene, ROLE_PLAYERS);
    tick_role(scene, ROLE_POLICE);
    publish(scene, ROLE_PLAYERS);
    publish(scene, ROLE_POLICE);
    tick_role(scene, ROLE_NPC);
    publish(scene, ROLE_NPC);
    tick_role(scene, ROLE_SIM);
    publish(scene, ROLE_SIM);
    note_events(scene, &scene->frame.police_events);
    note_events(scene, &scene->frame.sim_events);
}

void scene_run(Scene *scene, double seconds) {
    for (uint32_t ticks = frame_ticks(&scene->frame, (float)seconds); ticks; ticks--) {
        scene_step(scene);
    }
}

bool scene_run_until(Scene *scene, EventType type, double seconds) {
    for (uint32_t ticks = frame_ticks(&scene->frame, (float)seconds); ticks; ticks--) {
        size_t index = scene->event_count;
        scene_step(scene);
        for (; index < scene->event_count; index++) {
            if (scene->events[index].row.type == type) {
                return true;
            }
        }
    }
    return false;
}

void scene_restore(Scene *scene) {
    for (Role role = 0; scene->opened && role < ROLE_COUNT; role++) {
        Error error;
        HostedWorld *world = &scene->worlds[role];
        Bundle *snapshot = hosted_snapshot(world);
        REQUIRE(hosted_restore(world, snapshot, world->frame.tick, false, &error), "%s", error.message);
        bundle_free(snapshot);
    }
}

void scene_use_threads(Scene *scene, uint32_t threads) {
    scene->frame.threads = threads;
}

Inputs *scene_inputs(Scene *scene) {
    return &scene->frame.inputs;
}

const Frame *scene_frame(const Scene *scene) {
    return &scene->frame;
}

double scene_time(const Scene *scene) {
    return (double)scene->frame.tick / scene->frame.tick_rate;
}

uint64_t scene_hash(const Scene *scene, Role role) {
    return hosted_hash(&scene->worlds[role]);
}

void *scene_world(const Scene *scene, Role role) {
    return scene->worlds[role].state;
}

size_t scene_count(const Scene *scene, EventType type) {
    size_t count = 0;
    for (size_t index = 0; index < scene->event_count; index++) {
        count += scene->events[index].row.type == type;
    }
    return count;
}

SceneEvent scene_event(const Scene *scene, EventType type, int nth) {
    int wanted = nth < 0 ? nth + (int)scene_count(scene, type) : nth;
    size_t index = 0;
    while (index < scene->event_count && (scene->events[index].row.type != type || wanted-- != 0)) {
        index++;
    }
    REQUIRE(index < scene->event_count, "by %.2f s there is no %s event number %d", scene_time(scene),
            event_spec(type)->name, nth);
    return scene->events[index];
}

static uint32_t row_of_player(const Scene *scene, const Table *table, int player) {
    uint32_t row = table_lower_bound(table, person_id(ROLE_PLAYERS, (uint32_t)player, 0));
    REQUIRE(row < table->count && id_player((Id)table_value(table, 0, row)) == player,
            "player %d is not in the game at %.2f s", player, scene_time(scene));
    return row;
}

BodiesRow scene_player(const Scene *scene, int player) {
    return bodies_get(&scene->frame.bodies, row_of_player(scene, &scene->frame.bodies.table, player));
}

SuspectsRow scene_suspect(const Scene *scene, int player) {
    return suspects_get(&scene->frame.suspects, row_of_player(scene, &scene->frame.suspects.table, player));
}
