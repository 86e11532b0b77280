// The rampage bot, for load tests: keeps the top star up, and itself moving where the police can find it.
//
// A load must not sag when rounds or cars run out, so unlike the outlaw it tops up its Heat as a script
// would, and asks for a new car when there is none to take.
#include "services/players/bots.h"
#include "services/players/crimes.h"
#include "services/players/footwork.h"
#include "services/players/getaway.h"
#include "services/players/joining.h"
#include "services/players/moving.h"
#include "services/players/wander.h"

#define TOP_UP 1000.0F
// Heat shows a few ticks after it is asked for. While it is unseen it cools, but slowly.
#define STARS_SECONDS 0.5F
#define COOLING_SECONDS 8.0F
#define SHOT_SECONDS 4.0F
#define THINKING_SECONDS 1.5F
#define THEFT_SECONDS 3.0F
#define STUCK_SECONDS 8.0F
// Out of sight it slows and turns back, since an escape would send its units home.
#define SEEN_SPEED 34.0F
#define UNSEEN_SPEED 10.0F
#define BACK_TO_SCENE 1.0F
#define LEAST_SKILL 0.8F
#define CAR_ROOM 5.0F

static bool lacks_stars(const Player *player, Standing standing) {
    uint32_t top = player->world->ladder.top;
    return standing.stars < (top > 0 ? top : STOCK_STARS);
}

static void keep_stars_up(const Player *player, Standing standing) {
    bool is_due = lacks_stars(player, standing) ? player_is_due(player, STARS_SECONDS)
                                                : !standing.seen && player_is_due(player, COOLING_SECONDS);
    if (is_due) {
        float amount = float_max(TOP_UP, player->world->ladder.at[MOST_STARS].heat);
        player_request(player,
                       (RequestsRow){.type = REQUEST_HEAT, .id = player->roster.id, .amount = amount});
    }
}

// In the nearest lane, a little way on. NO_ID if something is there.
static Id ask_for_car(Player *player) {
    const City *city = player->frame->city;
    WayPlace place;
    if (!wander_place(player, &place)) {
        return NO_ID;
    }
    RoadSpot spot = way_spot(city, place.way, place.travelled + CAR_ROOM + CAR_HALF_LENGTH);
    Vec2 lane = vec_along(spot.position, vec_left(spot.direction), way_lane_offset(city, place.way, 0));
    uint32_t near[NEIGHBOUR_ROOM];
    int layer = city->roads.layer[spot.road];
    bool is_free = driving_look(&player->world->driving, lane, layer, CAR_ROOM, near) == 0;
    return is_free && layer == player->layer ? joining_add_car(player, lane, spot.direction, layer, 0)
                                             : NO_ID;
}

static ControlsRow find_car(Player *player) {
    ControlsRow controls;
    if (player_is_due(player, THINKING_SECONDS)) {
        player->mind.target = footwork_find_car(player, THEFT_SECONDS);
        if (player->mind.target == NO_ID) {
            player->mind.target = ask_for_car(player);
            return player_halt(player, 0);
        }
    }
    return footwork_take_car(player, &controls) ? controls : wander_on_foot(player, player->model->run_speed);
}

static ControlsRow drive(Player *player, Standing standing) {
    bots_note_headway(player);
    if (player->mind.stuck > STUCK_SECONDS) {
        return player_halt(player, ACTION_EXIT);
    }
    if (player->mind.goal_kind != GOAL_GETAWAY || player_is_due(player, THINKING_SECONDS)) {
        Getaway getaway = {.scene_pull = standing.seen ? 0 : BACK_TO_SCENE};
        if (standing.seen) {
            getaway.threats = lookout_scan(player);
        }
        getaway_plan(player, &getaway);
    }
    DriveOrder order = getaway_order(player);
    order.top_speed = float_min(order.top_speed, standing.seen ? SEEN_SPEED : UNSEEN_SPEED);
    ControlsRow controls = moving_drive(player, order);
    crimes_shoot(player, SHOT_SECONDS, &controls);
    return controls;
}

ControlsRow rampage_play(Player *player) {
    Standing standing = bots_standing(player);
    // An arrest sends its units home, so it drives well whatever its skill.
    player->setup.skill = float_max(player->setup.skill, LEAST_SKILL);
    if (standing.seen || lacks_stars(player, standing)) {
        player->mind.scene_x = player->position.x;
        player->mind.scene_y = player->position.y;
    }
    keep_stars_up(player, standing);
    return player->drives ? drive(player, standing) : find_car(player);
}
