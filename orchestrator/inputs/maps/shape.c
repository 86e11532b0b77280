// Builds shapes, and sorts their rings into buildings.
#include "orchestrator/inputs/maps/shape.h"

#include "common/memory.h"

#include <stdlib.h>

void shape_clear(Shape *shape) {
    shape->point_count = shape->ring_count = 0;
}

void shape_free(Shape *shape) {
    free(shape->points);
    free(shape->ends);
}

void shape_add_point(Shape *shape, Point point) {
    MEMORY_APPEND(shape->points, shape->point_count, shape->point_room, point);
}

void shape_close_ring(Shape *shape) {
    uint32_t start = shape_ring_start(shape, shape->ring_count);
    if (shape->point_count - start < 3) {
        shape->point_count = start;
        return;
    }
    MEMORY_APPEND(shape->ends, shape->ring_count, shape->ring_room, (uint32_t)shape->point_count);
}

double shape_ring_area(const Shape *shape, size_t ring) {
    double twice = 0;
    for (uint32_t point = shape_ring_start(shape, ring); point < shape->ends[ring]; point++) {
        Point from = shape->points[point], to = shape_next(shape, ring, point);
        twice += (from.x - to.x) * (from.y + to.y);
    }
    return twice / 2;
}

static double ring_length(const Shape *shape, size_t ring) {
    double length = 0;
    for (uint32_t point = shape_ring_start(shape, ring); point < shape->ends[ring]; point++) {
        Point from = shape->points[point], to = shape_next(shape, ring, point);
        length += sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
    }
    return length;
}

static void reverse_ring(Shape *shape, size_t ring) {
    Point *first = shape->points + shape_ring_start(shape, ring);
    for (Point *last = shape->points + shape->ends[ring] - 1; first < last; first++, last--) {
        Point kept = *first;
        *first = *last;
        *last = kept;
    }
}

static bool ring_holds(const Shape *shape, size_t ring, Point at) {
    bool inside = false;
    for (uint32_t point = shape_ring_start(shape, ring); point < shape->ends[ring]; point++) {
        Point from = shape->points[point], to = shape_next(shape, ring, point);
        double side = (to.x - from.x) * (at.y - from.y) - (to.y - from.y) * (at.x - from.x);
        inside ^= (from.y > at.y) != (to.y > at.y) && (side > 0) == (to.y > from.y);
    }
    return inside;
}

bool shape_holds(const Shape *shape, Point point) {
    bool inside = false;
    for (size_t ring = 0; ring < shape->ring_count; ring++) {
        inside ^= ring_holds(shape, ring, point);
    }
    return inside;
}

// Rings may touch at a corner, so this is the point that tells whether one is inside another.
static Point middle_of_first_edge(const Shape *shape, size_t ring) {
    const Point *edge = shape->points + shape_ring_start(shape, ring);
    return (Point){(edge[0].x + edge[1].x) / 2, (edge[0].y + edge[1].y) / 2};
}

void shape_orient_by_depth(Shape *shape) {
    for (size_t ring = 0; ring < shape->ring_count; ring++) {
        bool is_hole = false;
        for (size_t other = 0; other < shape->ring_count; other++) {
            is_hole ^= other != ring && ring_holds(shape, other, middle_of_first_edge(shape, ring));
        }
        if ((shape_ring_area(shape, ring) < 0) != is_hole) {
            reverse_ring(shape, ring);
        }
    }
}

// The smallest outline around a hole.
static size_t outline_of_hole(const Shape *shape, const double *areas, size_t hole) {
    Point middle = middle_of_first_edge(shape, hole);
    size_t best = hole;
    for (size_t ring = 0; ring < shape->ring_count; ring++) {
        if (areas[ring] > -areas[hole] && (best == hole || areas[ring] < areas[best]) &&
            ring_holds(shape, ring, middle)) {
            best = ring;
        }
    }
    return best;
}

typedef bool OutlineAdder(Draft *draft, const Vec2 *outline, size_t count);

static bool add_ring(const Shape *shape, size_t ring, OutlineAdder *add, Draft *draft) {
    uint32_t start = shape_ring_start(shape, ring), count = shape->ends[ring] - start;
    Vec2 *outline = memory_resize(NULL, count, sizeof *outline);
    for (uint32_t point = 0; point < count; point++) {
        outline[point] = to_centimetres(shape->points[start + point].x, shape->points[start + point].y);
    }
    bool added = add(draft, outline, count);
    free(outline);
    return added;
}

uint32_t shape_add_buildings(const Shape *shape, double thinnest, Draft *draft) {
    double *areas = memory_zeroed(shape->ring_count, sizeof *areas);
    size_t *outlines = memory_zeroed(shape->ring_count, sizeof *outlines);
    for (size_t ring = 0; ring < shape->ring_count; ring++) {
        areas[ring] = shape_ring_area(shape, ring);
    }
    for (size_t ring = 0; ring < shape->ring_count; ring++) {
        outlines[ring] = areas[ring] < 0 ? outline_of_hole(shape, areas, ring) : ring;
    }
    uint32_t added = 0;
    for (size_t ring = 0; ring < shape->ring_count; ring++) {
        if (2 * areas[ring] <= thinnest * ring_length(shape, ring) ||
            !add_ring(shape, ring, draft_add_building, draft)) {
            continue;
        }
        added++;
        for (size_t hole = 0; hole < shape->ring_count; hole++) {
            if (hole != ring && outlines[hole] == ring) {
                add_ring(shape, hole, draft_add_hole, draft);
            }
        }
    }
    free(areas);
    free(outlines);
    return added;
}

void shape_add_parks(const Shape *shape, Draft *draft) {
    for (size_t ring = 0; ring < shape->ring_count; ring++) {
        if (shape_ring_area(shape, ring) > 0) {
            add_ring(shape, ring, draft_add_park, draft);
        }
    }
}
