// What the tests of the chaser share: maps, and questions about the police in a scene.
#pragma once

#include "tests/services/players/watch.h"

#include <criterion/criterion.h>

#define ONE_STAR 60
#define TWO_STARS 300
#define THREE_STARS 800
// Stars neither cool nor are lost.
#define STEADY "cool_delay: 600, lose_one: 600, lose_two: 600, lose_three: 600, resist_time: 0"

// A street between walls, from west to east.
#define STREET                                                                                          \
    "map: {roads: [{points: [[-1500, 0], [1500, 0]]}], spawns: [[-1400, 0]], buildings: [[[-1500, 6], " \
    "[1500, 6], [1500, 30], [-1500, 30]],"                                                              \
    "[[-1500, -30], [1500, -30], [1500, -6], [-1500, -6]]]}\n"

// Two streets that cross at the origin, with a block on each corner.
#define CROSSROADS                                                                                      \
    "map: {roads: [{points: [[-600, 0], [0, 0], [600, 0]]}, {points: [[0, -600], [0, 0], [0, 600]]}], " \
    "spawns: [[-590, 0]], buildings: ["                                                                 \
    "[[6, 6], [600, 6], [600, 600], [6, 600]], [[-6, 6], [-600, 6], [-600, 600], [-6, 600]],"           \
    "[[6, -6], [600, -6], [600, -600], [6, -600]], [[-6, -6], [-600, -6], [-600, -600], [-6, -600]]]}\n"

static inline BodiesRow unit_car(const Scene *scene, uint32_t unit) {
    const Frame *frame = scene_frame(scene);
    cr_assert_lt(unit, frame->units.count);
    return bodies_get(&frame->bodies, body_row(&frame->bodies, frame->units.car[unit]));
}

static inline Vec2 unit_position(const Scene *scene, uint32_t unit) {
    BodiesRow car = unit_car(scene, unit);
    return vec(car.x, car.y);
}

static inline uint32_t officers_on_foot(const Scene *scene) {
    const Bodies *bodies = &scene_frame(scene)->bodies;
    Rows officers = bodies_people_of(bodies, ROLE_POLICE);
    uint32_t count = 0;
    for (uint32_t row = officers.first; row < officers.end; row++) {
        count += !body_is_aboard(bodies, row);
    }
    return count;
}

// Runs until an arrest, which must come in time, and gives its cause.
static inline ArrestCause arrest_within(Scene *scene, double seconds) {
    cr_assert(scene_run_until(scene, EVENT_ARREST, seconds), "no arrest of the player at %g, %g by %g s",
              position_of(scene, 0).x, position_of(scene, 0).y, scene_time(scene));
    return scene_event(scene, EVENT_ARREST, -1).row.kind;
}
