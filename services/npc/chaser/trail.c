// A loop is found as in Brent's method: a mark is left on the trail, and moved up at doubling intervals.
#include "services/npc/chaser/trail.h"

#define FIRST_WAIT 5.0F
#define LONGEST_WAIT 40.0F
#define AT_MARK 2.5F
#define CLEAR_OF_MARK 5.0F
#define LAP_SLACK 1.6F   // a loop is over when a lap takes this many times as long as the last
#define REACH_SLACK 8.0F // or goes this much further
#define STEERING_SPEED 3.0F
#define TURN_SMOOTHING 0.3F // the weight of the newest measure
#define MOST_TURN 2.0F      // radians that it reckons ahead
enum { ARC_PIECES = 4 };

static void watch_turning(Officer *officer, float elapsed) {
    ChasersRow *mind = &officer->mind;
    Vec2 course = vec_length(officer->target_velocity) > STEERING_SPEED ? vec_unit(officer->target_velocity)
                                                                        : vec(0, 0);
    float rate = vec_cross(vec(mind->course_x, mind->course_y), course) / elapsed;
    mind->turn_rate += TURN_SMOOTHING * (rate - mind->turn_rate);
    mind->course_x = course.x;
    mind->course_y = course.y;
}

static void move_mark(Officer *officer) {
    ChasersRow *mind = &officer->mind;
    mind->mark_x = officer->target.x;
    mind->mark_y = officer->target.y;
    mind->mark_wait = mind->mark_wait > 0 && mind->mark_wait < LONGEST_WAIT && mind->lap_time == 0
                          ? 2 * mind->mark_wait
                          : FIRST_WAIT;
    mind->mark_time = mind->lap_time = mind->lap_reach = 0;
    mind->laps = 0;
    mind->has_left_mark = false;
}

static void watch_mark(Officer *officer) {
    ChasersRow *mind = &officer->mind;
    float distance = vec_distance(officer->target, trail_mark(officer));
    if (mind->has_left_mark && distance < AT_MARK) {
        mind->lap_time = mind->mark_time;
        mind->laps += mind->laps < UINT8_MAX;
        mind->mark_wait = float_max(LAP_SLACK * mind->lap_time, FIRST_WAIT);
        mind->mark_time = 0;
        mind->has_left_mark = false;
    } else if (mind->mark_time >= mind->mark_wait ||
               (mind->laps > 0 && distance > mind->lap_reach + REACH_SLACK)) {
        move_mark(officer);
    } else if (distance > CLEAR_OF_MARK) {
        mind->has_left_mark = true;
        mind->lap_reach = mind->laps > 0 ? mind->lap_reach : float_max(mind->lap_reach, distance);
    }
}

void trail_watch(Officer *officer) {
    ChasersRow *mind = &officer->mind;
    float elapsed = driver_think_seconds(officer->frame);
    mind->mark_time += elapsed;
    if (officer_has_contact(officer) && !officer_target_is_on_foot(officer)) {
        watch_turning(officer, elapsed);
        watch_mark(officer);
    } else {
        mind->turn_rate = mind->course_x = mind->course_y = 0;
    }
}

Vec2 trail_lead(const Officer *officer, float seconds) {
    float half = float_clamp(officer->mind.turn_rate * seconds, -MOST_TURN, MOST_TURN) / (2 * ARC_PIECES);
    Vec2 turn = vec(sqrtf(1 - half * half), half), lead = vec(0, 0);
    Vec2 piece = vec_scale(officer->target_velocity, seconds / ARC_PIECES);
    for (int i = 0; i < ARC_PIECES; i++) {
        piece = vec_rotate(piece, turn);
        lead = vec_add(lead, piece);
        piece = vec_rotate(piece, turn);
    }
    return lead;
}

Vec2 trail_pivot(const Officer *officer, float reach) {
    // It is watched only from the wheel.
    float rate = body_is_aboard(officer->bodies, officer->body) ? officer->mind.turn_rate : 0;
    return vec_length(officer->target_velocity) < reach * fabsf(rate)
               ? vec_along(officer->target, vec_left(officer->target_velocity), 1 / rate)
               : officer->target;
}
