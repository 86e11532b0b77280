// Shapes with holes, and cutting convex bites out of them.
#pragma once

#include "orchestrator/inputs/maps/draft.h"

// Cutting needs more digits than a city keeps.
typedef struct {
    double x, y;
} Point;

// Closed rings with the inside to their left. Ring r is points[ends[r - 1]] up to points[ends[r]].
// All zeros is an empty shape.
typedef struct {
    Point *points;
    uint32_t *ends;
    size_t point_count, ring_count, point_room, ring_room;
} Shape;

void shape_clear(Shape *shape);
void shape_free(Shape *shape);

void shape_add_point(Shape *shape, Point point);
// Makes a ring of the points added since the last, or drops them if they are fewer than three.
void shape_close_ring(Shape *shape);
// Turns each ring to run as a hole if it lies inside an odd number of others, and as an outline if not.
void shape_orient_by_depth(Shape *shape);
// Negative for a hole.
double shape_ring_area(const Shape *shape, size_t ring);

static inline uint32_t shape_ring_start(const Shape *shape, size_t ring) {
    return ring ? shape->ends[ring - 1] : 0;
}
// The point after `point` in its ring.
static inline Point shape_next(const Shape *shape, size_t ring, uint32_t point) {
    return shape->points[point + 1 < shape->ends[ring] ? point + 1 : shape_ring_start(shape, ring)];
}

bool shape_holds(const Shape *shape, Point point);

// Adds each outline, with its holes, as a building, to the centimetre. It leaves out those that are on
// average thinner than `thinnest`, and returns how many it added.
uint32_t shape_add_buildings(const Shape *shape, double thinnest, Draft *draft);
// Adds each outline as a park, which has no holes.
void shape_add_parks(const Shape *shape, Draft *draft);

enum { BITE_CORNERS = 8 };
// Convex and anticlockwise.
typedef struct {
    Point corners[BITE_CORNERS];
} Bite;

// Makes `rest` what is left of the shape. A shape that crosses itself,
// or that has an edge along one of the bite's, may leave some of the bite standing.
void shape_subtract(const Shape *shape, const Bite *bite, Shape *rest);
