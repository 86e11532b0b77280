// The life and the tick of a world in this process.
#include "engine/engine.h"

#include "common/memory.h"
#include "common/model/sanity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const Service *const STOCK[ROLE_COUNT] = {[ROLE_SIM] = &SIM_SERVICE,
                                                 [ROLE_PLAYERS] = &PLAYERS_SERVICE,
                                                 [ROLE_POLICE] = &POLICE_SERVICE,
                                                 [ROLE_NPC] = &NPC_SERVICE};

bool engine_load(Engine *engine, Scenario *scenario, Error *error) {
    engine->scenario = scenario;
    if (!scenario_plan(scenario, &engine->plan, error) || !scenario_city(scenario, &engine->city, error) ||
        !scenario_setup(scenario, &engine->city, &engine->setup, error)) {
        return false;
    }
    frame_init(&engine->frame, &engine->city, &engine->setup, engine->plan.seed);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        host_init(&engine->hosts[role], STOCK[role]);
    }
    return true;
}

static void open_world(Engine *engine, Role role) {
    hosted_open(&engine->worlds[role], &engine->hosts[role], &engine->setup, &engine->settings,
                engine->frame.seed);
}

bool engine_start(Engine *engine, Error *error) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        host_declare_settings(&engine->hosts[role], &engine->settings);
    }
    if (!scenario_settings(engine->scenario, &engine->settings, error)) {
        return false;
    }
    for (Role role = 0; role < ROLE_COUNT; role++) {
        host_set_city(&engine->hosts[role], &engine->city);
        open_world(engine, role);
    }
    engine->started = true;
    return true;
}

void engine_free(Engine *engine) {
    for (Role role = 0; engine->started && role < ROLE_COUNT; role++) {
        hosted_close(&engine->worlds[role]);
        host_set_city(&engine->hosts[role], NULL);
    }
    for (PublicTable table = 0; engine->frame.city && table < PUBLIC_COUNT; table++) {
        table_free(frame_table(&engine->frame, table));
    }
    if (engine->setup.world.schema) {
        setup_free(&engine->setup);
    }
    if (engine->city.roads.schema) {
        city_free(&engine->city);
    }
    if (engine->scenario) {
        scenario_free(engine->scenario);
    }
    settings_free(&engine->settings);
    free(engine->events);
}

void engine_reset(Engine *engine, uint64_t seed) {
    engine->frame.seed = seed;
    engine->frame.tick = engine->next_tick = 0;
    engine->frame.present = 0;
    engine->event_count = 0;
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        frame_table(&engine->frame, table)->count = 0;
    }
    for (Role role = 0; role < ROLE_COUNT; role++) {
        hosted_close(&engine->worlds[role]);
        open_world(engine, role);
    }
}

static void tick_role(Engine *engine, Role role) {
    HostedWorld *world = &engine->worlds[role];
    TableSet reads = world->host->service->reads;
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        if (reads >> table & 1) {
            const Table *from = frame_table(&engine->frame, table);
            Table *view = frame_table(&world->frame, table);
            memcpy(view, from, sizeof(Table) + from->schema->column_count * sizeof(void *));
            view->capacity = 0;
        }
    }
    world->frame.present = reads;
    world->frame.threads = engine->frame.threads;
    if (world->host->service->tick) {
        hosted_tick(world);
    }
}

// Gives the tables that it copied into the frame.
static TableSet publish(Engine *engine, Role role) {
    const Host *host = &engine->hosts[role];
    TableSet published = 0;
    for (size_t index = 0; index < host->service->table_count; index++) {
        PublicTable table = host->public_as[index];
        if (table != PUBLIC_COUNT) {
            table_copy(frame_table(&engine->frame, table), hosted_table(&engine->worlds[role], index));
            published |= 1U << table;
        }
    }
    engine->frame.present |= published;
    return published;
}

static bool check_tables(const Frame *frame, TableSet tables, Error *error) {
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        if (tables >> table & 1 && !sanity_check(frame, table, error)) {
            return fail(error, EXIT_SERVICE, "tick %" PRIu32 ", %s: %s", frame->tick,
                        public_table_title(table), error->message);
        }
    }
    return true;
}

static void note_events(Engine *engine, const Events *events) {
    engine->events = memory_reserve(engine->events, &engine->event_capacity,
                                    engine->event_count + events->count, sizeof(TimedEvent));
    for (uint32_t row = 0; row < events->count; row++) {
        engine->events[engine->event_count++] = (TimedEvent){engine->frame.tick, events_get(events, row)};
    }
}

bool engine_step(Engine *engine, Error *error) {
    engine->frame.tick = engine->next_tick++;
    for (const TickPhase *phase = TICK_PHASES; phase < TICK_PHASES + TICK_PHASE_COUNT; phase++) {
        for (size_t index = 0; index < phase->count; index++) {
            tick_role(engine, phase->roles[index]);
        }
        for (size_t index = 0; index < phase->count; index++) {
            if (!check_tables(&engine->frame, publish(engine, phase->roles[index]), error)) {
                return false;
            }
        }
    }
    note_events(engine, &engine->frame.police_events);
    note_events(engine, &engine->frame.sim_events);
    return true;
}

uint64_t engine_digest_add(const Engine *engine, uint64_t digest) {
    TickHashes hashes = {0};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        hashes.state[role] = hosted_hash(&engine->worlds[role]);
    }
    return digest_add(digest, &hashes);
}

bool engine_restore(Engine *engine, Bundle *const snapshots[ROLE_COUNT], uint32_t next_tick, Error *error) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        engine->worlds[role].frame.seed = engine->frame.seed;
        if (!hosted_restore(&engine->worlds[role], snapshots[role], next_tick, false, error)) {
            return false;
        }
        publish(engine, role);
    }
    engine->next_tick = next_tick;
    engine->frame.tick = next_tick ? next_tick - 1 : 0;
    return true;
}
