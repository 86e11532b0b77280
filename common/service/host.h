// Hosts a service's worlds: their memory, tick, hashes, snapshots and restores. No socket is in sight.
#pragma once

#include "common/service/service.h"
#include "common/wire/bundle.h"

typedef struct {
    const Service *service;
    const City *city;
    void *shared;
    PublicTable public_as[MAX_TABLES]; // for each of the service's tables; PUBLIC_COUNT if it is private
} Host;

typedef struct {
    const Host *host;
    void *state;            // the service's own struct
    void *blank;            // that struct as it is before it is opened: settings and empty tables
    Settings kept_settings; // empty unless the service asks for them
    Frame frame;            // `tick` is the next tick. The caller fills the tables that the service reads.
} HostedWorld;

void host_init(Host *host, const Service *service);
// The city must outlive the host, and NULL lets go of it. No world may be open.
void host_set_city(Host *host, const City *city);
// Adds the settings that the service owns.
void host_declare_settings(const Host *host, Settings *settings);

// `setup` must outlive the world.
void hosted_open(HostedWorld *world, const Host *host, const Setup *setup, const Settings *settings,
                 uint64_t seed);
void hosted_close(HostedWorld *world);
void hosted_tick(HostedWorld *world);
uint64_t hosted_hash(const HostedWorld *world);
Bundle *hosted_snapshot(const HostedWorld *world);
// From a checked snapshot; a foreign one holds another implementation's public tables.
bool hosted_restore(HostedWorld *world, const Bundle *snapshot, uint32_t next_tick, bool foreign,
                    Error *error);

static inline Table *hosted_table(const HostedWorld *world, size_t index) {
    return table_at(world->state, &world->host->service->tables[index]);
}
