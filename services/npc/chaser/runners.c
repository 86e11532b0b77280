// A runner is as fast as an officer, and is caught up with only by cutting corners, or by waiting for them to
// come back.
#include "services/npc/chaser/runners.h"

#include "common/city/outline.h"
#include "common/city/walls.h"
#include "common/driving/ways.h"
#include "services/npc/chaser/laps.h"

#define RUNNING_SPEED 4.0F
#define BY_A_WALL 6.0F
#define NEAR_A_WALL 20.0F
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

static bool is_running(const Officer *officer) {
    return officer_target_is_on_foot(officer) && vec_length(officer->target_velocity) > RUNNING_SPEED;
}

static bool has_run_about(const Officer *officer, float metres) {
    return officer_target_is_on_foot(officer) && officer->distance < NEARBY &&
           officer->mind.circled > float_max(metres, officer_target_from_place(officer) + TURNED_METRES);
}

// A ramp hides as a wall does.
static bool is_by_cover(const Officer *officer, float reach) {
    return officer->brief.target_layer != 0 ||
           city_clearance(officer->frame->city, officer->target, reach) < reach;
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
    bool is_at_arms_length =
        is_running(officer) && officer->distance < SAME_SPOT && is_by_cover(officer, NEAR_A_WALL);
    return is_at_arms_length || (has_run_about(officer, DODGING_METRES) && officer->mind.still_time < 1 &&
                                 (officer->mind.round_side != 0 || is_by_cover(officer, BY_A_WALL)));
}

bool runners_goes_nowhere(const Officer *officer) {
    return has_run_about(officer, LAPPING_METRES) && is_running(officer);
}

bool runners_laps(const Officer *officer) {
    return runners_goes_nowhere(officer) && officer->mind.no_gain_time < LAP_SECONDS &&
           is_by_cover(officer, BY_A_WALL);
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
    Way way;
    if (!way_off_layer(city, officer->target, officer->brief.target_layer, officer->target_velocity,
                       BY_A_WALL, &way)) {
        return false;
    }
    *place = (FootPlace){way_spot(city, way, SAME_SPOT).position, city->roads.layer[way_road(way)]};
    return true;
}

bool runners_vanished_at_a_ramp(const Officer *officer) {
    FootPlace beyond;
    return officer_target_is_on_foot(officer) && !officer_has_contact(officer) &&
           find_other_layer(officer, &beyond);
}

FootPlace runners_place_to_look(Officer *officer) {
    ChasersRow *mind = &officer->mind;
    FootPlace beyond;
    // One who vanishes within a few steps has taken the ramp. The way after them may cross a third layer.
    if (mind->no_gain_time < LAP_SECONDS && officer_target_is_on_foot(officer) &&
        officer->distance < SAME_SPOT + BY_A_WALL && find_other_layer(officer, &beyond) &&
        officer->bodies->layer[officer->body] != beyond.layer &&
        point_to_segment_squared(officer->position, officer->target, beyond.position) <
            SAME_SPOT * SAME_SPOT) {
        return beyond;
    }
    Vec2 corner;
    if (laps_is_expected(officer) && laps_find_corner(officer, &corner)) {
        return (FootPlace){corner, 0};
    }
    float patience = mind->shuttle_time > 0 ? LAP_SECONDS : DODGE_SECONDS;
    return mind->no_gain_time < patience && has_run_about(officer, DODGING_METRES)
               ? runners_meeting_place(officer)
               : officer_destination(officer);
}
