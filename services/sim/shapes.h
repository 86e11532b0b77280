// Boxes and discs, and where they touch.
#pragma once

#include "common/city/walls.h"
#include "common/public/bodies.h"

// From a car's centre to its corners, rounded up.
#define CAR_RADIUS 2.43F

typedef struct {
    Vec2 centre, heading;
    float half_length, half_width;
} Box;

// To part two shapes, the second goes `depth` along `normal`.
typedef struct {
    Vec2 point, normal;
    float depth;
} Overlap;

// A person's box is the square around their disc.
static inline Box box_of_body(bool is_car, Vec2 centre, Vec2 heading) {
    return (Box){centre, heading, is_car ? CAR_HALF_LENGTH : PERSON_RADIUS,
                 is_car ? CAR_HALF_WIDTH : PERSON_RADIUS};
}

// How far the box reaches from its centre along a direction, times the direction's length.
static inline float box_reach(Box box, Vec2 direction) {
    return box.half_length * fabsf(vec_dot(box.heading, direction)) +
           box.half_width * fabsf(vec_cross(box.heading, direction));
}

// A box that holds this one all through a move, and a turn in radians, that have brought it to where it is.
static inline Box box_swept(Box box, Vec2 move, float turn) {
    float swing = fabsf(turn) * CAR_RADIUS;
    return (Box){vec_along(box.centre, move, -0.5F), box.heading,
                 box.half_length + 0.5F * fabsf(vec_dot(box.heading, move)) + swing,
                 box.half_width + 0.5F * fabsf(vec_cross(box.heading, move)) + swing};
}

// The cosine and sine of an angle under half a radian.
static inline Vec2 small_turn(float angle) {
    float squared = angle * angle;
    return vec(1 - squared * (0.5F - squared * (1.0F / 24)), angle * (1 - squared * (1.0F / 6)));
}

// A heading after such a turn, kept at length 1.
static inline Vec2 heading_turned(Vec2 heading, Vec2 turn) {
    Vec2 turned = vec_rotate(heading, turn);
    return turn.y == 0 ? heading : vec_scale(turned, 1.5F - 0.5F * vec_dot(turned, turned));
}

bool boxes_touch(Box a, Box b);
bool box_touches_line(Box box, Vec2 from, Vec2 to);
// How far along a ray, of unit direction, the shape begins; INFINITY if the ray misses it.
float ray_to_box(Vec2 from, Vec2 direction, Box box);
float ray_to_person(Vec2 from, Vec2 direction, Vec2 person);

// Each is false if the two are apart. A wall only pushes what has its centre on the open side.
bool overlap_of_boxes(Box a, Box b, Overlap *overlap);
bool overlap_of_box_and_person(Box box, Vec2 person, Overlap *overlap);
bool overlap_of_wall_and_box(Wall wall, Box box, Overlap *overlap);
bool overlap_of_wall_and_person(Wall wall, Vec2 person, Overlap *overlap);
