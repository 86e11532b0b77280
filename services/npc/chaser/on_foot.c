// An officer gets out to shoot, or to reach a player whom no car can, and returns when neither holds.
#include "services/npc/chaser/on_foot.h"

#include "common/city/barriers.h"
#include "common/city/walls.h"
#include "services/npc/chaser/errands.h"

#define STOPPED_SECONDS 0.6F // before a car counts as stopped
#define BALKED_SECONDS 2.5F  // of standing, after which a driver gives up on getting nearer
#define BALKED_REACH 60.0F   // from how far it will then walk
#define GIVE_UP_REACH 75.0F
#define AT_BARRIER 12.0F
#define BARRED_REACH 400.0F // takes the place of both, from a car that a barrier has stopped
#define DRIVING_OFF_SPEED 5.0F
#define LEAST_SECONDS_OUT 1.0F
#define AT_HAND 1.5F
#define STANDING_SHARE 0.45F // of shoot_reach, within which it stands to aim
#define FIRING_CLEARANCE 0.4F
#define CREW_SECONDS 8.0F
#define CREW_REACH 40.0F

static bool can_shoot(const Officer *officer) {
    const Pockets *pockets = &officer->frame->pockets;
    if (!officer->profile->shoots || officer->brief.task == TASK_LEAVE) {
        return false;
    }
    uint32_t row = table_find(&pockets->table, officer->brief.id);
    return row != NO_ROW && pockets->loaded[row] + pockets->spare[row] > 0;
}

// A1 needs an officer within reach. A profile that knocks people down has no use for that.
static bool means_to_arrest(const Officer *officer) {
    return !officer->profile->runs_down && !officer->profile->shoots && officer_target_is_on_foot(officer);
}

static bool is_within_walk(const Officer *officer, float reach) {
    if (officer->distance <= reach) {
        return true;
    }
    const Bodies *bodies = officer->bodies;
    bool can_drive_on = body_is_aboard(bodies, officer->body) && !(officer->driver.flags & DRIVER_NO_WAY);
    return officer->distance < BARRED_REACH && officer->car != NO_ROW && !can_drive_on &&
           city_barrier_clearance(officer->frame->city, body_position(bodies, officer->car),
                                  bodies->layer[officer->car], AT_BARRIER) < AT_BARRIER;
}

static bool is_balked(const Officer *officer) {
    bool has_no_way = officer->driver.flags & DRIVER_NO_WAY;
    return is_within_walk(officer, BALKED_REACH) &&
           officer->mind.halt_time > (has_no_way ? STOPPED_SECONDS : BALKED_SECONDS);
}

static bool will_stop_near_enough(const Officer *officer) {
    float speed = body_speed(officer->bodies, officer->body),
          seconds = speed / officer->chase->driving.model.braking;
    float gap = officer->distance + officer_target_pace(officer) * (seconds + LEAST_SECONDS_OUT) -
                speed * seconds / 2;
    return gap < officer->profile->get_out_reach && (officer->brief.flags & BRIEF_SEES);
}

bool on_foot_is_called_for(const Officer *officer) {
    if (officer->brief.task == TASK_LEAVE || !is_within_walk(officer, GIVE_UP_REACH) ||
        !officer_is_on_targets_layer(officer)) {
        return false;
    }
    bool is_on_foot = officer_target_is_on_foot(officer);
    if (!officer_has_contact(officer)) {
        return officer->brief.task == TASK_RESPOND && is_on_foot && (officer->driver.flags & DRIVER_NO_WAY) &&
               is_balked(officer);
    }
    if (means_to_arrest(officer)) {
        bool is_in_reach =
            officer->distance < officer->chase->rules.arrest_reach && (officer->brief.flags & BRIEF_SEES);
        return !is_in_reach && is_balked(officer);
    }
    return (is_on_foot || officer->mind.still_time > STOPPED_SECONDS) && can_shoot(officer) &&
           (officer->mind.move == MOVE_PULL_UP || will_stop_near_enough(officer) || is_balked(officer));
}

static bool has_business_on_foot(const Officer *officer) {
    if (officer->brief.task == TASK_LEAVE || officer->brief.task == TASK_SEARCH ||
        !is_within_walk(officer, GIVE_UP_REACH)) {
        return false;
    }
    if (officer_target_is_on_foot(officer)) {
        return !officer_has_contact(officer) || means_to_arrest(officer) || can_shoot(officer);
    }
    return officer_has_contact(officer) && vec_length(officer->target_velocity) < DRIVING_OFF_SPEED &&
           can_shoot(officer);
}

static ControlsRow walk(Officer *officer, Vec2 goal, float speed) {
    Chase *chase = officer->chase;
    WalkersRow walker = walkers_get(&chase->walkers, officer->row);
    ControlsRow controls = walker_walk(&chase->driving, &walker, officer->body, goal, speed);
    walkers_set(&chase->walkers, officer->row, walker);
    return controls;
}

static bool stands_in_line(const Bodies *bodies, uint32_t row, Vec2 from, Vec2 to) {
    Vec2 centre = body_position(bodies, row), direction = vec_unit(vec_sub(to, from)),
         offset = vec_sub(centre, from);
    Vec2 heading = body_heading(bodies, row);
    float width = body_is_car(bodies, row) ? CAR_HALF_LENGTH * fabsf(vec_cross(direction, heading)) +
                                                 CAR_HALF_WIDTH * fabsf(vec_dot(direction, heading))
                                           : PERSON_RADIUS + FIRING_CLEARANCE;
    float along = vec_dot(direction, offset);
    return along > 0 && along < vec_distance(from, to) && fabsf(vec_cross(direction, offset)) < width;
}

// It holds its fire while a car or anyone else is in the way.
static bool has_clear_shot(Officer *officer) {
    const Bodies *bodies = officer->bodies;
    float reach = float_min(officer->profile->shoot_reach, officer->chase->driving.model.pistol_range);
    if (!(officer->brief.flags & BRIEF_SEES) || officer->distance > reach || !can_shoot(officer)) {
        return false;
    }
    uint32_t rows[NEIGHBOUR_ROOM], car = officer_target_car(officer);
    uint32_t count =
        driving_look(&officer->chase->driving, vec_mix(officer->position, officer->target, 0.5F),
                     bodies->layer[officer->body], officer->distance / 2 + CAR_HALF_LENGTH, rows);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = rows[i];
        bool matters = row != officer->body && row != car && bodies->id[row] != officer->brief.target &&
                       (body_is_car(bodies, row) || !body_is_down(bodies, row));
        if (matters && stands_in_line(bodies, row, officer->position, officer->target)) {
            return false;
        }
    }
    return true;
}

static ControlsRow close_in(Officer *officer) {
    ControlsRow controls = {.id = officer->brief.id};
    bool fires = officer_has_contact(officer) && has_clear_shot(officer);
    float near_enough = fires ? STANDING_SHARE * officer->profile->shoot_reach
                              : float_min(AT_HAND, officer->chase->rules.arrest_reach / 2);
    if (officer->distance > near_enough ||
        (officer_has_contact(officer) && !(officer->brief.flags & BRIEF_SEES))) {
        controls = walk(officer, officer->target, officer->chase->driving.model.run_speed);
    }
    if (fires) {
        controls.actions = ACTION_SHOOT;
        controls.target = officer->brief.target;
    }
    return controls;
}

static bool has_car_to_return_to(const Officer *officer) {
    const Bodies *bodies = officer->bodies;
    return officer->car != NO_ROW && !(bodies->flags[officer->car] & (BODY_DOWN | BODY_OCCUPIED));
}

static ControlsRow return_to_car(Officer *officer) {
    const CarModel *model = &officer->chase->driving.model;
    Vec2 car = body_position(officer->bodies, officer->car);
    officer_begin(officer, MOVE_RETURN);
    officer->mind.timer = 0;
    ControlsRow controls = walk(officer, car, model->run_speed);
    if (vec_distance(car, officer->position) < model->enter_reach) {
        controls.actions = officer->brief.flags & BRIEF_DRIVER ? ACTION_ENTER : ACTION_RIDE;
        controls.target = officer->brief.car;
    }
    return controls;
}

ControlsRow on_foot_act(Officer *officer) {
    if (has_business_on_foot(officer)) {
        officer_begin(officer, MOVE_ON_FOOT);
        return close_in(officer);
    }
    if (has_car_to_return_to(officer)) {
        return return_to_car(officer);
    }
    return walk(officer, errands_way_out(officer), officer->chase->driving.model.walk_speed);
}

static bool is_coming(const Officer *officer, uint32_t brief_row) {
    const Briefs *briefs = &officer->frame->briefs;
    const Bodies *bodies = officer->bodies;
    if (brief_row >= briefs->count || briefs->car[brief_row] != officer->brief.car) {
        return false;
    }
    uint32_t mate = body_row(bodies, briefs->id[brief_row]);
    return mate != NO_ROW && !body_is_aboard(bodies, mate) && !body_is_down(bodies, mate) &&
           vec_distance(body_position(bodies, mate), officer->position) < CREW_REACH;
}

bool on_foot_crew_is_coming(const Officer *officer) {
    return officer->mind.move == MOVE_RETURN && officer->mind.timer < CREW_SECONDS &&
           (is_coming(officer, officer->brief_row + 1) || is_coming(officer, officer->brief_row - 1));
}
