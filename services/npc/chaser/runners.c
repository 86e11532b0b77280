// A runner is as fast as an officer, and is caught up with only by cutting corners or going round the other
// way.
#include "services/npc/chaser/runners.h"

#include "common/city/walls.h"
#include "common/driving/ways.h"

#define RUNNING_SPEED 4.0F
#define BY_A_WALL 6.0F
#define NEARBY 90.0F
// The metres run at one place that make a dodge and a lap. One who has only run straight has done neither.
#define DODGING_METRES 15.0F
#define LAPPING_METRES 50.0F
#define TURNED_METRES 5.0F
// One who is out of sight is taken to be coming round for so long, and one who dodges to be coming back.
#define LAP_SECONDS 15.0F
#define DODGE_SECONDS 4.0F
#define LEAD_SECONDS 0.4F
#define SAME_SPOT 4.0F
#define OPPOSED (-0.5F)
#define AT_HEELS 14.0F
#define WALL_ROOM 0.8F
#define WALL_STRIDE 2.0F
enum { MOST_WALLS = 16, MOST_ROADS = 8 };

static bool is_running(const Officer *officer) {
    return officer_target_is_on_foot(officer) && vec_length(officer->target_velocity) > RUNNING_SPEED;
}

static bool has_run_about(const Officer *officer, float metres) {
    return officer_target_is_on_foot(officer) && officer->distance < NEARBY &&
           officer->mind.circled > float_max(metres, officer_target_from_place(officer) + TURNED_METRES);
}

// A ramp hides as a wall does.
static bool is_by_cover(const Officer *officer) {
    return officer->brief.target_layer != 0 ||
           city_clearance(officer->frame->city, officer->target, BY_A_WALL) < BY_A_WALL;
}

void runners_watch(Officer *officer, float step) {
    ChasersRow *mind = &officer->mind;
    mind->shuttle_time = float_max(mind->shuttle_time - step, 0);
    if (!officer_has_contact(officer) || !is_running(officer)) {
        return;
    }
    Vec2 last = vec(mind->run_x, mind->run_y), way = vec_unit(officer->target_velocity);
    if (vec_dot(way, vec(mind->run_way_x, mind->run_way_y)) < OPPOSED &&
        vec_distance(last, officer->target) < SAME_SPOT &&
        city_line_is_clear(officer->frame->city, last, officer->target)) {
        mind->shuttle_time = LAP_SECONDS;
    }
    mind->run_x = officer->target.x;
    mind->run_y = officer->target.y;
    mind->run_way_x = way.x;
    mind->run_way_y = way.y;
}

bool runners_dodges(const Officer *officer) {
    return has_run_about(officer, DODGING_METRES) && officer->mind.still_time < 1 && is_by_cover(officer);
}

bool runners_laps(const Officer *officer) {
    return has_run_about(officer, LAPPING_METRES) && is_running(officer) &&
           officer->mind.no_gain_time < LAP_SECONDS && is_by_cover(officer);
}

// The nearest point of a wall within BY_A_WALL, of `building` unless that is NO_ROW, which it then sets.
static bool find_wall(const City *city, Vec2 point, uint32_t *building, Vec2 *nearest) {
    Wall walls[MOST_WALLS];
    uint32_t count = city_walls_near(city, point, BY_A_WALL, walls, MOST_WALLS), wanted = *building;
    float least = INFINITY;
    for (const Wall *wall = walls; wall < walls + count; wall++) {
        Vec2 foot = vec_mix(wall->from, wall->to, segment_nearest_share(wall->from, wall->to, point));
        if ((wanted == NO_ROW || wall->building == wanted) && vec_distance(foot, point) < least) {
            least = vec_distance(foot, point);
            *nearest = foot;
            *building = wall->building;
        }
    }
    return least < INFINITY;
}

// An officer who has fallen back goes round the other way. One at the runner's heels keeps to the wall, and
// so sees them again at the corner. False if there is no way round the building there.
static bool find_way_round(const Officer *officer, Vec2 *place) {
    const City *city = officer->frame->city;
    uint32_t building = NO_ROW;
    Vec2 by_target = {0}, by_officer = {0};
    *place = officer->target;
    if (!find_wall(city, officer->target, &building, &by_target) ||
        !find_wall(city, officer->position, &building, &by_officer)) {
        return true;
    }
    float lead = officer->distance + officer->mind.no_gain_time * vec_length(officer->target_velocity);
    bool target_goes_left = vec_cross(vec_sub(officer->target, by_target), officer->target_velocity) > 0;
    Vec2 outward = vec_unit(vec_sub(officer->position, by_officer));
    float stride = target_goes_left == (lead < AT_HEELS) ? WALL_STRIDE : -WALL_STRIDE;
    *place = vec_along(vec_along(by_officer, outward, WALL_ROOM), vec_left(outward), stride);
    bool is_stuck = officer->chase->walkers.flags[officer->row] & WALKER_NO_WAY;
    return !is_stuck || city_building_at(city, *place) == NO_ROW;
}

FootPlace runners_meeting_place(const Officer *officer) {
    const City *city = officer->frame->city;
    float seconds = officer_has_contact(officer) ? officer->distance / officer->chase->driving.model.run_speed
                                                 : LEAD_SECONDS;
    Vec2 ahead = vec_along(officer->target, officer->target_velocity, float_min(seconds, LEAD_SECONDS));
    bool is_open = city_line_is_clear(city, officer->target, ahead) &&
                   city_clearance(city, ahead, PERSON_RADIUS) >= PERSON_RADIUS;
    return (FootPlace){is_open ? ahead : officer->target, officer->brief.target_layer};
}

// Whether the target was last seen at a ramp. Gives a place on its other layer.
static bool find_other_layer(const Officer *officer, FootPlace *place) {
    const City *city = officer->frame->city;
    uint32_t roads[MOST_ROADS];
    uint32_t count = roads_near(city, officer->target, BY_A_WALL, roads, MOST_ROADS);
    for (uint32_t i = 0; i < 2 * count; i++) {
        Way way = 2 * roads[i / 2] + i % 2;
        int layer = city->roads.layer[way_road(way)];
        if (layer != officer->brief.target_layer &&
            vec_distance(junction_position(city, way_start(city, way)), officer->target) < BY_A_WALL) {
            *place = (FootPlace){way_spot(city, way, SAME_SPOT).position, layer};
            return true;
        }
    }
    return false;
}

bool runners_vanished_at_a_ramp(const Officer *officer) {
    FootPlace beyond;
    return officer_target_is_on_foot(officer) && !officer_has_contact(officer) &&
           find_other_layer(officer, &beyond);
}

FootPlace runners_place_to_look(Officer *officer) {
    ChasersRow *mind = &officer->mind;
    FootPlace beyond;
    // One who vanishes within a few steps has taken the ramp.
    if (mind->no_gain_time < LAP_SECONDS && officer_target_is_on_foot(officer) &&
        officer->distance < SAME_SPOT && officer_is_on_targets_layer(officer) &&
        find_other_layer(officer, &beyond)) {
        return beyond;
    }
    if (mind->shuttle_time == 0 && officer->brief.target_layer == 0 && officer_is_on_targets_layer(officer) &&
        runners_laps(officer)) {
        Vec2 place;
        if (find_way_round(officer, &place)) {
            return (FootPlace){place, 0};
        }
        mind->shuttle_time = LAP_SECONDS;
    }
    float patience = mind->shuttle_time > 0 ? LAP_SECONDS : DODGE_SECONDS;
    return mind->no_gain_time < patience && has_run_about(officer, DODGING_METRES)
               ? runners_meeting_place(officer)
               : officer_destination(officer);
}
