// Clutter: the walls, cars, people and strips close round a car, and whether it fits among them.
#pragma once

#include "common/driving/course.h"

enum { CLUTTER_ROOM = 48, DECK_ROOM = 24 };

typedef struct {
    Vec2 position, heading;
} Pose;

// A box; a wall is one with no width.
typedef struct {
    Pose pose;
    Vec2 velocity;
    float half_length, half_width;
    float clearance; // to be kept from it: less than usual for one that the car is already nearer to
    bool is_target;
} Obstacle;

// A piece of road that a car on a bridge or in a tunnel may have its centre on.
typedef struct {
    Vec2 from, to;
    float half_width;
} Deck;

typedef struct {
    uint32_t count, deck_count; // with no decks, it may go anywhere
    float overhang;             // by which it is off them already
    Obstacle items[CLUTTER_ROOM];
    Deck decks[DECK_ROOM];
} Clutter;

// All within `reach` of the car. The course tells whether it is about to come to the ground.
void clutter_gather(Clutter *clutter, const Situation *situation, const Course *course, float reach);
// Whether a car fits at `pose` with a clearance to spare. The order's `touch` counts unless `hits_target`.
bool clutter_admits(const Clutter *clutter, Pose pose, bool hits_target);
// Whether a car at `pose` would run into anything, so many seconds from now.
bool clutter_stops(const Clutter *clutter, Pose pose, float seconds);
// Whether anything but its target is within `distance` of a car there.
bool clutter_is_near(const Clutter *clutter, Pose pose, float distance);
