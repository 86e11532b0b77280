// The NPC service: its tables, its settings and its tick.
#include "services/npc/npc.h"

#include "common/memory.h"
#include "common/service/service.h"

#include <stdlib.h>

// What all the worlds on one city share.
typedef struct {
    Router *router;
    Network network;
    Pavements pavements;
} CityPaths;

static const TableSlot TABLES[] = {
    TABLE_SLOT(NpcWorld, controls, controls),
    TABLE_SLOT(NpcWorld, requests, requests),
    {"motorists", motorists_schema, offsetof(NpcWorld, traffic.motorists)},
    {"patrols", motorists_schema, offsetof(NpcWorld, traffic.patrols)},
    {"pedestrians", pedestrians_schema, offsetof(NpcWorld, crowd.pedestrians)},
    {"alarms", alarms_schema, offsetof(NpcWorld, crowd.alarms)},
    CHASER_SLOTS(NpcWorld, chase),
};

static const SettingGroup SETTINGS[] = {
    {"npc.traffic.", traffic_settings_specs, offsetof(NpcWorld, street.traffic)},
    {"npc.pedestrians.", pedestrian_settings_specs, offsetof(NpcWorld, street.pedestrians)},
    {"sim.", car_model_specs, offsetof(NpcWorld, street.driving.model)},
    {"police.", sight_settings_specs, offsetof(NpcWorld, population.sight)},
    CHASER_SETTING_GROUPS(NpcWorld, chase),
};

static void *open_city(const City *city) {
    CityPaths *paths = memory_zeroed(1, sizeof *paths);
    paths->router = router_open(city, FIELDS_FOR_DRIVERS);
    network_build(&paths->network, city);
    pavements_build(&paths->pavements, &paths->network);
    return paths;
}

static void close_city(void *shared) {
    CityPaths *paths = shared;
    pavements_free(&paths->pavements);
    network_free(&paths->network);
    router_close(paths->router);
    free(paths);
}

static void open_world(void *memory, void *shared) {
    NpcWorld *world = memory;
    CityPaths *paths = shared;
    chaser_open(&world->chase, paths->router);
    world->street.network = &paths->network;
    world->street.pavements = &paths->pavements;
    body_list_init(&world->street.obstacles);
    crowd_open(&world->crowd);
}

static void read_settings(void *memory, const Settings *settings) {
    chaser_read_profiles(&((NpcWorld *)memory)->chase, settings);
}

static void close_world(void *memory) {
    NpcWorld *world = memory;
    chaser_close(&world->chase);
    traffic_free(&world->traffic);
    crowd_free(&world->crowd);
    population_free(&world->population);
    driving_free(&world->street.driving);
    body_list_free(&world->street.obstacles);
    occupancy_free(&world->street.occupancy);
}

// Brings the rows and the caches into line with the frame.
static void match_frame(NpcWorld *world, const Frame *frame) {
    Street *street = &world->street;
    street->frame = frame;
    driving_begin(&street->driving, frame, 0);
    bool renumbered = traffic_match_bodies(&world->traffic, street);
    renumbered |= crowd_match_bodies(&world->crowd, street);
    if (renumbered || !street->occupancy.cells) {
        occupancy_empty(&street->occupancy, street->network,
                        world->traffic.motorists.count + world->traffic.patrols.count);
        traffic_occupy(&world->traffic, street);
        crowd_occupy(&world->crowd, street);
    }
    street->obstacles.bodies.count = 0;
    traffic_add_obstacles(&world->traffic, street);
    crowd_add_obstacles(&world->crowd, street);
    body_list_index(&street->obstacles);
}

static void tick(void *memory, const Frame *frame) {
    NpcWorld *world = memory;
    match_frame(world, frame);
    traffic_think(&world->traffic, &world->street);
    crowd_think(&world->crowd, &world->street);
    population_keep_up(&world->population, &world->street, &world->traffic, &world->crowd, &world->requests);

    world->controls.count = 0;
    chaser_tick(&world->chase, frame, &world->controls);
    traffic_write_controls(&world->traffic, &world->street, &world->controls);
    crowd_write_controls(&world->crowd, &world->controls);
}

// A body that has no row finds its own place, so there is nothing to prepare.
static void adopt(void *memory, const Frame *frame) {
    (void)memory;
    (void)frame;
}

const Service NPC_SERVICE = {
    .role = ROLE_NPC,
    .name = "dragnet-npc",
    .behaviour = 3,
    .reads = CHASER_READS | TABLE_BIT(SIM_EVENTS) | TABLE_BIT(PLAYER_REQUESTS) | TABLE_BIT(POLICE_REQUESTS),
    .world_size = sizeof(NpcWorld),
    .tables = TABLES,
    .table_count = COUNT_OF(TABLES),
    .settings = SETTINGS,
    .setting_count = COUNT_OF(SETTINGS),
    .tick = tick,
    .open_city = open_city,
    .close_city = close_city,
    .open_world = open_world,
    .close_world = close_world,
    .read_settings = read_settings,
    .adopt = adopt,
};
