// Reads who is in the world (players, posts and traffic) into a setup, and checks that they fit the city.
#include "common/base/guard.h"
#include "common/base/ids.h"
#include "common/city/walls.h"
#include "common/model/capacity.h"
#include "common/model/ladder.h"
#include "orchestrator/inputs/scenario/parts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Under the least rate drivers react too late, and it is another game: docs/scenarios.md has the figures.
enum { DEFAULT_TICK_RATE = 30, MIN_TICK_RATE = 5, MAX_TICK_RATE = 240, DEFAULT_STARS = 3 };
#define DEFAULT_SKILL 0.5F
#define MAX_HEADING 3600
// Between those who share one `at`, and so line up behind it.
#define CAR_SPACING 8.0F
#define PERSON_SPACING 1.5F

// In the order of Bot. BOT_SCRIPT has no word: it is what a script with no bot gives.
static const char *const BOTS[] = {"idle", "citizen", "outlaw", "rampage", "human", NULL};

typedef struct {
    const Node *bot, *count, *stars, *wanted, *skill, *at, *heading, *car, *speed, *join, *script;
} PlayerKeys;

// What is left of `count`, which `node` gave, where there is `room` for so many. The user's counts are exact.
static uint32_t fitted(const Node *node, uint32_t count, uint32_t room) {
    return node && node->source->is_builtin && count > room ? room : count;
}

static void warn_if_indoors(const City *city, const Node *at, Vec2 point) {
    if (city && at && city_building_at(city, point) != NO_ROW) {
        Place place = node_place(at);
        fprintf(warning_stream(), "warning: %s: [%g, %g] is inside a building\n", place.text, point.x,
                point.y);
    }
}

static bool read_start(const PlayerKeys *keys, const City *city, uint32_t tick_rate, SetupPlayersRow *player,
                       Error *error) {
    Vec2 at = {0};
    bool car = false;
    double join = 0;
    if (!read_point(keys->at, "at", &at, error) ||
        !read_float(keys->heading, "heading", -MAX_HEADING, MAX_HEADING, &player->heading, error) ||
        !read_flag(keys->car, "car", &car, error) ||
        !read_float(keys->speed, "speed", 0, MAX_SPEED, &player->speed, error) ||
        !read_number(keys->join, "join", 0, MAX_SECONDS, &join, error)) {
        return false;
    }
    warn_if_indoors(city, keys->at, at);
    player->placed = keys->at != NULL;
    player->x = at.x;
    player->y = at.y;
    player->car = car;
    player->join_tick = ticks_in(join, tick_rate);
    return true;
}

static bool read_behaviour(const PlayerKeys *keys, Setup *setup, SetupPlayersRow *player, Error *error) {
    int32_t bot = keys->script ? BOT_SCRIPT : BOT_IDLE, stars = DEFAULT_STARS;
    bool wanted = false;
    player->skill = DEFAULT_SKILL;
    player->first_step = setup->steps.count;
    if (!read_word(keys->bot, "bot", BOTS, &bot, error) ||
        !read_integer(keys->stars, "stars", 1, MOST_STARS, &stars, error) ||
        !read_float(keys->skill, "skill", 0, 1, &player->skill, error) ||
        !read_flag(keys->wanted, "wanted", &wanted, error)) {
        return false;
    }
    if (wanted) {
        setup_steps_add(&setup->steps, (SetupStepsRow){.action = STEP_HEAT, .amount = (float)-stars});
    }
    if (!read_script(keys->script, setup, error)) {
        return false;
    }
    player->bot = (u8)bot;
    player->stars = (u8)stars;
    player->step_count = setup->steps.count - player->first_step;
    return true;
}

static void node_warn(const Node *node, const char *text) {
    Place place = node_place(node);
    fprintf(warning_stream(), "warning: %s: %s\n", place.text, text);
}

// These keys change no result, and a swapped players service may read them.
static void warn_of_idle_keys(const PlayerKeys *keys, const Setup *setup, SetupPlayersRow player) {
    for (uint32_t step = 1; step < player.step_count; step++) {
        if (setup->steps.action[player.first_step + step - 1] == STEP_LEAVE) {
            node_warn(keys->script, "a step has no effect, as it comes after `leave`");
        }
    }
    bool is_outlaw = player.bot == BOT_OUTLAW, is_rampage = player.bot == BOT_RAMPAGE;
    if (keys->stars && !keys->wanted && !is_outlaw && !(is_rampage && player.stars == DEFAULT_STARS)) {
        node_warn(keys->stars,
                  "`stars` is only what an outlaw aims for; `wanted: true` starts anyone with them");
    }
    if (keys->skill && !is_outlaw && !is_rampage) {
        node_warn(keys->skill, "`skill` has no effect, as only an outlaw or a rampage bot has any");
    }
    if (keys->heading && !keys->at) {
        node_warn(keys->heading, "`heading` has no effect, as a player with no `at` faces along the road");
    }
}

static void add_players(Setup *setup, SetupPlayersRow player, uint32_t count) {
    float spacing = player.car ? CAR_SPACING : PERSON_SPACING;
    Vec2 back = vec_scale(vec_from_angle(player.heading * RADIANS_PER_DEGREE), player.placed ? -spacing : 0);
    for (uint32_t i = 0; i < count; i++) {
        setup_players_add(&setup->players, player);
        player.x += back.x;
        player.y += back.y;
    }
}

static bool read_player(const Node *node, const City *city, uint32_t room, Setup *setup, Error *error) {
    PlayerKeys keys = {0};
    const Field fields[] = {{"bot", &keys.bot},         {"count", &keys.count},   {"stars", &keys.stars},
                            {"wanted", &keys.wanted},   {"skill", &keys.skill},   {"at", &keys.at},
                            {"heading", &keys.heading}, {"car", &keys.car},       {"speed", &keys.speed},
                            {"join", &keys.join},       {"script", &keys.script}, {0}};
    SetupPlayersRow player = {0};
    int32_t count = 1;
    if (!read_fields(node, "a player", fields, error) ||
        !read_integer(keys.count, "count", 0, INT32_MAX, &count, error) ||
        !read_behaviour(&keys, setup, &player, error) ||
        !read_start(&keys, city, setup->world.tick_rate[0], &player, error)) {
        return false;
    }
    if (city) {
        warn_of_idle_keys(&keys, setup, player);
    }
    if ((uint32_t)count > MAX_PLAYERS - setup->players.count) {
        return node_fail(keys.count ? keys.count : node, "players", error, "past the limit of 4,096 players");
    }
    add_players(setup, player, fitted(keys.count, (uint32_t)count, room));
    return true;
}

static bool read_post(const Node *node, const City *city, Setup *setup, Error *error) {
    const Node *at = NULL, *heading = NULL;
    const Field fields[] = {{"at", &at}, {"heading", &heading}, {0}};
    Vec2 point = {0};
    float degrees = 0;
    if (!read_fields(node, "a post", fields, error) || !expect_given(at, node, "a post", "at", error) ||
        !read_point(at, "at", &point, error) ||
        !read_float(heading, "heading", -MAX_HEADING, MAX_HEADING, &degrees, error)) {
        return false;
    }
    warn_if_indoors(city, at, point);
    setup_posts_add(&setup->posts, (SetupPostsRow){point.x, point.y, degrees});
    return true;
}

static bool read_count(const Node *node, const char *key, uint32_t *count, Error *error) {
    double number = 0;
    if (!read_whole(node, key, 0, INFINITY, &number, error)) {
        return false;
    }
    if (number > MAX_BODIES) {
        return node_fail(node, key, error, "%.60s is past the limit of 1,000,000 bodies", node->text);
    }
    *count = (uint32_t)number;
    return true;
}

static bool read_world(const Sections *sections, Setup *setup, Error *error) {
    const Node *cars = NULL, *pedestrians = NULL, *patrols = NULL;
    const Field fields[] = {{"cars", &cars}, {"pedestrians", &pedestrians}, {"patrols", &patrols}, {0}};
    SetupWorldRow world = {0};
    int32_t tick_rate = DEFAULT_TICK_RATE;
    if (!read_integer(sections->tick_rate, "tick_rate", MIN_TICK_RATE, MAX_TICK_RATE, &tick_rate, error) ||
        !read_fields(sections->traffic, "traffic", fields, error) ||
        !read_count(cars, "traffic.cars", &world.cars, error) ||
        !read_count(pedestrians, "traffic.pedestrians", &world.pedestrians, error) ||
        !read_count(patrols, "traffic.patrols", &world.patrols, error)) {
        return false;
    }
    world.tick_rate = (uint32_t)tick_rate;
    table_resize(&setup->world.table, 1);
    setup_world_set(&setup->world, 0, world);
    return true;
}

static bool check_bodies(const Sections *sections, const Setup *setup, Error *error) {
    SetupWorldRow world = setup_world_get(&setup->world, 0);
    uint32_t pairs = world.patrols + setup->posts.count + setup->players.count; // a person, and their car
    uint32_t bodies = world.cars + world.pedestrians + 2 * pairs;
    return bodies <= MAX_BODIES ||
           node_fail(sections->traffic ? sections->traffic : sections->posts, NULL, error,
                     "%" PRIu32 " bodies are past the limit of 1,000,000 bodies", bodies);
}

static void fit_traffic(const Node *traffic, const City *city, Counts room, SetupWorld *world) {
    uint32_t limit = capacity_limit(city).cars;
    world->patrols[0] = fitted(node_member(traffic, "patrols"), world->patrols[0], room.patrols);
    uint32_t left = limit > world->patrols[0] ? limit - world->patrols[0] : 0;
    world->cars[0] =
        fitted(node_member(traffic, "cars"), world->cars[0], left < room.cars ? left : room.cars);
    world->pedestrians[0] =
        fitted(node_member(traffic, "pedestrians"), world->pedestrians[0], room.pedestrians);
}

static bool check_room(const Node *traffic, SetupWorldRow world, const City *city, Error *error) {
    Capacity room = capacity_limit(city);
    if (world.cars + world.patrols > room.cars) {
        const Node *count = node_member(traffic, world.cars >= world.patrols ? "cars" : "patrols");
        return node_fail(count, "traffic", error,
                         "%" PRIu32
                         " cars, patrols included, are more than the roads hold: the limit on this "
                         "map is %" PRIu32,
                         world.cars + world.patrols, room.cars);
    }
    return world.pedestrians <= room.pedestrians ||
           node_fail(node_member(traffic, "pedestrians"), "traffic", error,
                     "%" PRIu32
                     " pedestrians are more than the roads hold: the limit on this map is %" PRIu32,
                     world.pedestrians, room.pedestrians);
}

bool read_setup(const Sections *sections, const City *city, Setup *setup, Error *error) {
    bool ok = read_world(sections, setup, error) && read_own_rules(sections, setup, error) &&
              expect_list(sections->players, "players", error) &&
              expect_list(sections->posts, "posts", error);
    Counts room = city ? fit_room(city) : (Counts){.players = MAX_PLAYERS};
    if (ok && city) {
        fit_traffic(sections->traffic, city, room, &setup->world);
    }
    for (uint32_t i = 0; ok && i < node_count(sections->players); i++) {
        ok = read_player(&sections->players->items[i], city, room.players, setup, error);
    }
    for (uint32_t i = 0; ok && i < node_count(sections->posts); i++) {
        ok = read_post(&sections->posts->items[i], city, setup, error);
    }
    return ok && check_bodies(sections, setup, error) &&
           (!city || check_room(sections->traffic, setup_world_get(&setup->world, 0), city, error));
}

static Counts counts_in(const Setup *setup) {
    SetupWorldRow world = setup_world_get(&setup->world, 0);
    return (Counts){setup->players.count, world.cars, world.pedestrians, world.patrols};
}

static bool tell_of_fit(Scenario *scenario, const Sections *sections, const City *city, Counts chosen,
                        Error *error) {
    if (city->roads.count == 0) {
        return node_fail(sections->map ? sections->map : &scenario->root, NULL, error,
                         "the map has no road, and the built-in scenario '%s' needs one", scenario->name);
    }
    Setup written;
    setup_init(&written);
    bool ok = read_setup(sections, NULL, &written, error);
    if (ok) {
        Counts wanted = counts_in(&written);
        Counts cut = {wanted.players - chosen.players, wanted.cars - chosen.cars,
                      wanted.pedestrians - chosen.pedestrians, wanted.patrols - chosen.patrols};
        if (memcmp(&cut, scenario->last_fit, sizeof cut) != 0) {
            fit_tell(scenario->name, wanted, chosen);
        }
        *scenario->last_fit = cut;
    }
    setup_free(&written);
    return ok;
}

bool scenario_setup(Scenario *scenario, const City *city, Setup *setup, Error *error) {
    Sections sections;
    setup_init(setup);
    if (scenario_sections(scenario, &sections, error) && read_setup(&sections, city, setup, error) &&
        (!city || !scenario->root.source->is_builtin ||
         tell_of_fit(scenario, &sections, city, counts_in(setup), error))) {
        return true;
    }
    setup_free(setup);
    setup_init(setup);
    return false;
}
