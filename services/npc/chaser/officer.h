// One officer during a tick, and the target as its brief gives it. Private to this folder.
#pragma once

#include "common/base/table_guess.h"
#include "services/npc/chaser/chaser.h"

// A car that is slower than this has stopped, and so has a target.
#define HALTED_SPEED 1.5F
#define CRAWLING_SPEED 4.0F
#define DRIVING_OFF_SPEED 5.0F
#define STALL_SECONDS 2.5F  // after which a car that stands is taken to be stuck
#define NO_WAY_SECONDS 0.3F // and one that has found no way
// A car that has gone this far without leaving one place is going nowhere.
#define CIRCLING_METRES 70.0F
#define PLACE_REACH 45.0F

// `mind` and `driver` are copies, which are stored when its turn ends.
typedef struct {
    Chase *chase;
    const Frame *frame;
    const Bodies *bodies;
    const ChaserProfile *profile;
    BriefsRow brief;
    ChasersRow mind;
    DriversRow driver;
    uint32_t row;       // in the chase's tables
    uint32_t brief_row; // in the frame's briefs
    uint32_t body, car; // rows of `bodies`; the unit's car may be NO_ROW
    Vec2 position;
    Vec2 target, target_velocity;
    float distance; // to the target
} Officer;

static inline void officer_begin(Officer *officer, Move move) {
    if (officer->mind.move != move) {
        officer->mind.move = move;
        officer->mind.timer = 0;
    }
}

static inline Vec2 officer_goal(const Officer *officer) {
    return vec(officer->brief.goal_x, officer->brief.goal_y);
}

// Whether it is after a target that some officer sees. Only then may the target's body be looked up (S4).
static inline bool officer_has_contact(const Officer *officer) {
    Task task = officer->brief.task;
    return (officer->brief.flags & BRIEF_RADIO) &&
           (task == TASK_PURSUE || task == TASK_BOX || task == TASK_INTERCEPT);
}

// Where it is making for: the target while it has contact, and otherwise its goal.
static inline FootPlace officer_destination(const Officer *officer) {
    return officer_has_contact(officer) ? (FootPlace){officer->target, officer->brief.target_layer}
                                        : (FootPlace){officer_goal(officer), officer->brief.goal_layer};
}

static inline bool officer_target_is_on_foot(const Officer *officer) {
    return officer->brief.flags & BRIEF_ON_FOOT;
}

static inline bool officer_is_on_targets_layer(const Officer *officer) {
    return officer->bodies->layer[officer->body] == officer->brief.target_layer;
}

// How far the target is from the place that it has stayed near.
static inline float officer_target_from_place(const Officer *officer) {
    return vec_distance(officer->target, vec(officer->mind.place_x, officer->mind.place_y));
}

static inline bool officer_target_circles(const Officer *officer) {
    return officer->mind.circled > CIRCLING_METRES;
}

static inline bool officer_target_drives_off(const Officer *officer) {
    return !officer_target_is_on_foot(officer) && vec_length(officer->target_velocity) > DRIVING_OFF_SPEED &&
           !officer_target_circles(officer);
}

// How fast the target moves away from the officer.
static inline float officer_target_pace(const Officer *officer) {
    return vec_dot(officer->target_velocity, vec_unit(vec_sub(officer->target, officer->position)));
}

// The row of the car that the target sits in, or NO_ROW. It must have contact.
static inline uint32_t officer_target_car(const Officer *officer) {
    const Bodies *bodies = officer->bodies;
    uint32_t target = table_find_guessing(&bodies->table, bodies->id, officer->brief.target,
                                          officer->chase->players.first + id_slot(officer->brief.target));
    Id car = target == NO_ROW ? NO_ID : bodies->link[target];
    return car == NO_ID ? NO_ROW : body_row(bodies, car);
}

// The order that all driving starts from: flat out to the brief's goal.
static inline DriveOrder officer_order(const Officer *officer) {
    const ChaserProfile *profile = officer->profile;
    return (DriveOrder){.goal = officer_goal(officer),
                        .goal_layer = officer->brief.goal_layer,
                        .mode = ROUTE_URGENT,
                        .top_speed = profile->top_speed,
                        .daring = profile->daring,
                        .group = id_slot(officer->brief.target)};
}
