// Bites each nearby clearing out of each building, and checks what is left.
#include "orchestrator/inputs/maps/clearing.h"

#include "common/city/cells.h"
#include "common/city/outline.h"
#include "common/memory.h"
#include "common/random.h"
#include "orchestrator/inputs/maps/shape.h"

#include <stdlib.h>

#define CELL_SIDE 64.0F
// A bite is wider than its clearing by more than corners are rounded, and by a little more of its own,
// so that the bites of a straight road do not share an edge.
#define BITE_MARGIN 0.04
#define BITE_SCATTER 0.004
#define OCTAGON_SIDE 0.41421356 // half of one, around a unit circle
#define THINNEST_REMNANT 0.6

typedef struct {
    const Clearings *clearings;
    Bounds bounds; // of the building
    uint32_t *near;
    size_t near_count, near_room;
    Shape shape, spare;
} Cutter;

void clearings_add(Clearings *clearings, Clearing clearing) {
    MEMORY_APPEND(clearings->items, clearings->count, clearings->room, clearing);
}

static bool patch_of(const void *source, uint32_t item, Patch *patch) {
    Clearing clearing = ((const Clearing *)source)[item];
    *patch = (Patch){.from = clearing.from, .to = clearing.to, .reach = clearing.radius};
    return true;
}

static Bite bite_of(Clearing clearing, uint32_t number) {
    static const Point AROUND[BITE_CORNERS] = {{OCTAGON_SIDE, -1},  {1, -OCTAGON_SIDE}, {1, OCTAGON_SIDE},
                                               {OCTAGON_SIDE, 1},   {-OCTAGON_SIDE, 1}, {-1, OCTAGON_SIDE},
                                               {-1, -OCTAGON_SIDE}, {-OCTAGON_SIDE, -1}};
    double radius = clearing.radius + BITE_MARGIN + BITE_SCATTER * random_share(0, DRAWS_MAP, number, 0);
    Vec2 ahead = vec_unit(vec_sub(clearing.to, clearing.from));
    Bite bite;
    for (uint32_t corner = 0; corner < BITE_CORNERS; corner++) {
        Point step = AROUND[corner];
        Vec2 end = step.x > 0 ? clearing.to : clearing.from;
        bite.corners[corner] = (Point){end.x + radius * (step.x * ahead.x - step.y * ahead.y),
                                       end.y + radius * (step.x * ahead.y + step.y * ahead.x)};
    }
    return bite;
}

static Bounds bounds_of(Clearing clearing) {
    return bounds_grown(bounds_with((Bounds){clearing.from, clearing.from}, clearing.to), clearing.radius);
}

static bool note_near(uint32_t item, void *context) {
    Cutter *cutter = context;
    if (bounds_overlap(bounds_of(cutter->clearings->items[item]), cutter->bounds)) {
        MEMORY_APPEND(cutter->near, cutter->near_count, cutter->near_room, item);
    }
    return true;
}

static int compare_numbers(const void *one, const void *other) {
    uint32_t a = *(const uint32_t *)one, b = *(const uint32_t *)other;
    return (a > b) - (a < b);
}

static Vec2 narrowed(Point point) {
    return vec((float)point.x, (float)point.y);
}

static bool stands_in(const Shape *shape, Clearing clearing) {
    float squared = clearing.radius * clearing.radius;
    Bounds around = bounds_of(clearing);
    for (size_t ring = 0; ring < shape->ring_count; ring++) {
        for (uint32_t point = shape_ring_start(shape, ring); point < shape->ends[ring]; point++) {
            Vec2 from = narrowed(shape->points[point]), to = narrowed(shape_next(shape, ring, point));
            if (!bounds_overlap(bounds_with((Bounds){from, from}, to), around)) {
                continue;
            }
            if (point_to_segment_squared(from, clearing.from, clearing.to) < squared ||
                point_to_segment_squared(clearing.from, from, to) < squared ||
                point_to_segment_squared(clearing.to, from, to) < squared ||
                segments_cross(from, to, clearing.from, clearing.to, NULL)) {
                return true;
            }
        }
    }
    return shape_holds(shape, (Point){clearing.from.x, clearing.from.y});
}

static void load_building(Cutter *cutter, const City *city, uint32_t first_ring) {
    const Rings *rings = &city->rings;
    shape_clear(&cutter->shape);
    cutter->bounds = NO_BOUNDS;
    for (uint32_t ring = first_ring, end = rings_end(rings, first_ring); ring < end; ring++) {
        for (uint32_t corner = 0; corner < rings->corner_count[ring]; corner++) {
            Vec2 position = city_point(&city->corners, rings->first_corner[ring] + corner);
            shape_add_point(&cutter->shape, (Point){position.x, position.y});
            cutter->bounds = bounds_with(cutter->bounds, position);
        }
        shape_close_ring(&cutter->shape);
    }
}

static bool bite_near(Cutter *cutter) {
    bool is_cut = false;
    for (size_t row = 0; row < cutter->near_count; row++) {
        Clearing clearing = cutter->clearings->items[cutter->near[row]];
        if ((row == 0 || cutter->near[row] != cutter->near[row - 1]) && stands_in(&cutter->shape, clearing)) {
            Bite bite = bite_of(clearing, cutter->near[row]);
            shape_subtract(&cutter->shape, &bite, &cutter->spare);
            Shape rest = cutter->spare;
            cutter->spare = cutter->shape;
            cutter->shape = rest;
            is_cut = true;
        }
    }
    return is_cut;
}

// An outline that crosses itself cannot be cut, and goes whole: a road is always drivable.
static bool is_clear(const Cutter *cutter) {
    for (size_t row = 0; row < cutter->near_count; row++) {
        if (stands_in(&cutter->shape, cutter->clearings->items[cutter->near[row]])) {
            return false;
        }
    }
    return true;
}

static void cut_building(Cutter *cutter, const Cells *cells, Draft *draft) {
    cutter->near_count = 0;
    cells_visit(cells, (Patch){.from = cutter->bounds.low, .to = cutter->bounds.high, .is_box = true},
                note_near, cutter);
    if (cutter->near_count > 1) {
        qsort(cutter->near, cutter->near_count, sizeof *cutter->near, compare_numbers);
    }
    if (!bite_near(cutter)) {
        shape_add_buildings(&cutter->shape, 0, draft);
    } else if (is_clear(cutter) && shape_add_buildings(&cutter->shape, THINNEST_REMNANT, draft) > 0) {
        draft->left_out.cut_buildings++;
    } else {
        draft->left_out.covered_buildings++;
    }
}

void clearings_cut_buildings(const Clearings *clearings, const City *city, Draft *draft) {
    Cells cells;
    Cutter cutter = {.clearings = clearings};
    cells_build(&cells, clearings->items, (uint32_t)clearings->count, patch_of, CELL_SIDE);
    for (uint32_t ring = 0; ring < city->rings.count; ring = rings_end(&city->rings, ring)) {
        load_building(&cutter, city, ring);
        cut_building(&cutter, &cells, draft);
    }
    cells_free(&cells);
    shape_free(&cutter.shape);
    shape_free(&cutter.spare);
    free(cutter.near);
}
