// A course: the line that a driver means to follow for the next few seconds, and the speed that it allows.
#pragma once

#include "common/driving/situation.h"

enum { COURSE_ROOM = 40 };

// A straight piece. Distances count along the course from the car, so the first starts behind it.
typedef struct {
    Vec2 start, direction;
    float from, to;
    Way way;          // on a road
    float way_starts; // the distance at which that way starts
} Leg;

typedef struct {
    uint32_t count;
    bool on_road;
    float offset;    // of the car, to the left of the line
    float to_goal;   // INFINITY if the goal is not on the course
    float end_speed; // at the goal
    float to_stop;   // to where the road ends or the route turns round; INFINITY if neither
    Leg legs[COURSE_ROOM];
} Course;

// A point as seen from a course.
typedef struct {
    float distance, offset;
    uint32_t leg;
} CoursePlace;

// The line through `goal` along the unit vector `direction`.
void course_straight(Course *course, const Situation *situation, Vec2 goal, Vec2 direction, float end_speed);
// How far ahead a course along roads is laid: far enough to stop in.
float course_length(const Situation *situation);
// The centre line of a route and of the road straight on from it, for a car `travelled` along its first way.
void course_along_route(Course *course, const Situation *situation, const Route *route, float travelled);
// Counts distances from `place` instead, where the car turns out to be.
void course_start_at(Course *course, CoursePlace place);

// The nearest place on the legs that start within `reach`.
CoursePlace course_place(const Course *course, Vec2 point, float reach);
const Leg *course_leg(const Course *course, float distance);
Vec2 course_point(const Course *course, float distance, float offset);

// The fastest that the car may go now, for the bends, the limits and the goal ahead.
float course_speed(const Course *course, const Situation *situation);

// Where a car may be across a course, as offsets to the left of its line.
typedef struct {
    float usual;
    float low, high; // it is sure of meeting no wall between these
    float reach;     // how far to either side it may go where walls allow
} Band;

Band course_band(const Course *course, const Situation *situation);
