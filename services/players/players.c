// The players service: its tables, and its tick, which gives each player a turn.
#include "services/players/players.h"

#include "common/driving/fetch.h"
#include "common/memory.h"
#include "common/service/service.h"
#include "services/players/bots.h"
#include "services/players/go.h"
#include "services/players/human.h"
#include "services/players/joining.h"
#include "services/players/moving.h"
#include "services/players/script.h"

// How many players ahead memory is asked for.
enum { FETCH_AHEAD = 16 };

static void fit_to_setup(PlayersWorld *world, const Frame *frame) {
    for (uint32_t number = world->roster.count; number < frame->setup->players.count; number++) {
        Id id = person_id(ROLE_PLAYERS, number, 0);
        roster_add(&world->roster, (RosterRow){.id = id});
        minds_add(&world->minds, (MindsRow){.id = id});
        drivers_add(&world->drivers, (DriversRow){.id = id});
        walkers_add(&world->walkers, (WalkersRow){.id = id});
    }
}

static Player player_numbered(PlayersWorld *world, const Frame *frame, uint32_t number) {
    SetupPlayersRow setup = setup_players_get(&frame->setup->players, number);
    if (world->ladder.top > 0 && setup.stars > world->ladder.top) {
        setup.stars = (uint8_t)world->ladder.top;
    }
    return (Player){.world = world,
                    .frame = frame,
                    .bodies = &frame->bodies,
                    .model = &world->driving.model,
                    .number = number,
                    .setup = setup,
                    .roster = roster_get(&world->roster, number),
                    .mind = minds_get(&world->minds, number),
                    .body = NO_ROW,
                    .car = NO_ROW};
}

static void store(const Player *player) {
    roster_set(&player->world->roster, player->number, player->roster);
    minds_set(&player->world->minds, player->number, player->mind);
}

static void locate(Player *player, uint32_t body) {
    const Bodies *bodies = player->bodies;
    player->body = body;
    player->roster.id = bodies->id[body];
    player->position = body_position(bodies, body);
    player->layer = bodies->layer[body];
    if (bodies->link[body] != NO_ID) {
        player->car = body_row(bodies, bodies->link[body]);
        player->drives = player->car != NO_ROW && bodies->link[player->car] == bodies->id[body];
    }
}

// What the player was doing means nothing where they are now.
static void start_afresh(Player *player, bool by_script) {
    moving_forget(player);
    bots_forget(player);
    if (!by_script) {
        go_end(player);
        player->roster.boarding = NO_ID;
        player->roster.shots_owed = 0;
        player->roster.punches_owed = 0;
    }
}

static void note_events(PlayersWorld *world, const Frame *frame) {
    const Events *events = &frame->sim_events;
    for (uint32_t row = 0; row < events->count; row++) {
        uint32_t number = (uint32_t)events->player[row];
        EventType type = events->type[row];
        if (number >= frame->setup->players.count) {
            continue;
        }
        if (type == EVENT_ARREST || type == EVENT_RESPAWNED || type == EVENT_TELEPORTED) {
            Player player = player_numbered(world, frame, number);
            start_afresh(&player, type == EVENT_TELEPORTED);
            store(&player);
        } else if ((type == EVENT_SHOT || type == EVENT_PUNCH) &&
                   events->actor[row] == world->roster.id[number]) {
            Player player = player_numbered(world, frame, number);
            script_note_blow(&player, type);
            store(&player);
        }
    }
}

// Whoever takes a seat starts with nothing of the last one's but its car, which they remove.
static bool follow_seat(Player *player) {
    bool is_taken = table_find(&player->frame->inputs.table, player->number) != NO_ROW;
    if (player->roster.presence == PRESENCE_AWAITED && player->body != NO_ROW) {
        player->roster.presence = PRESENCE_JOINED; // by the service that this one took over from
    }
    if (is_taken && player->roster.presence == PRESENCE_LEFT && player->body == NO_ROW) {
        start_afresh(player, false);
        player->roster = (RosterRow){.id = player->roster.id, .own_car = player->roster.own_car};
    } else if (!is_taken && player->roster.presence == PRESENCE_JOINED) {
        joining_leave_game(player);
        return false;
    }
    return is_taken || player->roster.presence == PRESENCE_LEFT;
}

static void take_turn(Player *player) {
    bool is_seat = player->setup.join_tick == JOIN_BY_INPUT;
    if (is_seat && !follow_seat(player)) {
        return;
    }
    if (player->roster.presence == PRESENCE_LEFT) {
        joining_leave_game(player);
        return;
    }
    if (player->body == NO_ROW) {
        if (!is_seat && player->frame->tick < player->setup.join_tick) {
            return;
        }
        // Asked again each tick, should the sim refuse.
        joining_enter_game(player);
    }
    ControlsRow controls;
    if (!script_play(player, &controls)) {
        controls = player->setup.bot == BOT_HUMAN ? human_play(player) : bots_play(player);
    }
    if (player->body != NO_ROW && player->roster.presence == PRESENCE_JOINED) {
        controls_add(&player->world->controls, controls);
    }
}

static void players_tick(void *state, const Frame *frame) {
    PlayersWorld *world = state;
    fit_to_setup(world, frame);
    driving_begin(&world->driving, frame, frame->setup->players.count);
    world->police_are_gridded = false;
    table_resize(&world->controls.table, 0);
    note_events(world, frame);
    Rows people = bodies_people_of(&frame->bodies, ROLE_PLAYERS);
    DriverFetch fetch = {0};
    for (uint32_t number = 0, body = people.first; number < frame->setup->players.count; number++) {
        if (people.end - people.first >= DRIVERS_WORTH_FETCHING && body + FETCH_AHEAD < people.end) {
            uint32_t later = id_slot(frame->bodies.id[body + FETCH_AHEAD]);
            if (later < world->drivers.count) {
                driver_fetch(&fetch, &world->driving, &world->drivers, later, body + FETCH_AHEAD);
            }
        }
        Player player = player_numbered(world, frame, number);
        while (body < people.end && id_slot(frame->bodies.id[body]) < number) {
            body++;
        }
        if (body < people.end && id_slot(frame->bodies.id[body]) == number) {
            locate(&player, body);
        }
        take_turn(&player);
        store(&player);
    }
}

static void players_adopt(void *state, const Frame *frame) {
    PlayersWorld *world = state;
    fit_to_setup(world, frame);
    for (uint32_t number = 0; number < frame->setup->players.count; number++) {
        Player player = player_numbered(world, frame, number);
        if (player.setup.join_tick < frame->tick) {
            player.roster.presence = PRESENCE_JOINED;
            script_skip_past(&player);
            store(&player);
        }
    }
}

static void *open_city(const City *city) {
    return router_open(city, FIELDS_FOR_DRIVERS);
}

static void close_city(void *router) {
    router_close(router);
}

static void open_world(void *state, void *router) {
    ((PlayersWorld *)state)->driving.router = router;
}

static void close_world(void *state) {
    PlayersWorld *world = state;
    driving_free(&world->driving);
    grid_free(&world->police);
}

static void read_settings(void *world, const Settings *settings) {
    Ladder *ladder = &((PlayersWorld *)world)->ladder;
    if (settings_find(settings, MAX_STARS_SETTING)) {
        *ladder = ladder_from(settings);
        return;
    }
    for (uint32_t stars = 1; stars <= STOCK_STARS; stars++) {
        const Setting *heat = ladder_setting(settings, stars, LADDER_heat);
        ladder->at[stars].heat = heat ? (float)heat->value : 0;
    }
}

static const TableSlot TABLES[] = {
    TABLE_SLOT(PlayersWorld, controls, controls), TABLE_SLOT(PlayersWorld, requests, requests),
    TABLE_SLOT(PlayersWorld, roster, roster),     TABLE_SLOT(PlayersWorld, minds, minds),
    TABLE_SLOT(PlayersWorld, drivers, drivers),   TABLE_SLOT(PlayersWorld, walkers, walkers),
};

static const SettingGroup SETTINGS[] = {
    {"sim.", car_model_specs, offsetof(PlayersWorld, driving.model)},
};

const Service PLAYERS_SERVICE = {
    .role = ROLE_PLAYERS,
    .name = "dragnet-players",
    .behaviour = 3,
    .reads = TABLE_BIT(BODIES) | TABLE_BIT(POCKETS) | TABLE_BIT(STRIPS) | TABLE_BIT(SIM_EVENTS) |
             TABLE_BIT(SUSPECTS) | TABLE_BIT(ROADBLOCK_CARS) | TABLE_BIT(AIR_UNITS) | TABLE_BIT(INPUTS),
    .world_size = sizeof(PlayersWorld),
    .tables = TABLES,
    .table_count = COUNT_OF(TABLES),
    .settings = SETTINGS,
    .setting_count = COUNT_OF(SETTINGS),
    .tick = players_tick,
    .open_city = open_city,
    .close_city = close_city,
    .open_world = open_world,
    .close_world = close_world,
    .read_settings = read_settings,
    .adopt = players_adopt,
};
