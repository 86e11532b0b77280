// The life of a service's worlds.
#include "common/service/host.h"

#include "common/memory.h"

#include <stdlib.h>
#include <string.h>

// Tables of what happened in one tick, as opposed to what is.
static const TableSet FLEETING = TABLE_BIT(SIM_EVENTS) | TABLE_BIT(POLICE_EVENTS) |
                                 TABLE_BIT(PLAYER_REQUESTS) | TABLE_BIT(POLICE_REQUESTS) |
                                 TABLE_BIT(NPC_REQUESTS);

void host_init(Host *host, const Service *service) {
    INVARIANT(service->table_count <= MAX_TABLES);
    *host = (Host){.service = service};
    for (size_t index = 0; index < service->table_count; index++) {
        host->public_as[index] = public_table_named(service->role, service->tables[index].name);
    }
}

void host_set_city(Host *host, const City *city) {
    if (host->city && host->service->close_city) {
        host->service->close_city(host->shared);
    }
    host->city = city;
    host->shared = city && host->service->open_city ? host->service->open_city(city) : NULL;
}

void host_declare_settings(const Host *host, Settings *settings) {
    const char *owner = role_name(host->service->role);
    for (size_t index = 0; index < host->service->setting_count; index++) {
        const SettingGroup *group = &host->service->settings[index];
        if (strncmp(group->prefix, owner, strlen(owner)) == 0) {
            settings_add_group(settings, group);
        }
    }
}

static void open_state(HostedWorld *world) {
    const Service *service = world->host->service;
    memcpy(world->state, world->blank, service->world_size);
    if (service->open_world) {
        service->open_world(world->state, world->host->shared);
    }
}

static void close_state(HostedWorld *world) {
    const Service *service = world->host->service;
    if (service->close_world) {
        service->close_world(world->state);
    }
    tables_free(world->state, service->tables, service->table_count);
}

void hosted_open(HostedWorld *world, const Host *host, const Setup *setup, const Settings *settings,
                 uint64_t seed) {
    const Service *service = host->service;
    world->host = host;
    world->state = memory_zeroed(1, service->world_size);
    world->blank = memory_zeroed(1, service->world_size);
    tables_init(world->blank, service->tables, service->table_count);
    for (size_t index = 0; index < service->setting_count; index++) {
        settings_fill(settings, &service->settings[index], world->blank);
    }
    world->kept_settings = (Settings){0};
    if (service->keeps_settings) {
        settings_add_all(&world->kept_settings, settings);
        settings = &world->kept_settings;
    }
    if (service->read_settings) {
        service->read_settings(world->blank, settings);
    }
    frame_init(&world->frame, host->city, setup, seed);
    open_state(world);
}

void hosted_close(HostedWorld *world) {
    close_state(world);
    free(world->state);
    free(world->blank);
    settings_free(&world->kept_settings);
}

void hosted_tick(HostedWorld *world) {
    const Host *host = world->host;
    for (size_t index = 0; index < host->service->table_count; index++) {
        if (FLEETING >> host->public_as[index] & 1) {
            hosted_table(world, index)->count = 0;
        }
    }
    host->service->tick(world->state, &world->frame);
    world->frame.tick++;
}

uint64_t hosted_hash(const HostedWorld *world) {
    uint64_t hashes[MAX_TABLES];
    size_t count = world->host->service->table_count;
    for (size_t index = 0; index < count; index++) {
        hashes[index] = table_hash(hosted_table(world, index));
    }
    return hash_combine(hashes, count);
}

Bundle *hosted_snapshot(const HostedWorld *world) {
    return bundle_of(world->state, world->host->service->tables, world->host->service->table_count);
}

static bool adopt(HostedWorld *world, const Bundle *snapshot, Error *error) {
    const Service *service = world->host->service;
    if (!service->adopt) {
        return fail(error, EXIT_USAGE, "it cannot start from another implementation's public tables");
    }
    for (size_t index = 0; index < service->table_count; index++) {
        const TableSlot *slot = &service->tables[index];
        bool given = world->host->public_as[index] != PUBLIC_COUNT &&
                     bundle_find(snapshot, slot->name) < snapshot->n_tables;
        if (given && !bundle_fill(snapshot, world->state, slot, 1, error)) {
            return false;
        }
    }
    service->adopt(world->state, &world->frame);
    return true;
}

bool hosted_restore(HostedWorld *world, const Bundle *snapshot, uint32_t next_tick, bool foreign,
                    Error *error) {
    const Service *service = world->host->service;
    close_state(world);
    open_state(world);
    world->frame.tick = next_tick;
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        frame_table(&world->frame, table)->count = 0;
    }
    return foreign ? adopt(world, snapshot, error)
                   : bundle_fill(snapshot, world->state, service->tables, service->table_count, error);
}
