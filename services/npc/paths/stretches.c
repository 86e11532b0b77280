// Finds the stretches of a road that no other road crosses or overlaps.
#include "services/npc/paths/stretches.h"

#include "common/city/roads.h"
#include "common/memory.h"

#include <stdlib.h>

// A long segment is tested in parts, so that each finds few roads near it.
#define PART_LENGTH 60.0F
// Parts of one road that are further apart than this, along it, can cross each other.
#define LOOP_LENGTH 30.0F
enum { MOST_NEIGHBOURS = 256 };

void stretches_add(Stretches *list, float from, float to) {
    list->items = memory_reserve(list->items, &list->capacity, list->count + 1, sizeof(Stretch));
    list->items[list->count++] = (Stretch){from, to};
}

static void widen(Stretch *stretch, float from, float to) {
    if (from <= to) {
        *stretch = (Stretch){float_min(stretch->from, from), float_max(stretch->to, to)};
    }
}

static void widen_by_disc(Stretch *stretch, Vec2 centre, float radius) {
    float squared = radius * radius - centre.y * centre.y;
    if (squared > 0) {
        widen(stretch, centre.x - sqrtf(squared), centre.x + sqrtf(squared));
    }
}

static void widen_by_edge(Stretch *stretch, Vec2 a, Vec2 b) {
    if ((a.y < 0) != (b.y < 0)) {
        float x = a.x + (b.x - a.x) * a.y / (a.y - b.y);
        widen(stretch, x, x);
    }
}

// The part of the x axis that is within `radius` of a segment. It is empty if `from` is past `to`.
static Stretch axis_near(Vec2 a, Vec2 b, float radius) {
    Stretch stretch = {INFINITY, -INFINITY};
    if (float_min(a.y, b.y) < radius && float_max(a.y, b.y) > -radius) {
        Vec2 side = vec_scale(vec_left(vec_unit(vec_sub(b, a))), radius);
        widen_by_disc(&stretch, a, radius);
        widen_by_disc(&stretch, b, radius);
        widen_by_edge(&stretch, vec_add(a, side), vec_add(b, side));
        widen_by_edge(&stretch, vec_sub(a, side), vec_sub(b, side));
    }
    return stretch;
}

static Vec2 seen_from(const Part *part, Vec2 point) {
    Vec2 apart = vec_sub(point, part->start);
    return vec(vec_dot(part->direction, apart), vec_cross(part->direction, apart));
}

Stretch stretch_near(const Part *part, Vec2 a, Vec2 b, float radius) {
    a = seen_from(part, a);
    b = seen_from(part, b);
    if (float_max(a.x, b.x) <= -radius || float_min(a.x, b.x) >= part->length + radius) {
        return (Stretch){INFINITY, -INFINITY};
    }
    Stretch near = axis_near(a, b, radius);
    return (Stretch){part->along + float_max(near.from, 0), part->along + float_min(near.to, part->length)};
}

static void take_by_road(Stretches *taken, const City *city, const Part *part, uint32_t road, uint32_t other,
                         const Clearance *clearance) {
    float radius = city->roads.half_width[other] + clearance->margin;
    uint32_t first = city->roads.first_point[other];
    int lines = clearance->offsets[0] == clearance->offsets[1] ? 1 : 2;
    for (int line = 0; line < lines; line++) {
        Part shifted = *part;
        shifted.start = vec_along(part->start, vec_left(part->direction), clearance->offsets[line]);
        for (uint32_t point = first + 1; point < first + city->roads.point_count[other]; point++) {
            const float *along = &city->points.along[point - 1];
            if (other == road && along[0] < part->along + part->length + LOOP_LENGTH &&
                along[1] > part->along - LOOP_LENGTH) {
                continue;
            }
            Stretch near = stretch_near(&shifted, road_point_position(&city->points, point - 1),
                                        road_point_position(&city->points, point), radius);
            if (near.from <= near.to) {
                stretches_add(taken, near.from - clearance->slack, near.to + clearance->slack);
            }
        }
    }
}

static bool roads_can_meet(const Roads *roads, uint32_t a, uint32_t b) {
    return roads->layer[a] == roads->layer[b] || roads->from[a] == roads->from[b] ||
           roads->from[a] == roads->to[b] || roads->to[a] == roads->from[b] || roads->to[a] == roads->to[b];
}

static void take_by_neighbours(Stretches *taken, const City *city, uint32_t road, const Part *part,
                               const Clearance *clearance, float widest) {
    float side = float_max(fabsf(clearance->offsets[0]), fabsf(clearance->offsets[1]));
    float reach = vec_length(vec(part->length / 2, side)) + widest + clearance->margin;
    uint32_t near[MOST_NEIGHBOURS];
    uint32_t count = roads_near(city, vec_along(part->start, part->direction, part->length / 2), reach, near,
                                MOST_NEIGHBOURS);
    for (uint32_t i = 0; i < count; i++) {
        bool counts = (city->roads.flags[near[i]] & clearance->flags) == clearance->flags;
        if (counts && roads_can_meet(&city->roads, road, near[i])) {
            take_by_road(taken, city, part, road, near[i], clearance);
        }
    }
}

void stretches_add_taken(Stretches *taken, const City *city, uint32_t road, const Clearance *clearance,
                         float widest) {
    const RoadPoints *points = &city->points;
    uint32_t first = city->roads.first_point[road];
    for (uint32_t point = first; point + 1 < first + city->roads.point_count[road]; point++) {
        Vec2 start = vec(points->x[point], points->y[point]);
        Vec2 span = vec_sub(vec(points->x[point + 1], points->y[point + 1]), start);
        int parts = (int)(vec_length(span) / PART_LENGTH) + 1;
        Part part = {.direction = vec_unit(span), .length = vec_length(span) / (float)parts};
        for (int i = 0; i < parts; i++) {
            part.start = vec_along(start, part.direction, (float)i * part.length);
            part.along = points->along[point] + (float)i * part.length;
            take_by_neighbours(taken, city, road, &part, clearance, widest);
        }
    }
}

// Ties may fall either way: only the union of the stretches is used.
static int compare_starts(const void *a, const void *b) {
    float first = ((const Stretch *)a)->from, second = ((const Stretch *)b)->from;
    return (first > second) - (first < second);
}

static void add_cut(Stretches *clear, float from, float to, const StretchSizes *sizes) {
    if (to - from < sizes->shortest) {
        return;
    }
    int parts = (int)((to - from) / sizes->longest) + 1;
    float pitch = (to - from + sizes->gap) / (float)parts;
    for (int i = 0; i < parts; i++) {
        stretches_add(clear, from + (float)i * pitch, from + (float)(i + 1) * pitch - sizes->gap);
    }
}

void stretches_add_rest(Stretches *clear, Stretches *taken, float length, const StretchSizes *sizes) {
    stretches_add(taken, length, length);
    qsort(taken->items, taken->count, sizeof(Stretch), compare_starts);
    float reached = 0;
    for (size_t i = 0; i < taken->count; i++) {
        add_cut(clear, reached, taken->items[i].from, sizes);
        reached = float_max(reached, taken->items[i].to);
    }
    taken->count = 0;
}

float stretches_widest_road(const City *city) {
    float widest = 0;
    for (uint32_t road = 0; road < city->roads.count; road++) {
        widest = float_max(widest, city->roads.half_width[road]);
    }
    return widest;
}
