// The chaser's tick: a turn for each briefed officer, at the wheel, as a passenger or on foot.
#include "services/npc/chaser/chaser.h"

#include "common/model/profiles.h"
#include "services/npc/chaser/errands.h"
#include "services/npc/chaser/getting_out.h"
#include "services/npc/chaser/on_foot.h"
#include "services/npc/chaser/pursuit.h"
#include "services/npc/chaser/routes.h"
#include "services/npc/chaser/shooting.h"
#include "services/npc/chaser/trail.h"

// A unit that holds a junction goes for a target that comes this near.
#define AMBUSH_REACH 25.0F
#define AMBUSH_SECONDS 2.0F
#define RESTING_SPEED 0.5F
#define TOUCHING (2 * CAR_HALF_LENGTH + 1.5F)

void chaser_read_profiles(Chase *chase, const Settings *settings) {
    for (uint32_t profile = PROFILE_SHOOT + 1; profile < PROFILES; profile++) {
        SettingName name = profile_name(settings, profile), prefix = profile_prefix(settings, profile);
        chase->profiles[profile] = chase->profiles[PROFILE_TAIL];
        if (profile >= FIRST_ADDED_PROFILE && *name.text) {
            settings_fill(settings, &(SettingGroup){prefix.text, tail_profile_specs, 0},
                          &chase->profiles[profile]);
        }
    }
}

void chaser_open(Chase *chase, Router *router) {
    chase->driving.router = router;
    chase->driving.blind_to_the_unseen = true;
}

void chaser_close(Chase *chase) {
    driving_free(&chase->driving);
}

static void forget(Chase *chase, uint32_t row) {
    table_remove(&chase->chasers.table, row);
    table_remove(&chase->drivers.table, row);
    table_remove(&chase->walkers.table, row);
}

// Makes `row` this officer's, dropping those before it who are no longer briefed.
static void enrol(Chase *chase, uint32_t row, Id id) {
    while (row < chase->chasers.count && chase->chasers.id[row] < id) {
        forget(chase, row);
    }
    if (row == chase->chasers.count || chase->chasers.id[row] != id) {
        chasers_insert(&chase->chasers, row, (ChasersRow){.id = id});
        drivers_insert(&chase->drivers, row, (DriversRow){.id = id});
        walkers_insert(&chase->walkers, row, (WalkersRow){.id = id});
    }
}

static Officer officer_of(Chase *chase, const Frame *frame, uint32_t row, uint32_t brief_row, uint32_t body) {
    BriefsRow brief = briefs_get(&frame->briefs, brief_row);
    Vec2 position = body_position(&frame->bodies, body), target = vec(brief.target_x, brief.target_y);
    return (Officer){.chase = chase,
                     .frame = frame,
                     .bodies = &frame->bodies,
                     .profile = &chase->profiles[brief.profile],
                     .brief = brief,
                     .mind = chasers_get(&chase->chasers, row),
                     .driver = drivers_get(&chase->drivers, row),
                     .row = row,
                     .brief_row = brief_row,
                     .body = body,
                     .car = body_row(&frame->bodies, brief.car),
                     .position = position,
                     .target = target,
                     .target_velocity = vec(brief.target_vx, brief.target_vy),
                     .distance = vec_distance(position, target)};
}

static void run_clocks(Officer *officer) {
    ChasersRow *mind = &officer->mind;
    float step = officer->frame->step;
    bool target_stands = officer_has_contact(officer) && vec_length(officer->target_velocity) < HALTED_SPEED;
    bool car_stands = body_is_aboard(officer->bodies, officer->body) &&
                      body_speed(officer->bodies, officer->body) < HALTED_SPEED;
    mind->timer += step;
    mind->still_time = target_stands ? mind->still_time + step : 0;
    mind->slow_time =
        officer_has_contact(officer) && vec_length(officer->target_velocity) < officer->profile->box_speed
            ? mind->slow_time + step
            : 0;
    mind->push_time = mind->move == MOVE_RAM && officer->distance < TOUCHING ? mind->push_time + step : 0;
    mind->halt_time = car_stands ? mind->halt_time + step : 0;
    bool target_is_parked = target_stands && !officer_target_is_on_foot(officer) &&
                            vec_length(officer->target_velocity) < RESTING_SPEED;
    mind->parked_time = target_is_parked ? mind->parked_time + step : 0;
    getting_out_watch(officer);
}

static bool goes_for_target(const Officer *officer) {
    if (officer->brief.task != TASK_INTERCEPT) {
        return officer_has_contact(officer);
    }
    float reach = AMBUSH_REACH + AMBUSH_SECONDS * float_max(-officer_target_pace(officer), 0);
    return (officer->brief.flags & BRIEF_SEES) && officer->distance < reach;
}

static DriveOrder choose_order(Officer *officer) {
    bool gets_out = getting_out_is_called_for(officer);
    if (gets_out || on_foot_crew_is_coming(officer)) {
        officer_begin(officer, gets_out ? MOVE_PULL_UP : MOVE_RETURN);
        DriveOrder halt = officer_order(officer);
        halt.top_speed = 0;
        return halt;
    }
    if (getting_out_has_entrance(officer)) {
        officer_begin(officer, MOVE_DRIVE);
        DriveOrder order = officer_order(officer);
        order.goal = vec(officer->mind.entrance_x, officer->mind.entrance_y);
        order.goal_layer = 0;
        return order;
    }
    return goes_for_target(officer) ? pursuit_order(officer) : errands_order(officer);
}

static ControlsRow get_out(Officer *officer) {
    officer->driver = (DriversRow){.id = officer->brief.id};
    walkers_set(&officer->chase->walkers, officer->row, (WalkersRow){.id = officer->brief.id});
    return (ControlsRow){.id = officer->brief.id, .brake = UINT8_MAX, .actions = ACTION_EXIT};
}

static ControlsRow drive(Officer *officer) {
    Driving *driving = &officer->chase->driving;
    if (driver_is_due(driving, &officer->driver)) {
        trail_watch(officer);
        DriveOrder order = choose_order(officer);
        driver_think(driving, &officer->driver, officer->car, &order);
    }
    if (officer->mind.move == MOVE_PULL_UP && officer->mind.halt_time > 0 && getting_out_is_safe(officer)) {
        return get_out(officer);
    }
    ControlsRow controls = driver_steer(driving, &officer->driver, officer->car);
    controls.actions |= officer->brief.task == TASK_LEAVE ? 0 : ACTION_SIREN;
    return controls;
}

// A passenger gets out once the driver has, and to take the wheel from one who is dead. An officer who has
// hauled a player out (U10) leaves that car at once.
static ControlsRow ride(Officer *officer) {
    bool has_no_driver = officer->car == NO_ROW || !id_is_officer(officer->bodies->link[officer->car]);
    bool takes_over =
        (officer->brief.flags & BRIEF_DRIVER) || officer->bodies->link[officer->body] != officer->brief.car;
    if (officer->mind.halt_time > 0 &&
        (takes_over || (has_no_driver && getting_out_follows_driver(officer)))) {
        return get_out(officer);
    }
    return (ControlsRow){.id = officer->brief.id};
}

// R1: an officer at a roadblock stands its ground, and fires if its profile does and it has a line.
static ControlsRow stand_guard(Officer *officer) {
    bool fires = !body_is_aboard(officer->bodies, officer->body) && shooting_line_is_clear(officer, false);
    return (ControlsRow){.id = officer->brief.id,
                         .target = fires ? officer->brief.target : NO_ID,
                         .brake = UINT8_MAX,
                         .actions = fires ? ACTION_SHOOT : 0};
}

static bool is_at_the_wheel(const Officer *officer) {
    return officer->car != NO_ROW && officer->bodies->link[officer->car] == officer->brief.id;
}

static void take_turn(Officer *officer, Controls *controls) {
    run_clocks(officer);
    if (officer->brief.task == TASK_PARK) {
        controls_add(controls, stand_guard(officer));
    } else if (is_at_the_wheel(officer)) {
        controls_add(controls, drive(officer));
        if (routes_are_due(officer->frame)) {
            routes_add(officer);
        }
    } else {
        controls_add(controls,
                     body_is_aboard(officer->bodies, officer->body) ? ride(officer) : on_foot_act(officer));
    }
    chasers_set(&officer->chase->chasers, officer->row, officer->mind);
    drivers_set(&officer->chase->drivers, officer->row, officer->driver);
}

static bool is_only_riding(const Frame *frame, uint32_t brief, uint32_t body) {
    return !(frame->briefs.flags[brief] & BRIEF_DRIVER) &&
           frame->bodies.link[body] == frame->briefs.car[brief] &&
           body_speed(&frame->bodies, body) >= HALTED_SPEED;
}

void chaser_tick(Chase *chase, const Frame *frame, Controls *controls) {
    const Briefs *briefs = &frame->briefs;
    const Bodies *bodies = &frame->bodies;
    driving_begin(&chase->driving, frame, chase->chasers.count / 2);
    if (routes_are_due(frame)) {
        table_resize(&chase->routes.table, 0);
    }
    uint32_t row = 0, body = bodies_people_of(bodies, ROLE_POLICE).first;
    for (uint32_t brief = 0; brief < briefs->count; brief++) {
        while (body < bodies->count && bodies->id[body] < briefs->id[brief]) {
            body++;
        }
        bool is_up =
            body < bodies->count && bodies->id[body] == briefs->id[brief] && !body_is_down(bodies, body);
        if (is_up && briefs->task[brief] != TASK_PATROL &&
            (briefs->task[brief] != TASK_PARK || briefs->target[brief] != NO_ID)) {
            enrol(chase, row, briefs->id[brief]);
            if (is_only_riding(frame, brief, body)) {
                chasers_set(&chase->chasers, row, (ChasersRow){.id = briefs->id[brief]});
            } else {
                Officer officer = officer_of(chase, frame, row, brief, body);
                take_turn(&officer, controls);
            }
            row++;
        }
    }
    while (chase->chasers.count > row) {
        forget(chase, chase->chasers.count - 1);
    }
}
