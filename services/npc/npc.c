// The NPC service: its tables, its settings and its tick.
#include "services/npc/npc.h"

#include "common/memory.h"
#include "common/service/service.h"

#pragma weak router_open
#pragma weak router_close
#pragma weak chaser_open
#pragma weak chaser_close
#pragma weak chaser_tick

static const TableSlot TABLES[] = {
    TABLE_SLOT(NpcWorld, controls, controls),
    TABLE_SLOT(NpcWorld, requests, requests),
    CHASER_SLOTS(NpcWorld, chase),
};

static const SettingGroup SETTINGS[] = {CHASER_SETTING_GROUPS(NpcWorld, chase)};

static void *open_city(const City *city) {
    return chaser_tick ? router_open(city) : NULL;
}

static void close_city(void *shared) {
    if (chaser_tick) {
        router_close(shared);
    }
}

static void open_world(void *memory, void *shared) {
    NpcWorld *world = memory;
    if (chaser_tick) {
        chaser_open(&world->chase, shared);
    }
}

static void close_world(void *memory) {
    NpcWorld *world = memory;
    if (chaser_tick) {
        chaser_close(&world->chase);
    }
}

static void tick(void *memory, const Frame *frame) {
    NpcWorld *world = memory;
    table_resize(&world->controls.table, 0);
    if (chaser_tick) {
        chaser_tick(&world->chase, frame, &world->controls);
    }
}

const Service NPC_SERVICE = {
    .role = ROLE_NPC,
    .name = "dragnet-npc",
    .behaviour = 1,
    .reads = CHASER_READS,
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
};
