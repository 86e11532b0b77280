// Finds the stretches of a road that no other road crosses or overlaps.
#include "services/npc/paths/stretches.h"

#include "common/city/index.h"
#include "common/city/outline.h"
#include "common/city/roads.h"
#include "common/memory.h"
#include "common/model/capacity.h"

#include <stdlib.h>

// A long segment is tested in parts, so that each finds few roads near it.
#define PART_LENGTH 60.0F
// Segments that are this short together make one part, so that a metre of road has few parts.
#define JOINED_LENGTH 0.5F
// Parts of one road that are further apart than this, along it, can cross each other.
#define LOOP_LENGTH 30.0F
// Parts that are shorter than this share one search for the segments near them.
#define SHARED_LENGTH 8.0F

void stretches_add(Stretches *list, float from, float to) {
    list->items = memory_reserve(list->items, &list->capacity, list->count + 1, sizeof(RoadStretch));
    list->items[list->count++] = (RoadStretch){from, to};
}

static void widen(RoadStretch *stretch, float from, float to) {
    if (from <= to) {
        *stretch = (RoadStretch){float_min(stretch->from, from), float_max(stretch->to, to)};
    }
}

static void widen_by_disc(RoadStretch *stretch, Vec2 centre, float radius) {
    float squared = radius * radius - centre.y * centre.y;
    if (squared > 0) {
        widen(stretch, centre.x - sqrtf(squared), centre.x + sqrtf(squared));
    }
}

static void widen_by_edge(RoadStretch *stretch, Vec2 a, Vec2 b) {
    if ((a.y < 0) != (b.y < 0)) {
        float x = a.x + (b.x - a.x) * a.y / (a.y - b.y);
        widen(stretch, x, x);
    }
}

// The part of the x axis that is within `radius` of a segment. It is empty if `from` is past `to`.
static RoadStretch axis_near(Vec2 a, Vec2 b, float radius) {
    RoadStretch stretch = {INFINITY, -INFINITY};
    if (float_min(a.y, b.y) < radius && float_max(a.y, b.y) > -radius) {
        Vec2 side = vec_scale(vec_left(vec_unit(vec_sub(b, a))), radius);
        widen_by_disc(&stretch, a, radius);
        widen_by_disc(&stretch, b, radius);
        widen_by_edge(&stretch, vec_add(a, side), vec_add(b, side));
        widen_by_edge(&stretch, vec_sub(a, side), vec_sub(b, side));
    }
    return stretch;
}

static Vec2 seen_from(const LinePart *part, Vec2 point) {
    Vec2 apart = vec_sub(point, part->start);
    return vec(vec_dot(part->direction, apart), vec_cross(part->direction, apart));
}

RoadStretch stretch_near(const LinePart *part, Vec2 a, Vec2 b, float radius) {
    a = seen_from(part, a);
    b = seen_from(part, b);
    if (float_max(a.x, b.x) <= -radius || float_min(a.x, b.x) >= part->length + radius) {
        return (RoadStretch){INFINITY, -INFINITY};
    }
    RoadStretch near = axis_near(a, b, radius);
    return (RoadStretch){part->along + float_max(near.from, 0),
                         part->along + float_min(near.to, part->length)};
}

bool road_next_part(const City *city, uint32_t road, LinePart *part) {
    if (part->segment + 1 >= city->roads.point_count[road]) {
        return false;
    }
    uint32_t point = city->roads.first_point[road] + part->segment;
    uint32_t end = point + 1, last = city->roads.first_point[road] + city->roads.point_count[road] - 1;
    while (end < last && city->points.along[end + 1] - city->points.along[point] <= JOINED_LENGTH) {
        end++;
    }
    Vec2 start = road_point_position(&city->points, point);
    Vec2 span = vec_sub(road_point_position(&city->points, end), start);
    uint32_t parts = (uint32_t)(vec_length(span) / PART_LENGTH) + 1;
    part->direction = vec_unit(span);
    part->length = vec_length(span) / (float)parts;
    part->start = vec_along(start, part->direction, (float)part->number * part->length);
    part->along = city->points.along[point] + (float)part->number * part->length;
    part->number = (part->number + 1) % parts;
    part->segment += part->number == 0 ? end - point : 0;
    return true;
}

static bool roads_can_meet(const Roads *roads, uint32_t a, uint32_t b) {
    return roads->layer[a] == roads->layer[b] || roads->from[a] == roads->from[b] ||
           roads->from[a] == roads->to[b] || roads->to[a] == roads->from[b] || roads->to[a] == roads->to[b];
}

// The segments that may take something of a span of a road.
typedef struct {
    const City *city;
    const Clearance *clearance;
    uint32_t road;
    RoadStretch span;
    Vec2 centre;
    float reach; // from the centre, to the edge of another carriageway
    uint32_t *segments;
    size_t count, capacity;
} NearSegments;

// Whether a segment is of the same road, and too near along it to both places to be crossing them.
static bool runs_on_from(const NearSegments *near, uint32_t segment, float first, float last) {
    const RoadPoints *points = &near->city->points;
    return points->road[segment] == near->road && points->along[segment] < first + LOOP_LENGTH &&
           points->along[segment + 1] > last - LOOP_LENGTH;
}

static inline bool list_segment(uint32_t segment, void *context) {
    NearSegments *near = context;
    const City *city = near->city;
    uint32_t other = city->points.road[segment];
    float reach = near->reach + city->roads.half_width[other];
    if (!runs_on_from(near, segment, near->span.from, near->span.to) &&
        point_to_segment_squared(near->centre, road_point_position(&city->points, segment),
                                 road_point_position(&city->points, segment + 1)) <= reach * reach &&
        (!near->clearance->traffic_only || road_carries_traffic(city, other)) &&
        roads_can_meet(&city->roads, near->road, other)) {
        near->segments =
            memory_reserve(near->segments, &near->capacity, near->count + 1, sizeof *near->segments);
        near->segments[near->count++] = segment;
    }
    return true;
}

static void find_near_segments(NearSegments *near, const LinePart *part, float widest) {
    const Clearance *clearance = near->clearance;
    float length = float_max(part->length, SHARED_LENGTH);
    near->span = (RoadStretch){part->along, part->along + length};
    near->centre = road_spot(near->city, near->road, part->along + length / 2).position;
    near->reach = length / 2 + float_max(fabsf(clearance->offsets[0]), fabsf(clearance->offsets[1])) +
                  clearance->margin;
    near->count = 0;
    cells_visit(&near->city->index->segments, patch_around(near->centre, near->reach + widest), list_segment,
                near);
}

static void take_by_segments(Stretches *taken, const NearSegments *near, LinePart part, float offset) {
    const RoadPoints *points = &near->city->points;
    part.start = vec_along(part.start, vec_left(part.direction), offset);
    for (size_t i = 0; i < near->count; i++) {
        uint32_t segment = near->segments[i];
        if (runs_on_from(near, segment, part.along + part.length, part.along)) {
            continue;
        }
        float radius = near->city->roads.half_width[points->road[segment]] + near->clearance->margin;
        RoadStretch close = stretch_near(&part, road_point_position(points, segment),
                                         road_point_position(points, segment + 1), radius);
        if (close.from <= close.to) {
            stretches_add(taken, close.from - near->clearance->slack, close.to + near->clearance->slack);
        }
    }
}

void stretches_add_taken(Stretches *taken, const City *city, uint32_t road, const Clearance *clearance,
                         float widest) {
    NearSegments near = {.city = city, .clearance = clearance, .road = road};
    for (LinePart part = {0}; road_next_part(city, road, &part);) {
        if (part.along + part.length > near.span.to) {
            find_near_segments(&near, &part, widest);
        }
        take_by_segments(taken, &near, part, clearance->offsets[0]);
        if (clearance->offsets[1] != clearance->offsets[0]) {
            take_by_segments(taken, &near, part, clearance->offsets[1]);
        }
    }
    free(near.segments);
}

// Ties may fall either way: only the union of the stretches is used.
static int compare_starts(const void *a, const void *b) {
    float first = ((const RoadStretch *)a)->from, second = ((const RoadStretch *)b)->from;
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
    qsort(taken->items, taken->count, sizeof(RoadStretch), compare_starts);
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
