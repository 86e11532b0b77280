// A driver gives up on the car at an entrance, when it stalls or gains nothing, and when the roads go far
// round.
#include "services/npc/chaser/walking_in.h"

#include "common/city/barriers.h"
#include "common/driving/entrance.h"
#include "common/driving/props.h"
#include "common/driving/short_cut.h"
#include "common/driving/ways.h"
#include "services/npc/chaser/shooting.h"

#define WALKING_REACH 400.0F
// A driver gives up after crawling for STALL_SECONDS, and a second more for each STALL_METRES left to walk.
#define STALL_METRES 40.0F
#define TURNING_SHARE 0.3F // of the time that a first try at turning round takes, which counts
// And so does one who is near, or slow and off the roads, but has got no nearer for so long.
#define GAIN 5.0F
#define NO_GAIN_SECONDS 8.0F
#define NO_GAIN_REACH 80.0F
#define UNDER_WAY 10.0F
#define ENTRANCE_SHIFT 15.0F // an entrance is sought afresh for a destination that has moved this far
#define AT_ENTRANCE 10.0F
#define OPEN_COUNTRY 80.0F // from any road
// A walk is weighed against the drive this often, and must save this much.
#define WEIGHING_SECONDS 2.0F
#define WORTH_WALKING 8.0F
#define DRIVING_DELAY 1.4F // of a drive through real streets, over the router's time
#define OFF_ROAD_SPEED 15.0F
#define BACKING_SECONDS 2.4F // a car's length
#define FAR_ROUND 40.0F      // that a walk gains by a car in its way
#define TURN_ROUND_SECONDS 6.0F
#define CLOSING 0.5F // the cosine within which a car heads for its destination
enum { MOST_BACKINGS = 10 };

bool walking_in_has_entrance(const Officer *officer) {
    return officer->mind.has_entrance && officer->brief.task != TASK_LEAVE &&
           !(officer->brief.flags & BRIEF_SEES) &&
           vec_distance(officer_destination(officer).position,
                        vec(officer->mind.sought_x, officer->mind.sought_y)) <= ENTRANCE_SHIFT;
}

static float distance_left(const Officer *officer) {
    return vec_distance(officer->position, walking_in_has_entrance(officer)
                                               ? vec(officer->mind.entrance_x, officer->mind.entrance_y)
                                               : officer_destination(officer).position);
}

// So far from the roads, no entrance is as good as a short cut all the way.
static bool may_cross_country(const Officer *officer, Vec2 to) {
    const City *city = officer->frame->city;
    RoadSpot road;
    return officer->bodies->layer[officer->body] == 0 &&

           !road_nearest(city, to, 0, OPEN_COUNTRY, &road) && short_cut_is_open(city, officer->position, to);
}

static void seek_entrance(Officer *officer) {
    const City *city = officer->frame->city;
    ChasersRow *mind = &officer->mind;
    FootPlace to = officer_destination(officer);
    if (officer_target_drives_off(officer) || (officer->brief.flags & BRIEF_SEES) ||
        vec_distance(to.position, vec(mind->sought_x, mind->sought_y)) <= ENTRANCE_SHIFT) {
        return;
    }
    mind->sought_x = to.position.x;
    mind->sought_y = to.position.y;
    Entrance entrance;
    mind->has_entrance = to.layer == 0 && !may_cross_country(officer, to.position) &&
                         entrance_find(city, to.position, officer_target_is_on_foot(officer), &entrance);
    if (!mind->has_entrance) {
        return;
    }
    // The car takes the first stretch of the walk if that is open.
    Vec2 start = entrance.road.position, inward = vec_unit(vec_sub(entrance.corner, start));
    Vec2 further = vec_along(start, inward, float_max(entrance.road.distance - AT_ENTRANCE, 0));
    start = ground_is_clear(city, start, further, ROOM_TO_GET_OUT) ? further : start;
    mind->entrance_x = start.x;
    mind->entrance_y = start.y;
}

void walking_in_watch(Officer *officer, float step, bool has_moved_on) {
    ChasersRow *mind = &officer->mind;
    float distance = distance_left(officer);
    bool drives = body_is_aboard(officer->bodies, officer->body) && mind->move != MOVE_RETURN;
    bool crawls = body_speed(officer->bodies, officer->body) < CRAWLING_SPEED;
    bool turns_round = driver_is_manoeuvring(&officer->driver) && officer->driver.tries == 0;
    float stalling = !crawls ? -2 : turns_round ? TURNING_SHARE : 1;
    mind->stall_time = drives ? float_max(mind->stall_time + stalling * step, 0) : 0;
    mind->no_gain_time += step;
    mind->backings = has_moved_on ? 0 : mind->backings;
    mind->weigh_wait = float_max(mind->weigh_wait - step, 0);
    bool has_lost_sight = mind->move == MOVE_ON_FOOT && !officer_has_contact(officer); // then it times that
    bool is_on_its_way = distance > NO_GAIN_REACH && (officer->driver.mode != DRIVE_GROUND ||
                                                      body_speed(officer->bodies, officer->body) > UNDER_WAY);
    if (!has_lost_sight && (!drives || has_moved_on || distance < mind->nearest - GAIN || is_on_its_way)) {
        mind->nearest = distance;
        mind->no_gain_time = 0;
    }
}

bool walking_in_has_clear_run(const Officer *officer) {
    const City *city = officer->frame->city;
    FootPlace to = officer_destination(officer);
    int layer = to.layer;
    if (officer->car == NO_ROW || officer->bodies->layer[officer->car] != layer) {
        return false;
    }
    Vec2 car = body_position(officer->bodies, officer->car);
    WallHit hit;
    return layer == 0 ? ground_is_clear(city, car, to.position, CAR_HALF_WIDTH)
                      : !city_first_barrier(city, car, to.position, layer, &hit);
}

// Whether the car is where its profile wants it, or can get there without help.
static bool car_serves(const Officer *officer) {
    if (!(officer->brief.flags & BRIEF_SEES)) {
        return !officer_has_contact(officer) && distance_left(officer) < PLACE_REACH &&
               officer->bodies->layer[officer->body] == 0 && walking_in_has_clear_run(officer);
    }
    if (officer->profile->rams) {
        return walking_in_has_clear_run(officer);
    }
    return officer_target_is_on_foot(officer)
               ? officer->distance < officer->chase->rules.arrest_reach ||
                     (officer->mind.halt_time < STALL_SECONDS && walking_in_has_clear_run(officer))
               : walking_in_has_clear_run(officer);
}

static bool car_gets_no_nearer(const Officer *officer) {
    const ChasersRow *mind = &officer->mind;
    float distance = distance_left(officer);
    bool is_searching = officer->brief.task == TASK_SEARCH;
    if (distance > WALKING_REACH || (is_searching && !officer_target_is_on_foot(officer))) {
        return false;
    }
    bool has_no_way = (officer->driver.flags & DRIVER_NO_WAY) && mind->halt_time > NO_WAY_SECONDS;
    if (officer_target_drives_off(officer)) {
        return has_no_way && !officer_has_contact(officer) && distance < NO_GAIN_REACH;
    }
    bool has_stalled = mind->stall_time > STALL_SECONDS + distance / STALL_METRES;
    bool goes_round =
        mind->no_gain_time > NO_GAIN_SECONDS && !is_searching && officer_is_on_targets_layer(officer);
    if (walking_in_has_entrance(officer) && distance < AT_ENTRANCE) {
        return true;
    }
    return (has_no_way || has_stalled || goes_round) && !car_serves(officer);
}

// The time that it would take to drive on as near as the roads go, and to cover the rest.
static float seconds_by_road(const Officer *officer, Vec2 to) {
    const Driving *driving = &officer->chase->driving;
    const DriversRow *driver = &officer->driver;
    RouteQuestion question = {.mode = ROUTE_URGENT,
                              .from = {driver->way, driver->travelled},
                              .turn_round_seconds = TURN_ROUND_SECONDS,
                              .goal = road_spot(officer->frame->city, driver->goal_road, driver->goal_along)};
    bool drives_on = ground_is_clear(officer->frame->city, question.goal.position, to, ROOM_TO_DRIVE);
    return DRIVING_DELAY * router_find(driving->router, &question).seconds +
           vec_distance(question.goal.position, to) / (drives_on ? OFF_ROAD_SPEED : driving->model.run_speed);
}

// As where the roads go round by a hairpin or a far bridge. It first drives as near as it is going.
static bool walking_is_quicker(Officer *officer) {
    const DriversRow *driver = &officer->driver;
    FootPlace to = officer_destination(officer);
    float distance = vec_distance(officer->position, to.position);
    bool is_hunting = officer->brief.task == TASK_RESPOND ||
                      (officer->brief.task == TASK_SEARCH && officer_target_is_on_foot(officer) &&
                       distance < NO_GAIN_REACH);
    bool has_work_on_foot = officer_has_contact(officer) ? shooting_is_possible(officer) : is_hunting;
    Vec2 course = vec_unit(vec_sub(vec(driver->aim_x, driver->aim_y), officer->position));
    if (officer->mind.weigh_wait > 0 || !has_work_on_foot || officer_target_drives_off(officer) ||
        to.layer != 0 || officer->bodies->layer[officer->body] != 0 || distance > WALKING_REACH ||
        driver->mode != DRIVE_ROAD || !(driver->flags & DRIVER_PLACED) || !(driver->flags & DRIVER_ROUTED) ||
        vec_dot(course, vec_sub(to.position, officer->position)) > CLOSING * distance) {
        return false;
    }
    officer->mind.weigh_wait = WEIGHING_SECONDS;
    float longest =
        (seconds_by_road(officer, to.position) - WORTH_WALKING) * officer->chase->driving.model.run_speed;
    return distance < longest &&
           (driver->short_cut < -SHORT_CUT_REST ||
            !short_cut_is_open(officer->frame->city, officer->position, to.position)) &&
           footpath_length(officer->frame->city, officer->position, to.position) < longest;
}

// A goal of a search that is off the roads is a place where a runner may hide.
static bool must_look_on_foot(const Officer *officer) {
    RoadSpot road;
    return officer->brief.task == TASK_SEARCH && officer_target_is_on_foot(officer) &&
           officer->brief.goal_layer == 0 &&
           vec_distance(officer->position, officer_goal(officer)) < PLACE_REACH &&
           !road_nearest(officer->frame->city, officer_goal(officer), 0, ROOM_TO_DRIVE, &road) &&
           !walking_in_has_clear_run(officer);
}

bool walking_in_is_called_for(Officer *officer) {
    seek_entrance(officer);
    return car_gets_no_nearer(officer) || must_look_on_foot(officer) || walking_is_quicker(officer);
}

static bool car_plugs_the_way(const Officer *officer) {
    const City *city = officer->frame->city;
    Vec2 to = officer_destination(officer).position,
         behind = vec_along(officer->position, body_heading(officer->bodies, officer->car),
                            -CAR_HALF_LENGTH - 2 * PERSON_RADIUS);
    if (officer->bodies->layer[officer->body] != 0 ||
        city_clearance(city, officer->position, 2 * CAR_HALF_LENGTH) >= 2 * CAR_HALF_LENGTH) {
        return false;
    }
    Props props = {0};
    props_add_car(&props, officer->bodies, officer->car, to);
    float length = footpath_find(city, &props, behind, to).length - FAR_ROUND;
    return length > vec_distance(behind, to) && length > footpath_length(city, behind, to);
}

bool walking_in_backs_out_first(Officer *officer) {
    ChasersRow *mind = &officer->mind;
    if (mind->backings < MOST_BACKINGS && car_plugs_the_way(officer)) {
        mind->backings++;
        mind->backing_time = BACKING_SECONDS;
    }
    return mind->backing_time > 0;
}

bool walking_in_must_back_out(Officer *officer) {
    ChasersRow *mind = &officer->mind;
    const Walkers *walkers = &officer->chase->walkers;
    if (officer->car == NO_ROW || !(officer->brief.flags & BRIEF_DRIVER) ||
        (officer->brief.flags & BRIEF_SEES)) {
        mind->backing_time = 0;
    } else if (mind->backings == 0 && mind->weigh_wait == 0 &&
               (walkers->flags[officer->row] & WALKER_NO_WAY) && officer->bodies->layer[officer->body] == 0 &&
               vec_distance(officer->position, body_position(officer->bodies, officer->car)) <
                   2 * CAR_HALF_LENGTH) {
        Vec2 goal = vec(walkers->goal_x[officer->row], walkers->goal_y[officer->row]);
        mind->weigh_wait = WEIGHING_SECONDS;
        mind->backings = footpath_length(officer->frame->city, officer->position, goal) < WALKING_REACH;
        mind->backing_time = mind->backings ? BACKING_SECONDS : 0;
    }
    return mind->backing_time > 0;
}
