// Strangers: the bodies that do not keep to lanes or walks, and so must be looked for by position.
// They are players, officers in pursuit, wrecks, and anyone who has been knocked off course.
#pragma once

#include "common/frame.h"
#include "common/grid.h"

enum { STRANGER_ROOM = 64 };

// A cache, filled each tick. Once it is indexed, any thread may ask it.
typedef struct {
    Bodies bodies; // copies, in no order
    Grid grid;
} Strangers;

void strangers_init(Strangers *strangers);
void strangers_free(Strangers *strangers);
void strangers_index(Strangers *strangers);

static inline void strangers_add(Strangers *strangers, const Bodies *bodies, uint32_t row) {
    bodies_add(&strangers->bodies, bodies_get(bodies, row));
}

// Lists rows of `strangers->bodies`, on any layer. Returns how many.
static inline uint32_t strangers_near(const Strangers *strangers, Vec2 point, float reach,
                                      uint32_t rows[STRANGER_ROOM]) {
    return strangers->bodies.count ? grid_near(&strangers->grid, point, reach, rows, STRANGER_ROOM) : 0;
}

// Half the length of a body's shadow on a line that runs along the unit vector `axis`.
static inline float body_extent(const Bodies *bodies, uint32_t row, Vec2 axis) {
    Vec2 heading = body_heading(bodies, row);
    return body_is_car(bodies, row) ? CAR_HALF_LENGTH * fabsf(vec_dot(heading, axis)) +
                                          CAR_HALF_WIDTH * fabsf(vec_cross(heading, axis))
                                    : PERSON_RADIUS;
}
