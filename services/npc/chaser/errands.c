// Orders for the tasks that have a goal on the map.
#include "services/npc/chaser/errands.h"

#include "common/driving/ways.h"

#define LOOKING_SPEED 9.0F // at which it passes a place where the player may be
#define NOSING_SPEED 2.0F
#define EASY_BRAKING 4.0F
#define SEARCH_SPEED 20.0F
#define SEARCH_TURN_SECONDS 30.0F // so that it goes round a block where it can
#define COLD_TURN_SECONDS 6.0F
#define WARM_SECONDS 25.0F // after losing a car, for which it searches flat out
#define HOT_TRAIL 1.25F    // times the speed that the player was last seen at
#define LEAVING_DARING 0.4F
#define LEAVING_TURN_SECONDS 15.0F
#define WAY_OUT 400.0F
#define NEARLY_OUT 60.0F
#define WAY_OUT_SECONDS 25.0F
#define ROAD_REACH 400.0F
enum { MOST_TURNS = 24 };

// The lawful way on whose end lies furthest from `scene`.
static Way turn_away(const City *city, Way way, Vec2 scene) {
    uint32_t junction = way_end(city, way);
    Way best = way_reversed(way);
    float furthest = -1;
    for (uint32_t exit = city->first_exit[junction]; exit < city->first_exit[junction + 1]; exit++) {
        Way next = city->exits[exit];
        float distance = vec_distance(junction_position(city, way_end(city, next)), scene);
        if (next != way_reversed(way) && way_lanes(city, next) > 0 && distance > furthest) {
            furthest = distance;
            best = next;
        }
    }
    return best;
}

static void choose_way_out(Officer *officer) {
    const City *city = officer->frame->city;
    Vec2 scene = officer_goal(officer), heading = body_heading(officer->bodies, officer->body);
    Vec2 away = officer->position;
    WayPlace place;
    officer->mind.away_layer = officer->bodies->layer[officer->body];
    if (vec_distance(scene, away) > NEARLY_OUT) {
        heading = vec_unit(vec_sub(away, scene));
    }
    away = vec_along(away, heading, WAY_OUT);
    if (way_place_near(city, officer->position, officer->mind.away_layer, heading, ROAD_REACH, &place)) {
        float length = way_length(city, place.way) - place.travelled;
        for (int turn = 0; turn < MOST_TURNS && length < WAY_OUT; turn++) {
            place.way = turn_away(city, place.way, scene);
            length += way_length(city, place.way);
        }
        float road = way_length(city, place.way);
        away = way_spot(city, place.way, road - float_clamp(length - WAY_OUT, 1, road - 1)).position;
        officer->mind.away_layer = city->roads.layer[way_road(place.way)];
    }
    officer->mind.away_x = away.x;
    officer->mind.away_y = away.y;
    officer->mind.timer = 0;
}

Vec2 errands_way_out(Officer *officer) {
    ChasersRow *mind = &officer->mind;
    bool is_nearly_out =
        mind->timer > 1 && vec_distance(officer->position, vec(mind->away_x, mind->away_y)) < NEARLY_OUT;
    if (mind->move != MOVE_LEAVE || is_nearly_out || mind->timer > WAY_OUT_SECONDS) {
        officer_begin(officer, MOVE_LEAVE);
        choose_way_out(officer);
    }
    return vec(mind->away_x, mind->away_y);
}

static DriveOrder leave(Officer *officer) {
    DriveOrder order = officer_order(officer);
    order.goal = errands_way_out(officer);
    order.goal_layer = officer->mind.away_layer;
    order.mode = ROUTE_LAWFUL;
    order.daring = LEAVING_DARING;
    order.arrive_speed = order.top_speed;
    order.turn_round_seconds = LEAVING_TURN_SECONDS;
    order.group = officer->brief.unit;
    order.flags = ORDER_NO_SHOVING | ORDER_IMPATIENT;
    return order;
}

// At the mouth of a ramp, the road that is nearest to the goal may be one that only passes under it.
static bool is_near_a_ramp(const Officer *officer) {
    Way ramp;
    return vec_distance(officer->position, officer_goal(officer)) < officer->profile->cut_reach &&
           way_off_layer(officer->frame->city, officer_goal(officer), officer->brief.goal_layer, vec(0, 0),
                         AT_A_RAMP, &ramp);
}

DriveOrder errands_order(Officer *officer) {
    if (officer->brief.task == TASK_LEAVE) {
        return leave(officer);
    }
    officer_begin(officer, MOVE_DRIVE);
    DriveOrder order = officer_order(officer);
    float trail_speed = HOT_TRAIL * vec_length(officer->target_velocity);
    if (officer->brief.task == TASK_SEARCH) {
        bool is_warm = officer->mind.timer < WARM_SECONDS && !officer_target_is_on_foot(officer);
        order.top_speed = is_warm ? order.top_speed : float_min(order.top_speed, SEARCH_SPEED);
        order.group = officer->brief.unit;
        bool is_up_a_ramp = order.goal_layer != officer->bodies->layer[officer->body] &&
                            vec_distance(officer->position, order.goal) < NEARLY_OUT;
        order.turn_round_seconds = is_up_a_ramp ? 0 : SEARCH_TURN_SECONDS;
    } else if (officer->brief.task == TASK_RESPOND && officer->mind.timer > WARM_SECONDS / 2) {
        // On a cold trail, one more street is worth more than the time that turning round would save.
        order.turn_round_seconds = COLD_TURN_SECONDS;
    }
    if (officer->brief.task == TASK_RESPOND && trail_speed < HALTED_SPEED &&
        !officer_target_is_on_foot(officer) && !officer_is_on_targets_layer(officer)) {
        // A car that was parked just beyond a ramp shows only at the last moment.
        float gap = float_max(officer->distance - 3 * CAR_HALF_LENGTH, 0);
        order.top_speed =
            float_min(order.top_speed, sqrtf(NOSING_SPEED * NOSING_SPEED + 2 * EASY_BRAKING * gap));
    }
    if (officer->brief.task == TASK_RESPOND && is_near_a_ramp(officer)) {
        order.direct_reach = officer->profile->cut_reach;
    }
    // It waits at a junction that it has taken, and drives on through any other goal.
    order.arrive_speed = officer->brief.task == TASK_INTERCEPT ? 0 : float_max(LOOKING_SPEED, trail_speed);
    return order;
}
