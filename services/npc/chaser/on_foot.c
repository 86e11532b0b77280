// What an officer does on foot: closing in, hauling out, searching, and going back to the car.
#include "services/npc/chaser/on_foot.h"

#include "services/npc/chaser/errands.h"
#include "services/npc/chaser/getting_out.h"
#include "services/npc/chaser/runners.h"
#include "services/npc/chaser/shooting.h"
#include "services/npc/chaser/walking_in.h"

#define LEAST_SECONDS_OUT 3.0F
#define AT_HAND 2.5F
#define AT_SHOULDER 0.8F
#define AT_DOOR 0.8F         // of enter_reach
#define STANDING_SHARE 0.35F // of shoot_reach, within which it stands to aim
// It keeps this far from a car that is fast enough to knock it down, and so outside the tightest circles.
#define KNOCKING_SPEED 4.0F
#define CLEAR_OF_A_CAR 22.0F
#define SPREADING_REACH 30.0F
#define IN_PLACE 0.5F
#define MOUTH_REACH 4.0F
#define MOUTH_SECONDS 3.0F
#define CREW_SECONDS 8.0F
#define CREW_REACH 40.0F

static ControlsRow walk(Officer *officer, FootPlace goal, float speed) {
    Chase *chase = officer->chase;
    WalkersRow walker = walkers_get(&chase->walkers, officer->row);
    ControlsRow controls = walker_walk_to(&chase->driving, &walker, officer->body, goal, speed);
    walkers_set(&chase->walkers, officer->row, walker);
    return controls;
}

static ControlsRow run(Officer *officer, FootPlace goal) {
    return walk(officer, goal, officer->chase->driving.model.run_speed);
}

// U10: the row of the standing car from which it may pull the target, or NO_ROW.
static uint32_t car_to_haul_from(const Officer *officer) {
    float haul_time = officer->chase->rules.haul_time;
    bool is_due = haul_time > 0 && officer->mind.parked_time > haul_time;
    return is_due ? officer_target_car(officer) : NO_ROW;
}

// One who stood to aim would lose a runner at the next corner.
static float wanted_distance(const Officer *officer) {
    if (runners_dodges(officer)) {
        return AT_SHOULDER;
    }
    if (!officer_target_is_on_foot(officer) && vec_length(officer->target_velocity) > KNOCKING_SPEED) {
        return CLEAR_OF_A_CAR;
    }
    if (shooting_is_possible(officer)) {
        return STANDING_SHARE * officer->profile->shoot_reach;
    }
    return officer_target_is_on_foot(officer) ? float_min(AT_HAND, officer->chase->rules.arrest_reach / 2)
                                              : AT_DOOR * officer->chase->driving.model.enter_reach;
}

// Where a ramp forks from a road, a turn of the body changes its layer. So one who has just lost the target
// that way, and sees them again, keeps still.
static bool holds_at_ramp_mouth(Officer *officer) {
    ChasersRow *mind = &officer->mind;
    bool is_near = officer->distance < MOUTH_REACH;
    bool holds = is_near && mind->mouth_time > 0 && (officer->brief.flags & BRIEF_SEES);
    bool is_parted = is_near && !officer_is_on_targets_layer(officer);
    mind->mouth_time =
        holds || is_parted ? MOUTH_SECONDS : float_max(mind->mouth_time - officer->frame->step, 0);
    return holds && !runners_dodges(officer);
}

static ControlsRow close_in(Officer *officer, bool holds) {
    bool sees = officer->brief.flags & BRIEF_SEES;
    float reach = wanted_distance(officer);
    FootPlace place = reach > AT_SHOULDER ? officer_destination(officer) : runners_meeting_place(officer);
    Vec2 angle;
    bool has_angle = sees && officer->distance < SPREADING_REACH && reach > AT_SHOULDER &&
                     (officer_target_is_on_foot(officer) || shooting_is_possible(officer)) &&
                     shooting_find_angle(officer, reach, &angle);
    bool fires = shooting_line_is_clear(officer, !has_angle);
    bool is_in_place =
        has_angle
            ? vec_distance(officer->position, angle) < IN_PLACE && (fires || !shooting_is_possible(officer))
            : sees && officer->distance <= reach && (fires || !shooting_is_possible(officer));
    place.position = has_angle ? angle : place.position;
    is_in_place |= holds && (fires || !shooting_is_possible(officer));
    ControlsRow controls = is_in_place ? (ControlsRow){.id = officer->brief.id} : run(officer, place);
    uint32_t car = car_to_haul_from(officer);
    if (car != NO_ROW && sees && officer->distance <= officer->chase->driving.model.enter_reach) {
        bool target_drives = officer->bodies->link[car] == officer->brief.target;
        controls.actions = target_drives ? ACTION_ENTER : ACTION_RIDE;
        controls.target = target_drives ? officer->bodies->id[car] : officer->brief.target;
    } else if (fires) {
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
    ControlsRow controls = run(officer, (FootPlace){car, officer->bodies->layer[officer->car]});
    if (vec_distance(car, officer->position) < model->enter_reach) {
        controls.actions = officer->brief.flags & BRIEF_DRIVER ? ACTION_ENTER : ACTION_RIDE;
        controls.target = officer->brief.car;
    }
    return controls;
}

ControlsRow on_foot_act(Officer *officer) {
    const ChasersRow *mind = &officer->mind;
    bool is_just_out =
        mind->move == MOVE_PULL_UP || (mind->move == MOVE_ON_FOOT && mind->timer < LEAST_SECONDS_OUT);
    bool is_released = officer->brief.task == TASK_LEAVE;
    if (!is_released && has_car_to_return_to(officer) && walking_in_must_back_out(officer)) {
        return return_to_car(officer);
    }
    if (is_just_out || getting_out_still_holds(officer) || (!is_released && !has_car_to_return_to(officer))) {
        officer_begin(officer, MOVE_ON_FOOT);
        if (is_released) {
            return (ControlsRow){.id = officer->brief.id};
        }
        bool holds = holds_at_ramp_mouth(officer);
        return officer_has_contact(officer) ? close_in(officer, holds)
                                            : run(officer, runners_place_to_look(officer));
    }
    if (has_car_to_return_to(officer)) {
        return return_to_car(officer);
    }
    Vec2 way_out = errands_way_out(officer);
    return walk(officer, (FootPlace){way_out, mind->away_layer}, officer->chase->driving.model.walk_speed);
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
