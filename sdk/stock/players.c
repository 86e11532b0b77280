// The stock players service, with one player's keys held by a policy.
#include "services/players/players.h"
#include "common/memory.h"
#include "common/sight.h"
#include "engine/observation.h"
#include "sdk/stock/stock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    PlayersWorld stock;
    Inputs held;
    SightSettings sight;
} PolicyWorld;

// Its behaviour number changes with that of the stock players under it, too.
enum { STOCK_BEHAVIOUR_WEIGHT = 1000 };

// A tick has no argument that could carry these.
static struct {
    StockPolicy *policy;
    uint32_t player, ticks_per_step;
} agent;

// It decides on the ticks on which the environment's agent does.
static uint32_t agent_keys(const PolicyWorld *world, const Frame *frame) {
    if (frame->tick % agent.ticks_per_step != 0) {
        uint32_t row = table_find(&world->held.table, agent.player);
        return row == NO_ROW ? 0 : world->held.keys[row];
    }
    dragnet_observation observation;
    bool is_in_game = observation_make(frame, agent.player, world->sight.player_sight, &observation);
    return is_in_game ? agent.policy(&observation) : 0;
}

static void tick(void *state, const Frame *frame) {
    PolicyWorld *world = state;
    Setup setup = *frame->setup;
    if (agent.player >= setup.players.count) {
        fprintf(stderr, "the policy is for player %u, whom the scenario does not have\n", agent.player);
        _Exit(EXIT_USAGE);
    }
    uint8_t bots[MAX_PLAYERS];
    setup.players.bot = memcpy(bots, setup.players.bot, setup.players.count);
    bots[agent.player] = BOT_HUMAN;

    uint32_t keys = agent_keys(world, frame);
    table_copy(&world->held.table, &frame->inputs.table);
    inputs_hold(&world->held, (InputsRow){.id = agent.player, .keys = keys});

    Frame shown = *frame;
    shown.setup = &setup;
    shown.inputs = world->held;
    PLAYERS_SERVICE.tick(&world->stock, &shown);
}

int stock_serve_players(StockPolicy *policy, uint32_t player, uint32_t ticks_per_step, char *name,
                        uint32_t behaviour) {
    agent.policy = policy;
    agent.player = player;
    agent.ticks_per_step = ticks_per_step;

    Service service = PLAYERS_SERVICE;
    TableSlot tables[MAX_TABLES];
    memcpy(tables, service.tables, service.table_count * sizeof *tables);
    tables[service.table_count++] = (TableSlot)TABLE_SLOT(PolicyWorld, held, inputs);
    SettingGroup *settings = memory_zeroed(service.setting_count + 1, sizeof *settings);
    memcpy(settings, service.settings, service.setting_count * sizeof *settings);
    settings[service.setting_count++] =
        (SettingGroup){"police.", sight_settings_specs, offsetof(PolicyWorld, sight)};

    service.name = name;
    service.behaviour = service.behaviour * STOCK_BEHAVIOUR_WEIGHT + behaviour;
    service.world_size = sizeof(PolicyWorld);
    service.tables = tables;
    service.settings = settings;
    service.tick = tick;
    int code = service_main(&service, 1, &name);
    free(settings);
    return code;
}
