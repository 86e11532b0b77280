// Cuts a bite from a shape, after Weiler and Atherton: the stretches of its rings that lie outside the
// bite are joined up again along the bite's rim.
#include "common/memory.h"
#include "orchestrator/inputs/maps/shape.h"

#include <stdlib.h>

// A place on the rim is the number of a side, plus the share of the way along it.
typedef struct {
    uint32_t first, end; // in the cut's points
    double leaves_rim, meets_rim;
    bool is_joined;
} RingStretch;

typedef struct {
    const Bite *bite;
    Shape loose; // only points
    RingStretch *stretches;
    size_t count, room;
} Cut;

// The part of an edge that is within the bite: from and to what share of it, and through which sides.
typedef struct {
    double enters, leaves;
    uint32_t entry_side, exit_side;
} Passage;

// Positive on the bite's side.
static double depth_behind(const Bite *bite, uint32_t side, Point point) {
    Point from = bite->corners[side], to = bite->corners[(side + 1) % BITE_CORNERS];
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

static bool bite_holds(const Bite *bite, Point point) {
    for (uint32_t side = 0; side < BITE_CORNERS; side++) {
        if (depth_behind(bite, side, point) <= 0) {
            return false;
        }
    }
    return true;
}

// An end that is inside gives a share beyond 0 to 1. False if the edge stays outside.
static bool find_passage(const Bite *bite, Point from, Point to, Passage *passage) {
    *passage = (Passage){.enters = -1, .leaves = 2};
    for (uint32_t side = 0; side < BITE_CORNERS; side++) {
        double before = depth_behind(bite, side, from), after = depth_behind(bite, side, to);
        if (before <= 0 && after <= 0) {
            return false;
        }
        if (before <= 0 && before / (before - after) > passage->enters) {
            passage->enters = before / (before - after);
            passage->entry_side = side;
        } else if (after <= 0 && before / (before - after) < passage->leaves) {
            passage->leaves = before / (before - after);
            passage->exit_side = side;
        }
    }
    return passage->enters < passage->leaves;
}

// Adds the point at which an edge crosses a side, and returns its place on the rim.
static double add_crossing(Cut *cut, Point from, Point to, double share, uint32_t side) {
    Point point = {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
    Point a = cut->bite->corners[side], b = cut->bite->corners[(side + 1) % BITE_CORNERS];
    shape_add_point(&cut->loose, point);
    return side + ((point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y)) /
                      ((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

// The first edge of the ring that comes out of the bite, or NO_ROW.
static uint32_t first_exit(const Shape *shape, size_t ring, const Bite *bite) {
    for (uint32_t point = shape_ring_start(shape, ring); point < shape->ends[ring]; point++) {
        Passage passage;
        if (find_passage(bite, shape->points[point], shape_next(shape, ring, point), &passage) &&
            passage.leaves <= 1) {
            return point;
        }
    }
    return NO_ROW;
}

// Goes round from that edge's exit to its entry, so that every stretch that starts also ends.
static void split_ring(Cut *cut, const Shape *shape, size_t ring, uint32_t first) {
    uint32_t start = shape_ring_start(shape, ring), count = shape->ends[ring] - start;
    RingStretch stretch = {0};
    for (uint32_t step = 0; step <= count; step++) {
        uint32_t point = start + (first - start + step) % count;
        Point from = shape->points[point], to = shape_next(shape, ring, point);
        Passage passage;
        if (!find_passage(cut->bite, from, to, &passage)) {
            shape_add_point(&cut->loose, to);
            continue;
        }
        if (step > 0 && passage.enters >= 0) {
            stretch.meets_rim = add_crossing(cut, from, to, passage.enters, passage.entry_side);
            stretch.end = (uint32_t)cut->loose.point_count;
            MEMORY_APPEND(cut->stretches, cut->count, cut->room, stretch);
        }
        if (step < count && passage.leaves <= 1) {
            stretch.first = (uint32_t)cut->loose.point_count;
            stretch.leaves_rim = add_crossing(cut, from, to, passage.leaves, passage.exit_side);
            shape_add_point(&cut->loose, to);
        }
    }
}

static double clockwise_gap(double from, double to) {
    return from >= to ? from - to : from - to + BITE_CORNERS;
}

// The stretch that leaves the rim next, going clockwise: one not yet joined, or the ring's first.
static RingStretch *next_stretch(const Cut *cut, double place, RingStretch *first) {
    RingStretch *next = first;
    for (RingStretch *other = cut->stretches; other < cut->stretches + cut->count; other++) {
        if (!other->is_joined &&
            clockwise_gap(place, other->leaves_rim) < clockwise_gap(place, next->leaves_rim)) {
            next = other;
        }
    }
    return next;
}

static void join_ring(const Cut *cut, RingStretch *first, Shape *rest) {
    for (RingStretch *stretch = first; !stretch->is_joined;) {
        stretch->is_joined = true;
        for (uint32_t point = stretch->first; point < stretch->end; point++) {
            shape_add_point(rest, cut->loose.points[point]);
        }
        double place = stretch->meets_rim;
        stretch = next_stretch(cut, place, first);
        double gap = clockwise_gap(place, stretch->leaves_rim);
        for (int corner = (int)place; place - corner < gap; corner--) {
            shape_add_point(rest, cut->bite->corners[(corner + 2 * BITE_CORNERS) % BITE_CORNERS]);
        }
    }
    shape_close_ring(rest);
}

static void copy_ring(const Shape *shape, size_t ring, Shape *rest) {
    for (uint32_t point = shape_ring_start(shape, ring); point < shape->ends[ring]; point++) {
        shape_add_point(rest, shape->points[point]);
    }
    shape_close_ring(rest);
}

void shape_subtract(const Shape *shape, const Bite *bite, Shape *rest) {
    Cut cut = {.bite = bite};
    shape_clear(rest);
    for (size_t ring = 0; ring < shape->ring_count; ring++) {
        uint32_t exit = first_exit(shape, ring, bite);
        if (exit != NO_ROW) {
            split_ring(&cut, shape, ring, exit);
        } else if (!bite_holds(bite, shape->points[shape_ring_start(shape, ring)])) {
            copy_ring(shape, ring, rest);
        }
    }
    for (size_t stretch = 0; stretch < cut.count; stretch++) {
        join_ring(&cut, &cut.stretches[stretch], rest);
    }
    if (cut.count == 0 && shape_holds(shape, bite->corners[0])) {
        for (uint32_t corner = BITE_CORNERS; corner-- > 0;) {
            shape_add_point(rest, bite->corners[corner]);
        }
        shape_close_ring(rest);
    }
    shape_free(&cut.loose);
    free(cut.stretches);
}
