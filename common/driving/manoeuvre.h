// Manoeuvres: a few metres forward and back at full lock or none, to turn round, get free, line up or park.
#pragma once

#include "common/driving/course.h"

typedef enum {
    MANOEUVRE_ONWARD, // ends facing along the course, past whatever stands in the way
    MANOEUVRE_RUN_UP, // ends facing the goal, with a clear run at it
    MANOEUVRE_PARK,   // ends at the goal, along the order's line
} ManoeuvreKind;

typedef enum { GEAR_ANY, GEAR_FORWARD, GEAR_REVERSE } Gear;

// Gives the driver the steps of the best manoeuvre that a bounded search finds, starting in `gear`.
// Returns whether that goes all the way. If nothing gets it any nearer, there are no steps.
bool manoeuvre_plan(const Situation *situation, const Course *course, ManoeuvreKind kind, Gear gear);
// The same onward, in steps so short that a car which is wedged across an alley can work its way round.
void manoeuvre_shuffle(const Situation *situation, const Course *course);
// Gives the driver a short reverse, whatever is there.
void manoeuvre_back_off(DriversRow *driver);
// Whether the car is as good as parked at the order's goal.
bool manoeuvre_is_parked(const Situation *situation);

// Whether the car points clear of the walls, so that ordinary steering can take over.
bool manoeuvre_may_end(const Situation *situation);

static inline void manoeuvre_end(DriversRow *driver) {
    driver->near_steps = driver->far_steps = 0;
    driver->stepped = 0;
    driver->short_steps = false;
}

// Of the step that the car is on.
bool manoeuvre_is_reversing(const DriversRow *driver);
float manoeuvre_curvature(const DriversRow *driver, const CarModel *model, float speed);
// Whether all the steps that are left go forward.
bool manoeuvre_is_all_forward(const DriversRow *driver);

// The fastest that the car may take the steps ahead, for a change of gear and for what has got in the way.
float manoeuvre_speed(const Situation *situation, const Course *course);
// Counts `distance` along the car's heading, less than 0 in reverse, toward the steps.
void manoeuvre_advance(DriversRow *driver, float distance);
