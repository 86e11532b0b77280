// Going about the city with nowhere to be: a random turn at each junction.
#include "services/players/wander.h"

#include "services/players/moving.h"

#define NEAR_ROAD 30.0F
#define FAR_ROAD 1000.0F
#define OUTING 350.0F
// A driver picks the next goal before it must slow for this one, or when this one is taking too long.
#define NEARLY_THERE 60.0F
#define OUTING_SECONDS 90.0F
#define RETHINK_SECONDS 1.0F
#define CAREFUL_DARING 0.25F
#define TURN_ROUND_SECONDS 40.0F
#define KERB_GAP 0.8F
#define STROLL 12.0F
#define STROLL_ARRIVED 2.0F
#define STROLL_SECONDS 30.0F
enum { MOST_TURNS = 24 };

bool wander_place(const Player *player, WayPlace *place) {
    const City *city = player->frame->city;
    Vec2 heading = body_heading(player->bodies, player->body);
    return way_place_near(city, player->position, player->layer, heading, NEAR_ROAD, place) ||
           way_place_near(city, player->position, player->layer, heading, FAR_ROAD, place);
}

Vec2 wander_kerb(const City *city, Way way, float travelled) {
    uint32_t road = way_road(way);
    RoadSpot spot = way_spot(city, way, travelled);
    float kerb =
        city->roads.half_width[road] + (city->roads.flags[road] & ROAD_PAVEMENT ? KERB_GAP : -KERB_GAP);
    return vec_along(spot.position, vec_left(spot.direction), city->facts.drives_on_left[0] ? kerb : -kerb);
}

static bool is_inviting(const Player *player, Way way) {
    const Roads *roads = &player->frame->city->roads;
    uint32_t road = way_road(way);
    if (player->drives) {
        return way_lanes(player->frame->city, way) > 0 && roads->flags[road] & ROAD_CONNECTED &&
               roads->rank[road] != RANK_ALLEY;
    }
    return roads->flags[road] & ROAD_PAVEMENT && roads->layer[road] == player->layer;
}

// Any way on but back, and an inviting one if there is one.
static Way draw_turn(const Player *player, Way way, uint32_t turn) {
    const City *city = player->frame->city;
    uint32_t junction = way_end(city, way);
    uint64_t bits = random_bits(player->frame->seed, DRAW_WANDER, player->number, player->frame->tick);
    Way best = way_reversed(way);
    uint64_t best_score = 0;
    for (uint32_t exit = city->first_exit[junction]; exit < city->first_exit[junction + 1]; exit++) {
        Way next = city->exits[exit];
        uint64_t score = (random_mix(bits + (uint64_t)turn * UINT32_MAX + next) >> 1) |
                         (uint64_t)is_inviting(player, next) << 63;
        if (next != way_reversed(way) && score > best_score) {
            best = next;
            best_score = score;
        }
    }
    return best;
}

static void plan_outing(Player *player) {
    const City *city = player->frame->city;
    WayPlace place;
    if (!wander_place(player, &place)) {
        return;
    }
    Way way = place.way;
    float distance = city->roads.length[way_road(way)] - place.travelled;
    for (uint32_t turn = 0; turn < MOST_TURNS && (distance < OUTING || !is_inviting(player, way)); turn++) {
        way = draw_turn(player, way, turn);
        distance += city->roads.length[way_road(way)];
    }
    uint32_t road = way_road(way);
    RoadSpot spot = way_spot(city, way, city->roads.length[road] / 2);
    Vec2 lane = vec_along(spot.position, vec_left(spot.direction), way_lane_offset(city, way, 0));
    player_set_goal(player, GOAL_OUTING, lane, city->roads.layer[road]);
}

DriveOrder wander_by_car(Player *player) {
    float age = player_seconds_since(player, player->mind.goal_tick);
    bool is_stale =
        age > OUTING_SECONDS ||
        (age > RETHINK_SECONDS && vec_distance(player->position, player_goal(player)) < NEARLY_THERE);
    if (is_stale || player->mind.goal_kind != GOAL_OUTING) {
        plan_outing(player);
    }
    float speed = player->mind.goal_kind == GOAL_OUTING ? player->model->top_speed : 0;
    return (DriveOrder){.goal = player_goal(player),
                        .goal_layer = player->mind.goal_layer,
                        .mode = ROUTE_LAWFUL,
                        .top_speed = speed,
                        .arrive_speed = speed,
                        .daring = CAREFUL_DARING,
                        .flags = ORDER_NO_SHOVING,
                        .turn_round_seconds = TURN_ROUND_SECONDS};
}

static void stroll_on(Player *player, WayPlace place) {
    const City *city = player->frame->city;
    float length = city->roads.length[way_road(place.way)];
    if (place.travelled + STROLL > length) {
        place = (WayPlace){draw_turn(player, place.way, 0), 0};
        length = city->roads.length[way_road(place.way)];
    }
    player->mind.goal_way = place.way;
    player->mind.goal_along = float_min(place.travelled + STROLL, length);
    player_set_goal(player, GOAL_STROLL, wander_kerb(city, place.way, player->mind.goal_along),
                    player->layer);
}

ControlsRow wander_on_foot(Player *player, float speed) {
    WayPlace place = {player->mind.goal_way, player->mind.goal_along};
    if (player->mind.goal_kind != GOAL_STROLL) {
        if (!wander_place(player, &place)) {
            return player_halt(player, 0);
        }
        stroll_on(player, place);
    } else if (vec_distance(player->position, player_goal(player)) < STROLL_ARRIVED ||
               player_seconds_since(player, player->mind.goal_tick) > STROLL_SECONDS) {
        stroll_on(player, place);
    }
    return moving_walk(player, player_goal(player), speed);
}
