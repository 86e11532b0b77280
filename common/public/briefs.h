// What the police publish about their own: units, and the briefs that the NPC service carries out.
#pragma once

#include "common/base/table.h"

typedef enum {
    PROFILE_TAIL,
    PROFILE_RAM,
    PROFILE_SHOOT,
    PROFILE_PATROL,
    PROFILE_LEAVE,
    FIRST_ADDED_PROFILE, // a scenario's own follow: see common/model/profiles.h
    PROFILES = FIRST_ADDED_PROFILE + 8,
} Profile;

typedef enum {
    TASK_PARK,      // stay put, at a post
    TASK_PATROL,    // cruise with the traffic
    TASK_PURSUE,    // go for the target
    TASK_INTERCEPT, // take the goal, ahead of the target
    TASK_BOX,       // take `place` around the target
    TASK_RESPOND,   // go to the goal, where the player was last known to be
    TASK_SEARCH,    // look around by way of the goal
    TASK_LEAVE,     // drive off, away from the goal
    TASKS,
} Task;

typedef enum { PLACE_REAR, PLACE_FRONT, PLACE_LEFT, PLACE_RIGHT } BoxPlace;

enum { NO_UNIT = 0 };

// A row for each police car with its crew: patrols and released units too.
#define UNIT_COLUMNS(X)                                 \
    X(u32, id) /* the unit's number, from 1 */          \
    X(u32, car)                                         \
    X(i32, player) /* whom it is after, or NO_PLAYER */ \
    X(f32, goal_x)                                      \
    X(f32, goal_y)                                      \
    X(u8, task)                                         \
    X(u8, profile)                                      \
    X(u8, crew)
DECLARE_TABLE(Units, units, UNIT_COLUMNS);

enum {
    BRIEF_DRIVER = 1,  // this officer drives the unit's car
    BRIEF_SEES = 2,    // this officer sees the target
    BRIEF_RADIO = 4,   // some officer sees the target, so its position is this tick's
    BRIEF_ON_FOOT = 8, // the target was on foot when last seen
};

// A row for each officer, whole each tick. The target is the player as the police know them: the NPC
// service must not look up the true position.
#define BRIEF_COLUMNS(X)                             \
    X(u32, id) /* the officer */                     \
    X(u32, car)                                      \
    X(u32, unit)                                     \
    X(u32, target) /* the player's body, or NO_ID */ \
    X(f32, target_x)                                 \
    X(f32, target_y)                                 \
    X(f32, target_vx)                                \
    X(f32, target_vy)                                \
    X(f32, goal_x)                                   \
    X(f32, goal_y)                                   \
    X(i8, target_layer)                              \
    X(i8, goal_layer)                                \
    X(u8, task)                                      \
    X(u8, profile)                                   \
    X(u8, place)                                     \
    X(u8, flags)
DECLARE_TABLE(Briefs, briefs, BRIEF_COLUMNS);
