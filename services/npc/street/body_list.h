// A list of bodies that can be searched by position.
#pragma once

#include "common/model/frame.h"
#include "common/model/grid.h"

enum { NEAR_BODY_ROOM = 64 };

// A cache, filled each tick. Once it is indexed, any thread may ask it.
typedef struct {
    Bodies bodies; // copies, in no order
    Grid grid;
} BodyList;

void body_list_init(BodyList *list);
void body_list_free(BodyList *list);
void body_list_index(BodyList *list);

static inline void body_list_add(BodyList *list, const Bodies *bodies, uint32_t row) {
    bodies_add(&list->bodies, bodies_get(bodies, row));
}

// Lists rows of `list->bodies`, on any layer. Returns how many.
static inline uint32_t body_list_near(const BodyList *list, Vec2 point, float reach,
                                      uint32_t rows[NEAR_BODY_ROOM]) {
    return list->bodies.count ? grid_near(&list->grid, point, reach, rows, NEAR_BODY_ROOM) : 0;
}

// Half the length of a body's shadow on a line that runs along the unit vector `axis`.
static inline float body_extent(const Bodies *bodies, uint32_t row, Vec2 axis) {
    Vec2 heading = body_heading(bodies, row);
    return body_is_car(bodies, row) ? CAR_HALF_LENGTH * fabsf(vec_dot(heading, axis)) +
                                          CAR_HALF_WIDTH * fabsf(vec_cross(heading, axis))
                                    : PERSON_RADIUS;
}
