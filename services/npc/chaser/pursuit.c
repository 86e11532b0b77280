// Each move is an order to the shared driver, reckoned from where the target will be.
#include "services/npc/chaser/pursuit.h"

#include "common/city/walls.h"
#include "services/npc/chaser/trail.h"

#define LEAST_CLOSING 4.0F // taken for the time to meet, so that a car that gains nothing still aims ahead
#define WALL_GAP 3.0F
#define EASY_BRAKING 5.0F
#define HEADWAY_SECONDS 0.45F
// A box is tight enough to hold a car, and to be within arrest_reach of its driver.
#define BOX_END (2 * CAR_HALF_LENGTH + 0.7F)
#define BOX_SIDE (2 * CAR_HALF_WIDTH + 0.8F)
#define BOX_REACH 45.0F
#define BOX_RELEASE 1.3F       // a box is kept up to this many times box_speed
#define CORNERING_SECONDS 1.5F // a car that is slow for less is only taking a corner
#define STANDING_SECONDS 1.0F
#define CUT_IN_ROOM 6.0F
#define CHECKING_SPEED 2.5F // by which a car in front goes slower than its target
#define IN_PLACE 0.8F
// A rear quarter, from the car's centre.
#define QUARTER_BACK 1.4F
#define QUARTER_SIDE 0.7F
#define SPINNING_SPEED 8.0F // a slower car does not spin, and is hit squarely
#define KNOCKING_SPEED 5.5F // a little more than knocks a person down
#define RUN_UP_SECONDS 4.0F
#define RUN_UP_SHARE 0.55F // of ram_speed
#define PUSHING_SECONDS 1.5F
#define PARKING_SPEED 5.0F
#define DROPPING_SPEED 6.0F // by which it falls back from a moving car
#define QUEUE_REACH 30.0F
#define HEAD_ON_SPEED 9.0F // a car that comes at it faster is not rammed: that would wreck both
#define DEADLY_SPEED 28.0F // and one that is faster still is let by
#define TURNING_SPEED 11.0F
#define IN_LINE 0.7F // the cosine within which two cars go the same way
#define FAR_TURN_SECONDS 6.0F
#define BESIDE 2.4F
#define ONCOMING_SPEED 4.0F
#define CREEPING_SPEED 2.5F
// At full lock a front corner goes a third faster than the car, and must still be too slow for a ram.
#define BRUSHING_SPEED 2.0F

#define PUSHED_SPEED 0.05F

// The car that is being chased.
typedef struct {
    Id id;
    Vec2 forward; // the way that it goes, or else faces
    float speed;
    Vec2 place; // of the officer's car: how far ahead of it, and how far to its left
} Quarry;

static Quarry quarry_of(const Officer *officer, uint32_t car) {
    float speed = vec_length(officer->target_velocity);
    Vec2 forward =
        speed > 2 * HALTED_SPEED ? vec_unit(officer->target_velocity) : body_heading(officer->bodies, car);
    Vec2 offset = vec_sub(officer->position, officer->target);
    return (Quarry){officer->bodies->id[car], forward, speed,
                    vec(vec_dot(forward, offset), vec_cross(forward, offset))};
}

static float own_speed(const Officer *officer) {
    return car_forward_speed(officer->bodies, officer->car);
}

// Where a point that moves with the target will be when the car gets to it, short of any wall.
static Vec2 meeting_point(const Officer *officer, Vec2 point) {
    float closing = float_max(own_speed(officer) - officer_target_pace(officer), LEAST_CLOSING);
    float seconds =
        float_clamp((officer->distance - CAR_HALF_LENGTH) / closing, 0, officer->profile->lead_time);
    Vec2 ahead = trail_lead(officer, seconds), direction = vec_unit(ahead);
    float lead = vec_length(ahead);
    WallHit hit;
    if (lead > 0 && officer->brief.target_layer == 0 &&
        city_first_wall(officer->frame->city, point, vec_along(point, direction, lead + WALL_GAP), &hit)) {
        lead = float_max(hit.share * (lead + WALL_GAP) - WALL_GAP, 0);
    }
    return vec_along(point, direction, lead);
}

static DriveOrder order_to(const Officer *officer, Vec2 goal) {
    DriveOrder order = officer_order(officer);
    order.goal = goal;
    order.goal_layer = officer->brief.target_layer;
    order.direct_reach = officer->profile->cut_reach;
    // While another keeps the car in sight, the next street serves one that is far off better than turning
    // round.
    order.turn_round_seconds =
        officer->brief.task == TASK_BOX && officer->distance > 2 * BOX_REACH ? FAR_TURN_SECONDS : 0;
    return order;
}

// Holds the order down to a speed from which the car can settle `gap` from the target, centre to centre.
static void keep_gap(const Officer *officer, DriveOrder *order, float gap) {
    if (!(officer->brief.flags & BRIEF_SEES)) {
        return;
    }
    float pace = officer_target_pace(officer);
    float spare = officer->distance - gap - HEADWAY_SECONDS * float_max(own_speed(officer), 0);
    float gain = spare > 0 ? float_min(sqrtf(2 * EASY_BRAKING * spare), spare + IN_PLACE) : spare;
    order->top_speed = float_clamp(pace + gain, 0, order->top_speed);
}

// A car that is behind its target stays there: its speed keeps it off, so it need not steer round.
static Id touch_from_behind(const Officer *officer, const Quarry *quarry) {
    return quarry->place.x < -2 * CAR_HALF_LENGTH && (officer->brief.flags & BRIEF_SEES) ? quarry->id : NO_ID;
}

static DriveOrder follow(Officer *officer, const Quarry *quarry) {
    officer_begin(officer, MOVE_FOLLOW);
    DriveOrder order = order_to(officer, meeting_point(officer, officer->target));
    order.arrive_speed = vec_length(officer->target_velocity) + CREEPING_SPEED;
    order.touch = touch_from_behind(officer, quarry);
    if (officer_target_pace(officer) < -ONCOMING_SPEED) {
        // It keeps to its own lane, to let the car by and turn after it.
        order.goal = officer->target;
        order.flags = ORDER_KEEP_TO_ROAD;
    }
    keep_gap(officer, &order, 2 * CAR_HALF_LENGTH + officer->profile->follow_gap);
    return order;
}

static float facing_of(const Officer *officer, const Quarry *quarry) {
    return vec_dot(body_heading(officer->bodies, officer->car), quarry->forward);
}

// Whether a fast car comes at it, or has just gone by and left it to turn round.
static bool is_met(const Officer *officer, const Quarry *quarry) {
    float facing = facing_of(officer, quarry);
    bool is_turning = facing < -IN_LINE || (facing < IN_LINE && own_speed(officer) < DROPPING_SPEED);
    return officer_target_pace(officer) < -HEAD_ON_SPEED ||
           (is_turning && quarry->speed > HEAD_ON_SPEED && officer->distance < BOX_REACH);
}

// Whether it has the room to stop across the road, short of the car.
static bool can_bar_the_way(const Officer *officer, const Quarry *quarry) {
    float room = car_stopping_distance(&officer->chase->driving.model, own_speed(officer)) + 2 * BOX_END;
    return (officer->brief.flags & BRIEF_SEES) && quarry->speed < DEADLY_SPEED &&
           fabsf(quarry->place.y) < 2 * LANE_WIDTH && quarry->place.x > room;
}

// A profile that rams bars the way if it can. Otherwise the unit keeps to its own lane, at the speed from
// which a handbrake turn has it after the car soonest.
static DriveOrder meet_head_on(Officer *officer, const Quarry *quarry) {
    officer_begin(officer, MOVE_FOLLOW);
    DriveOrder order = order_to(officer, officer->target);
    order.flags = ORDER_KEEP_TO_ROAD;
    order.arrive_speed = TURNING_SPEED;
    float facing = facing_of(officer, quarry);
    bool bars = officer->profile->rams && quarry->place.x > 0;
    if (facing > IN_LINE) {
        // It is ahead of the car and faces the same way, so it gets going.
        order.goal = vec_along(officer->position, quarry->forward, BOX_REACH);
        order.arrive_speed = order.top_speed = float_min(quarry->speed, order.top_speed);
    } else if (bars && facing < -IN_LINE && can_bar_the_way(officer, quarry)) {
        order.flags |= ORDER_ACROSS;
        order.touch = quarry->id;
        order.top_speed = float_min(TURNING_SPEED, order.top_speed);
    } else if (bars && facing > -IN_LINE && own_speed(officer) < HALTED_SPEED &&
               officer->distance < BOX_REACH) {
        order.top_speed = 0;
    }
    return order;
}

static Vec2 box_offset(BoxPlace place) {
    static const Vec2 offsets[] = {[PLACE_REAR] = {-BOX_END, 0},
                                   [PLACE_FRONT] = {BOX_END, 0},
                                   [PLACE_LEFT] = {0, BOX_SIDE},
                                   [PLACE_RIGHT] = {0, -BOX_SIDE}};
    return offsets[place];
}

// For a car that has come from ahead, and stops nose to nose or side by side.
static void meet(const Officer *officer, const Quarry *quarry, DriveOrder *order) {
    order->line = vec_scale(quarry->forward, -1);
    order->goal = vec_along(order->goal, quarry->forward, quarry->speed - IN_PLACE);
    order->top_speed =
        vec_dot(vec_sub(order->goal, officer->position), order->line) < IN_PLACE ? 0 : order->top_speed;
}

// For a car that has got past: it cuts in, and slows its target to a halt.
static float blocking_speed(const Quarry *quarry) {
    bool is_cutting_in = fabsf(quarry->place.y) > IN_PLACE && quarry->place.x < BOX_END + CUT_IN_ROOM;
    return is_cutting_in ? quarry->speed + CHECKING_SPEED : float_max(quarry->speed - CHECKING_SPEED, 0);
}

// A car that is level with its place or past it, but not near, has no one to wait for once its target stands.
static bool goes_to_park(const Officer *officer, const Quarry *quarry, BoxPlace place) {
    if (officer->distance >= 2 * BOX_END) {
        return officer->mind.still_time > STANDING_SECONDS &&
               box_offset(place).x - quarry->place.x < IN_PLACE;
    }
    return quarry->speed < HALTED_SPEED && (place != PLACE_FRONT || quarry->place.x > 0);
}

static DriveOrder box_in(Officer *officer, const Quarry *quarry, BoxPlace place) {
    officer_begin(officer, MOVE_BOX);
    Vec2 offset = box_offset(place);
    DriveOrder order = order_to(officer, vec_add(officer->target, vec_rotate(offset, quarry->forward)));
    order.flags = ORDER_NO_SHOVING;
    if (goes_to_park(officer, quarry, place)) {
        float spare = float_max(officer->distance - 2 * BOX_END, 0);
        order.flags |= ORDER_PARK;
        order.line = quarry->forward;
        order.top_speed = sqrtf(PARKING_SPEED * PARKING_SPEED + 2 * EASY_BRAKING * spare);
        return order;
    }
    float short_by = offset.x - quarry->place.x;
    if (vec_dot(body_heading(officer->bodies, officer->car), quarry->forward) < 0 && short_by < IN_PLACE) {
        meet(officer, quarry, &order);
        return order;
    }
    order.line = quarry->forward;
    order.goal = vec_along(order.goal, quarry->forward, 2 * CUT_IN_ROOM + quarry->speed);
    order.arrive_speed = quarry->speed + CREEPING_SPEED;
    order.touch = place == PLACE_REAR ? touch_from_behind(officer, quarry) : NO_ID;
    if (place == PLACE_FRONT && short_by < IN_PLACE) {
        order.top_speed = blocking_speed(quarry);
        return order;
    }
    float gain = float_min(short_by + (place == PLACE_FRONT ? CHECKING_SPEED : 0),
                           sqrtf(2 * EASY_BRAKING * float_max(short_by, 0)));
    bool is_there = quarry->speed < HALTED_SPEED && short_by < IN_PLACE / 2;
    order.top_speed =
        is_there ? 0 : float_clamp(quarry->speed + float_max(gain, -CHECKING_SPEED), 0, order.top_speed);
    return order;
}

// How much faster than the target the car would be on reaching it, flat out from now. One that is
// falling back gains room by that, which counts too.
static float hitting_speed(const Officer *officer, float gap) {
    Vec2 toward = vec_unit(vec_sub(officer->target, officer->position));
    float closing =
        vec_dot(body_velocity(officer->bodies, officer->car), toward) - officer_target_pace(officer);
    float pull =
        car_pull(&officer->chase->driving.model, officer->bodies->flags[officer->car], own_speed(officer));
    return sqrtf((closing > 0 ? 1 : pull / EASY_BRAKING) * closing * closing + 2 * pull * float_max(gap, 0));
}

// Whether a car that is only pushing its target is making room for another go.
static bool drops_back(const Officer *officer, const Quarry *quarry) {
    float gap = officer->distance - 2 * CAR_HALF_LENGTH, speed = hitting_speed(officer, gap);
    if (quarry->speed < DROPPING_SPEED || quarry->place.x > -CAR_HALF_LENGTH) {
        return false;
    }
    if (officer->mind.move == MOVE_DROP_BACK) {
        return officer->mind.timer < RUN_UP_SECONDS && speed < RUN_UP_SHARE * officer->profile->ram_speed;
    }
    return officer->mind.push_time > PUSHING_SECONDS;
}

static DriveOrder drop_back(Officer *officer) {
    officer_begin(officer, MOVE_DROP_BACK);
    DriveOrder order = order_to(officer, officer->target);
    order.top_speed = float_max(officer_target_pace(officer) - DROPPING_SPEED, 0);
    order.arrive_speed = order.top_speed;
    return order;
}

// From how far, centre to centre, a car that stands gets up to `speed`.
static float run_up_for(const Officer *officer, float speed, float reach) {
    return reach +
           speed * speed /
               (2 * car_pull(&officer->chase->driving.model, officer->bodies->flags[officer->car], 0));
}

static DriveOrder charge(Officer *officer, Vec2 point, Id victim) {
    officer_begin(officer, MOVE_RAM);
    DriveOrder order = order_to(officer, meeting_point(officer, point));
    order.arrive_speed = float_max(officer_target_pace(officer), 0) + officer->profile->ram_speed;
    order.touch = victim;
    return order;
}

static DriveOrder ram(Officer *officer, const Quarry *quarry) {
    if (officer->mind.side == 0 || fabsf(quarry->place.y) > QUARTER_SIDE) {
        officer->mind.side = quarry->place.y < 0 ? -1 : 1;
    }
    bool spins = quarry->speed > SPINNING_SPEED && quarry->place.x < 0;
    Vec2 quarter = spins ? vec(-QUARTER_BACK, QUARTER_SIDE * (float)officer->mind.side) : vec(0, 0);
    if (drops_back(officer, quarry)) {
        return drop_back(officer);
    }
    DriveOrder order =
        charge(officer, vec_add(officer->target, vec_rotate(quarter, quarry->forward)), quarry->id);
    order.run_up = quarry->speed < HALTED_SPEED
                       ? run_up_for(officer, RUN_UP_SHARE * officer->profile->ram_speed, 2 * CAR_HALF_LENGTH)
                       : 0;
    return order;
}

// How far from the target the last of the police cars is that are nearer to it than this one; 0 for none.
static float end_of_queue(Officer *officer) {
    const Bodies *bodies = officer->bodies;
    uint32_t rows[NEIGHBOUR_ROOM];
    uint32_t count = driving_look(&officer->chase->driving, officer->target, officer->brief.target_layer,
                                  float_min(officer->distance, QUEUE_REACH), rows);
    float last = 0;
    for (uint32_t i = 0; i < count; i++) {
        float distance = vec_distance(body_position(bodies, rows[i]), officer->target);
        if (rows[i] != officer->car && (bodies->flags[rows[i]] & BODY_SIREN) &&
            distance < officer->distance) {
            last = float_max(last, distance);
        }
    }
    return last;
}

// Two that ram at once hit each other, so one that is behind a colleague waits its turn.
static DriveOrder ram_in_turn(Officer *officer, const Quarry *quarry) {
    bool is_behind =
        quarry->speed > DROPPING_SPEED && quarry->place.x < 0 && officer->distance < 2 * QUEUE_REACH;
    float queue = is_behind ? end_of_queue(officer) : 0;
    if (queue == 0) {
        return ram(officer, quarry);
    }
    DriveOrder order = follow(officer, quarry);
    keep_gap(officer, &order, queue + BOX_END);
    return order;
}

static DriveOrder run_down(Officer *officer) {
    DriveOrder order = charge(officer, officer->target, officer->brief.target);
    order.run_up = officer->mind.still_time > 0
                       ? run_up_for(officer, KNOCKING_SPEED + 1, CAR_HALF_LENGTH + PERSON_RADIUS)
                       : 0;
    return order;
}

static DriveOrder pull_up_beside(Officer *officer) {
    Vec2 left = vec_left(vec_unit(vec_sub(officer->target, officer->position)));
    if (officer->mind.move != MOVE_FOLLOW || officer->distance > BOX_REACH / 2) {
        const City *city = officer->frame->city;
        float on_left = city_clearance(city, vec_along(officer->target, left, BESIDE), BESIDE);
        float on_right = city_clearance(city, vec_along(officer->target, left, -BESIDE), BESIDE);
        float lean = on_left - on_right + vec_dot(left, body_heading(officer->bodies, officer->car)) / 4;
        officer->mind.side = lean < 0 ? -1 : 1;
    }
    officer_begin(officer, MOVE_FOLLOW);
    Vec2 beside = vec_along(officer->target, left, BESIDE * (float)officer->mind.side);
    DriveOrder order = order_to(officer, meeting_point(officer, beside));
    order.arrive_speed = vec_length(officer->target_velocity) + CREEPING_SPEED;
    order.flags = ORDER_NO_SHOVING;
    keep_gap(officer, &order, float_clamp(officer->chase->rules.arrest_reach - 2, BESIDE, 2 * BESIDE));
    return order;
}

static bool should_box(const Officer *officer, const Quarry *quarry) {
    const ChaserProfile *profile = officer->profile;
    float slack = officer->mind.move == MOVE_BOX ? BOX_RELEASE : 1;
    bool is_slow = officer->mind.move == MOVE_BOX
                       ? quarry->speed < slack * profile->box_speed
                       : officer->mind.slow_time > (profile->rams ? 0 : CORNERING_SECONDS);
    return (officer->brief.task == TASK_BOX || !profile->rams) && is_slow &&
           officer->distance < slack * BOX_REACH && officer_is_on_targets_layer(officer);
}

// U3: whatever its target does, a car that does not ram is never so much faster that a touch would be one.
static DriveOrder spare(const Officer *officer, DriveOrder order) {
    Vec2 heading = body_heading(officer->bodies, officer->car);
    float pace = vec_dot(officer->target_velocity, heading),
          closing = float_max(own_speed(officer) - pace, 0);
    float gap = officer->distance - 2 * CAR_HALF_LENGTH - HEADWAY_SECONDS * closing;
    if (vec_dot(vec_sub(officer->target, officer->position), heading) > -CAR_HALF_LENGTH &&
        officer_is_on_targets_layer(officer)) {
        order.top_speed =
            float_min(order.top_speed, float_max(pace, 0) + sqrtf(BRUSHING_SPEED * BRUSHING_SPEED +
                                                                  2 * EASY_BRAKING * float_max(gap, 0)));
    }
    // A manoeuvre may take it at the target from any side.
    if (officer->distance < 2 * BOX_END &&
        (driver_is_manoeuvring(&officer->driver) || (order.flags & ORDER_PARK))) {
        order.top_speed = float_min(order.top_speed, CREEPING_SPEED);
    }
    return order;
}

// Someone must keep a car in sight on a long lap, and a car that stands is boxed in or rammed as ever.
static bool should_block(const Officer *officer) {
    return trail_is_a_loop(officer) && officer->mind.still_time < STANDING_SECONDS &&
           (!trail_is_wide(officer) || officer->brief.task != TASK_PURSUE);
}

// It stands where a car that goes round and round will come by again.
static DriveOrder block(Officer *officer) {
    officer_begin(officer, MOVE_BOX);
    DriveOrder order = order_to(officer, trail_mark(officer));
    order.flags = ORDER_NO_SHOVING;
    return order;
}

// Whether its target is trying to push it out of the way, and so is held as long as the brakes stay on.
static bool is_pushed(const Officer *officer, const Quarry *quarry) {
    return officer->distance < BOX_END && quarry->speed < PARKING_SPEED &&
           own_speed(officer) < HALTED_SPEED && officer_target_pace(officer) < -PUSHED_SPEED &&
           officer_is_on_targets_layer(officer);
}

static DriveOrder hold(Officer *officer) {
    officer_begin(officer, MOVE_BOX);
    DriveOrder order = officer_order(officer);
    order.top_speed = 0;
    return order;
}

DriveOrder pursuit_order(Officer *officer) {
    uint32_t car = officer_target_car(officer);
    if (car == NO_ROW) {
        return officer->profile->runs_down ? run_down(officer) : pull_up_beside(officer);
    }
    Quarry quarry = quarry_of(officer, car);
    if (is_pushed(officer, &quarry)) {
        return hold(officer);
    }
    if (should_block(officer)) {
        return officer->profile->rams ? block(officer) : spare(officer, block(officer));
    }
    if (is_met(officer, &quarry)) {
        return meet_head_on(officer, &quarry);
    }
    if (!should_box(officer, &quarry)) {
        return officer->profile->rams ? ram_in_turn(officer, &quarry)
                                      : spare(officer, follow(officer, &quarry));
    }
    DriveOrder order =
        box_in(officer, &quarry, officer->brief.task == TASK_BOX ? officer->brief.place : PLACE_FRONT);
    return officer->profile->rams ? order : spare(officer, order);
}
