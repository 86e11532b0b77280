// An officer gets out to shoot, to haul a player from a car, or to go where no car can.
#include "services/npc/chaser/getting_out.h"

#include "common/driving/props.h"
#include "common/driving/ways.h"
#include "services/npc/chaser/laps.h"
#include "services/npc/chaser/runners.h"
#include "services/npc/chaser/shooting.h"
#include "services/npc/chaser/trail.h"
#include "services/npc/chaser/walking_in.h"

#define STOPPED_SECONDS 1.2F // before the target's car counts as stopped
#define SHOOTING_REACH 75.0F
#define HAULING_REACH 15.0F
#define LEAD_SECONDS 1.0F
#define RUNNERS_PLACE_REACH 120.0F // a runner's place may be a long building
#define PASSING_REACH 20.0F
#define FETCHING_REACH 25.0F
#define OUTRUN 60.0F // the lead that a player must gain before the car is worth fetching

void getting_out_watch(Officer *officer, float step) {
    ChasersRow *mind = &officer->mind;
    bool has_moved_on = officer_target_from_place(officer) >
                        (officer_target_is_on_foot(officer) ? RUNNERS_PLACE_REACH : PLACE_REACH);
    if (has_moved_on) {
        Vec2 place = trail_pivot(officer, PLACE_REACH);
        mind->place_x = place.x;
        mind->place_y = place.y;
        mind->circled = mind->unseen_run = 0;
        mind->round_side = 0;
        mind->went_round_in_vain = false;
        // A driver who is seen to leave is not waited for.
        mind->walks_in &= !mind->had_contact || officer_target_is_on_foot(officer);
    } else if (officer_has_contact(officer)) {
        float speed = vec_length(officer->target_velocity);
        // A runner is taken to have kept running while out of sight.
        mind->circled += speed * step + (speed > CRAWLING_SPEED ? mind->unseen_run : 0);
        mind->unseen_run = 0;
    } else if (officer_target_is_on_foot(officer)) {
        mind->unseen_run += officer->chase->driving.model.run_speed * step;
    }
    walking_in_watch(officer, step, has_moved_on);
}

// A car loses such a runner at each corner. One that rams has its try for as long as they are seen.
static bool must_follow_on_foot(const Officer *officer) {
    bool is_near = officer_has_contact(officer) ? !officer->profile->rams && officer->distance < HAULING_REACH
                                                : officer->distance < PLACE_REACH;
    return (laps_is_expected(officer) && laps_is_at_hand(officer)) ||
           (is_near && ((officer_is_on_targets_layer(officer) && runners_laps(officer)) ||
                        runners_vanished_at_a_ramp(officer)));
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
                     officer_target_circles(officer);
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
    bool is_pulling_up = mind->move == MOVE_PULL_UP && mind->walks_in && !officer_target_drives_off(officer);
    mind->walks_in = walking_in_is_called_for(officer) || is_pulling_up || must_follow_on_foot(officer);
    mind->out_distance = officer->distance;
    return mind->walks_in || (officer_has_contact(officer) && officer_is_on_targets_layer(officer) &&
                              (means_to_shoot(officer) || means_to_haul(officer)));
}

// It is the target who must have gained: a walk may itself lead away from them.
static bool is_outrun(const Officer *officer) {
    if (laps_is_expected(officer) || officer->car == NO_ROW) {
        return false;
    }
    Vec2 car = body_position(officer->bodies, officer->car);
    return float_min(officer->distance, vec_distance(car, officer->target)) >
               officer->mind.out_distance + OUTRUN &&
           vec_distance(officer->position, car) < officer->distance;
}

static bool car_is_at_hand(const Officer *officer) {
    return officer->car != NO_ROW &&
           vec_distance(officer->position, body_position(officer->bodies, officer->car)) < FETCHING_REACH;
}

// As when the target's own car plugs the lane between them.
static bool car_is_cut_off(const Officer *officer) {
    FootPlace from = {officer->position, officer->bodies->layer[officer->body]};
    Vec2 car = body_position(officer->bodies, officer->car);
    Props props = {0};
    props_add_cars(&props, &officer->chase->driving, from, car);
    return from.layer == 0 &&
           footpath_find(officer->frame->city, &props, from.position, car).length > 2 * FETCHING_REACH;
}

bool getting_out_still_holds(const Officer *officer) {
    const ChasersRow *mind = &officer->mind;
    if (officer->brief.task == TASK_LEAVE || is_outrun(officer)) {
        return false;
    }
    if (officer_target_drives_off(officer)) {
        // One who has walked far waits to see them leave the place: they may be going round in it.
        return mind->walks_in && mind->move != MOVE_RETURN &&
               (officer->brief.task == TASK_RESPOND ||
                (officer_has_contact(officer) &&
                 (officer->distance > PLACE_REACH || !car_is_at_hand(officer))));
    }
    // One who has turned back goes on to the car, unless the target is as near and has stopped again.
    if (mind->move == MOVE_RETURN &&
        (!officer_has_contact(officer) || officer->distance > SHOOTING_REACH / 2 ||
         (!officer_target_is_on_foot(officer) && mind->still_time < STOPPED_SECONDS &&
          !officer_target_circles(officer)))) {
        return false;
    }
    if (!officer->profile->rams || shooting_is_possible(officer)) {
        return true;
    }
    // Only a car can end this chase, once the target stands in the open. One that is far off is not fetched,
    // as the target would be lost meanwhile. Nor is one by a ramp, where a run at them may end on the other
    // layer.
    Way ramp;
    return !car_is_at_hand(officer) ||
           (mind->walks_in && !(mind->still_time > STALL_SECONDS && walking_in_has_clear_run(officer))) ||
           way_off_layer(officer->frame->city, officer->target, officer->brief.target_layer, vec(0, 0),
                         2 * AT_A_RAMP, &ramp) ||
           car_is_cut_off(officer);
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
