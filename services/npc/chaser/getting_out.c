// An officer gets out to shoot, to haul a player from a car, or to go where no car can.
#include "services/npc/chaser/getting_out.h"

#include "common/city/barriers.h"
#include "common/driving/ways.h"
#include "services/npc/chaser/runners.h"
#include "services/npc/chaser/shooting.h"

#define STOPPED_SECONDS 1.2F // before the target's car counts as stopped
#define NO_WAY_SECONDS 0.3F
#define WALKING_REACH 400.0F
#define SHOOTING_REACH 75.0F
#define HAULING_REACH 15.0F
#define DRIVING_OFF_SPEED 5.0F
#define LEAD_SECONDS 1.0F
// A car that has gone this far without leaving one place is going nowhere.
#define PLACE_REACH 45.0F
#define CIRCLING_METRES 70.0F
// A runner's place may be a long building.
#define RUNNERS_PLACE_REACH 80.0F
// A driver gives up after crawling for so long, and a second more for each STALL_METRES left to walk.
#define CRAWLING_SPEED 4.0F
#define STALL_SECONDS 2.5F
#define STALL_METRES 40.0F
#define TURNING_SHARE 0.3F // of the time that a first try at turning round takes, which counts
// And so does one who is near, but has got no nearer for so long.
#define GAIN 5.0F
#define NO_GAIN_SECONDS 8.0F
#define NO_GAIN_REACH 80.0F
// An entrance is sought afresh for a destination that has moved this far, and counts if it is this far from
// the nearest road.
#define ENTRANCE_SHIFT 15.0F
#define AT_ENTRANCE 10.0F
#define CAR_ROOM (CAR_HALF_WIDTH + 0.3F)
// A walk is weighed against the drive this often, and must save this much.
#define WEIGHING_SECONDS 2.0F
#define WORTH_WALKING 8.0F
#define DRIVING_DELAY 1.4F // of a drive through real streets, over the router's time
#define TURN_ROUND_SECONDS 6.0F
#define CLOSING 0.5F // the cosine within which a car heads for its destination
#define PASSING_REACH 20.0F
#define FETCHING_REACH 25.0F
#define OUTRUN 60.0F // the lead that a player must gain before the car is worth fetching

static bool target_circles(const Officer *officer) {
    return officer->mind.circled > CIRCLING_METRES;
}

static bool target_drives_off(const Officer *officer) {
    return !officer_target_is_on_foot(officer) && vec_length(officer->target_velocity) > DRIVING_OFF_SPEED &&
           !target_circles(officer);
}

bool getting_out_has_entrance(const Officer *officer) {
    return officer->mind.has_entrance && officer->brief.task != TASK_LEAVE &&
           !(officer->brief.flags & BRIEF_SEES) &&
           vec_distance(officer_destination(officer).position,
                        vec(officer->mind.sought_x, officer->mind.sought_y)) <= ENTRANCE_SHIFT;
}

static float distance_left(const Officer *officer) {
    return vec_distance(officer->position, getting_out_has_entrance(officer)
                                               ? vec(officer->mind.entrance_x, officer->mind.entrance_y)
                                               : officer_destination(officer).position);
}

// The road that is nearest to a yard may be on the wrong side of its walls.
static void seek_entrance(Officer *officer) {
    const City *city = officer->frame->city;
    ChasersRow *mind = &officer->mind;
    FootPlace to = officer_destination(officer);
    if (target_drives_off(officer) || (officer->brief.flags & BRIEF_SEES) ||
        vec_distance(to.position, vec(mind->sought_x, mind->sought_y)) <= ENTRANCE_SHIFT) {
        return;
    }
    mind->sought_x = to.position.x;
    mind->sought_y = to.position.y;
    mind->has_entrance = false;
    RoadSpot road;
    if (to.layer != 0 || !road_nearest(city, to.position, 0, WALKING_REACH, &road) ||
        city_line_is_clear(city, road.position, to.position) ||
        ground_path(&(Ground){.city = city}, road.position, to.position, CAR_ROOM).arrives) {
        return;
    }
    Vec2 entrance = footpath_first_road(city, to.position, road.position);
    mind->entrance_x = entrance.x;
    mind->entrance_y = entrance.y;
    mind->has_entrance = vec_distance(entrance, road.position) > ENTRANCE_SHIFT;
}

void getting_out_watch(Officer *officer, float step) {
    ChasersRow *mind = &officer->mind;
    float distance = distance_left(officer);
    bool has_moved_on = officer_target_from_place(officer) >
                        (officer_target_is_on_foot(officer) ? RUNNERS_PLACE_REACH : PLACE_REACH);
    if (has_moved_on) {
        mind->place_x = officer->target.x;
        mind->place_y = officer->target.y;
        mind->circled = mind->unseen_run = 0;
    } else if (officer_has_contact(officer)) {
        float speed = vec_length(officer->target_velocity);
        // A runner is taken to have kept running between two sightings, but not before the first.
        bool has_run = mind->run_way_x != 0 || mind->run_way_y != 0;
        float unseen = mind->move == MOVE_ON_FOOT && has_run ? mind->no_gain_time : 0;
        mind->circled += speed * (step + unseen) + (speed > CRAWLING_SPEED ? mind->unseen_run : 0);
        mind->unseen_run = 0;
    } else if (mind->move != MOVE_ON_FOOT && officer_target_is_on_foot(officer)) {
        mind->unseen_run += vec_length(officer->target_velocity) * step;
    }
    bool drives = body_is_aboard(officer->bodies, officer->body) && mind->move != MOVE_RETURN;
    bool crawls = body_speed(officer->bodies, officer->body) < CRAWLING_SPEED;
    bool turns_round = driver_is_manoeuvring(&officer->driver) && officer->driver.tries == 0;
    float stalling = !crawls ? -2 : turns_round ? TURNING_SHARE : 1;
    mind->stall_time = drives ? float_max(mind->stall_time + stalling * step, 0) : 0;
    mind->no_gain_time += step;
    mind->weigh_wait = float_max(mind->weigh_wait - step, 0);
    bool has_lost_sight = mind->move == MOVE_ON_FOOT && !officer_has_contact(officer); // then it times that
    if (!has_lost_sight &&
        (!drives || has_moved_on || distance < mind->nearest - GAIN || distance > NO_GAIN_REACH)) {
        mind->nearest = distance;
        mind->no_gain_time = 0;
    }
}

// Whether its car could drive straight to its destination.
static bool has_clear_run(const Officer *officer) {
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
               officer->bodies->layer[officer->body] == 0 && has_clear_run(officer);
    }
    if (officer->profile->rams) {
        return has_clear_run(officer);
    }
    return officer_target_is_on_foot(officer)
               ? officer->distance < officer->chase->rules.arrest_reach ||
                     (officer->mind.halt_time < STALL_SECONDS && has_clear_run(officer))
               : has_clear_run(officer);
}

static bool car_gets_no_nearer(const Officer *officer) {
    const ChasersRow *mind = &officer->mind;
    float distance = distance_left(officer);
    bool is_searching = officer->brief.task == TASK_SEARCH;
    if (distance > WALKING_REACH || (is_searching && !officer_target_is_on_foot(officer))) {
        return false;
    }
    bool has_no_way = (officer->driver.flags & DRIVER_NO_WAY) && mind->halt_time > NO_WAY_SECONDS;
    if (target_drives_off(officer)) {
        return has_no_way && !officer_has_contact(officer) && distance < NO_GAIN_REACH;
    }
    bool has_stalled = mind->stall_time > STALL_SECONDS + distance / STALL_METRES;
    bool goes_round =
        mind->no_gain_time > NO_GAIN_SECONDS && !is_searching && officer_is_on_targets_layer(officer);
    if (getting_out_has_entrance(officer) && distance < AT_ENTRANCE) {
        return true;
    }
    return (has_no_way || has_stalled || goes_round) && !car_serves(officer);
}

// The time that it would take to drive on as near as the roads go, and to walk the rest.
static float seconds_by_road(const Officer *officer, Vec2 to) {
    const Driving *driving = &officer->chase->driving;
    const DriversRow *driver = &officer->driver;
    RouteQuestion question = {.mode = ROUTE_URGENT,
                              .from = {driver->way, driver->travelled},
                              .turn_round_seconds = TURN_ROUND_SECONDS,
                              .goal = road_spot(officer->frame->city, driver->goal_road, driver->goal_along)};
    return DRIVING_DELAY * router_find(driving->router, &question).seconds +
           vec_distance(question.goal.position, to) / driving->model.run_speed;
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
    if (officer->mind.weigh_wait > 0 || !has_work_on_foot || target_drives_off(officer) || to.layer != 0 ||
        officer->bodies->layer[officer->body] != 0 || distance > WALKING_REACH ||
        driver->mode != DRIVE_ROAD || !(driver->flags & DRIVER_PLACED) || !(driver->flags & DRIVER_ROUTED) ||
        vec_dot(course, vec_sub(to.position, officer->position)) > CLOSING * distance) {
        return false;
    }
    officer->mind.weigh_wait = WEIGHING_SECONDS;
    float longest =
        (seconds_by_road(officer, to.position) - WORTH_WALKING) * officer->chase->driving.model.run_speed;
    return distance < longest && !has_clear_run(officer) &&
           footpath_length(officer->frame->city, officer->position, to.position) < longest;
}

// A car loses such a runner at each corner. One that rams has its try for as long as they are seen.
static bool must_follow_on_foot(const Officer *officer) {
    bool is_near = officer_has_contact(officer) ? !officer->profile->rams && officer->distance < HAULING_REACH
                                                : officer->distance < PLACE_REACH;
    return is_near && ((officer_is_on_targets_layer(officer) && runners_laps(officer)) ||
                       runners_vanished_at_a_ramp(officer));
}

static bool will_stop_near_enough(const Officer *officer) {
    float speed = body_speed(officer->bodies, officer->body),
          seconds = speed / officer->chase->driving.model.braking;
    float gap =
        officer->distance + officer_target_pace(officer) * (seconds + LEAD_SECONDS) - speed * seconds / 2;
    return gap < officer->profile->get_out_reach && (officer->brief.flags & BRIEF_SEES);
}

static bool means_to_shoot(const Officer *officer) {
    bool is_a_mark = officer_target_is_on_foot(officer) || officer->mind.still_time > STOPPED_SECONDS ||
                     target_circles(officer);
    return is_a_mark && officer->distance < SHOOTING_REACH && shooting_is_possible(officer) &&
           (officer->mind.move == MOVE_PULL_UP || will_stop_near_enough(officer) ||
            officer->mind.halt_time > STALL_SECONDS);
}

// A profile that rams has a quicker way with a car that it can get at.
static bool means_to_haul(const Officer *officer) {
    const ChaserRules *rules = &officer->chase->rules;
    float patience = officer->distance < HAULING_REACH ? NO_WAY_SECONDS : STALL_SECONDS;
    return rules->haul_time > 0 && !officer->profile->rams && !officer_target_is_on_foot(officer) &&
           officer->mind.still_time > float_max(rules->haul_time, STOPPED_SECONDS) &&
           officer->distance < SHOOTING_REACH &&
           (officer->mind.halt_time > patience || officer->mind.stall_time > 2 * STALL_SECONDS);
}

bool getting_out_is_called_for(Officer *officer) {
    ChasersRow *mind = &officer->mind;
    if (officer->brief.task == TASK_LEAVE) {
        return false;
    }
    seek_entrance(officer);
    bool is_pulling_up = mind->move == MOVE_PULL_UP && mind->walks_in && !target_drives_off(officer);
    mind->walks_in = is_pulling_up || car_gets_no_nearer(officer) || must_follow_on_foot(officer) ||
                     walking_is_quicker(officer);
    mind->out_distance = officer->distance;
    return mind->walks_in || (officer_has_contact(officer) && officer_is_on_targets_layer(officer) &&
                              (means_to_shoot(officer) || means_to_haul(officer)));
}

static bool is_outrun(const Officer *officer) {
    return officer->distance > officer->mind.out_distance + OUTRUN && officer->car != NO_ROW &&
           vec_distance(officer->position, body_position(officer->bodies, officer->car)) < officer->distance;
}

bool getting_out_still_holds(const Officer *officer) {
    const ChasersRow *mind = &officer->mind;
    if (officer->brief.task == TASK_LEAVE || is_outrun(officer)) {
        return false;
    }
    if (target_drives_off(officer)) {
        return mind->walks_in && mind->move != MOVE_RETURN && officer->brief.task == TASK_RESPOND;
    }
    // One who has turned back goes on to the car, unless the target is as near and has stopped again.
    if (mind->move == MOVE_RETURN &&
        (!officer_has_contact(officer) || officer->distance > SHOOTING_REACH / 2 ||
         (!officer_target_is_on_foot(officer) && mind->still_time < STOPPED_SECONDS &&
          !target_circles(officer)))) {
        return false;
    }
    if (!officer->profile->rams || shooting_is_possible(officer)) {
        return true;
    }
    // Only a car can end this chase, once the target stands in the open. One that is far off is not fetched:
    // the target would be lost meanwhile.
    return mind->walks_in &&
           !(mind->still_time > STALL_SECONDS && has_clear_run(officer) &&
             vec_distance(officer->position, body_position(officer->bodies, officer->car)) < FETCHING_REACH);
}

bool getting_out_is_safe(Officer *officer) {
    const Bodies *bodies = officer->bodies;
    uint32_t rows[NEIGHBOUR_ROOM];
    uint32_t count = driving_look(&officer->chase->driving, officer->position, bodies->layer[officer->body],
                                  PASSING_REACH, rows);
    for (uint32_t i = 0; i < count; i++) {
        Vec2 toward = vec_unit(vec_sub(officer->position, body_position(bodies, rows[i])));
        if (body_is_car(bodies, rows[i]) && rows[i] != officer->car &&
            vec_dot(body_velocity(bodies, rows[i]), toward) > CRAWLING_SPEED) {
            return officer->mind.halt_time > STALL_SECONDS;
        }
    }
    return true;
}

bool getting_out_follows_driver(Officer *officer) {
    const Briefs *briefs = &officer->frame->briefs;
    const Chasers *chasers = &officer->chase->chasers;
    for (uint32_t mate = officer->brief_row - (officer->brief_row > 0);
         mate <= officer->brief_row + 1 && mate < briefs->count; mate++) {
        uint32_t row = table_find(&chasers->table, briefs->id[mate]);
        if (mate != officer->brief_row && briefs->car[mate] == officer->brief.car && row != NO_ROW &&
            chasers->move[row] == MOVE_ON_FOOT) {
            officer->mind = chasers_get(chasers, row);
            officer->mind.id = officer->brief.id;
            officer_begin(officer, MOVE_PULL_UP);
            return getting_out_still_holds(officer);
        }
    }
    return false;
}
