// Hazards: the cars, people, strips and walls in a driver's way, and the line and speed that miss them.
#pragma once

#include "common/driving/course.h"

enum { HAZARD_ROOM = 48 };

typedef enum { HAZARD_CAR, HAZARD_PARKED, HAZARD_PERSON, HAZARD_STRIP } HazardKind;

// A box that is taken to keep its velocity.
typedef struct {
    Vec2 position, heading, velocity;
    float half_length, half_width;
    HazardKind kind;
    uint32_t row;   // of the bodies; not for a strip
    bool is_racing; // a car with its siren on, or an officer on foot: either may swerve or stop at any time
    CoursePlace place;
} Hazard;

typedef struct {
    uint32_t count;
    Hazard items[HAZARD_ROOM];
} Hazards;

// Those on and beside the course, and those close to the car.
void hazards_gather(Hazards *hazards, const Situation *situation, const Course *course);

typedef struct {
    Vec2 aim;
    float speed;
} Line;

// The best line across the course for a car that wants this speed. It notes its choice in the driver.
Line hazards_choose_line(const Hazards *hazards, const Situation *situation, const Course *course,
                         float speed);

// The fastest that the car may go along an arc, for `length`. `facing` is its heading, or the opposite
// for reversing.
float hazards_speed_on_arc(const Hazards *hazards, const Situation *situation, Vec2 facing, float curvature,
                           float length);
// The fastest that it may come up on racing cars, whichever line it takes.
float hazards_speed_among_racers(const Hazards *hazards, const Situation *situation, const Course *course);
// The fastest that it may come up on a strip that it means to go round, and still stop if the way closes.
float hazards_speed_near_strips(const Hazards *hazards, const Situation *situation, const Course *course);
// The fastest that leaves room for a racing car which is turning round in its way.
float hazards_speed_giving_way(const Hazards *hazards, const Situation *situation, const Course *course);
// The fastest that it may go toward the wall that it faces, and still stop or turn aside.
float hazards_speed_to_wall(const Situation *situation, Vec2 facing);
// The same for its front corners on this arc, which swing wide of where it faces. INFINITY if they miss.
float hazards_speed_for_corners(const Situation *situation, float curvature);
// The direction in which to steer while it brakes hard: straight on, unless a wall is there.
Vec2 hazards_way_to_stop(const Situation *situation);
