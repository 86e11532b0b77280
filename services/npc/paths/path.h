// Paths: the lines that cars and pedestrians follow, and how to keep one's place on them.
#pragma once

#include "common/geometry.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    Vec2 position;
    float along; // from the path's start
    float speed; // the fastest that a car may pass, for this bend and those later on the path
} PathPoint;

// The points of many paths. A zeroed store is empty.
typedef struct {
    PathPoint *items;
    size_t count, capacity;
} PathPoints;

typedef struct {
    uint32_t first_point;
    float length;
    uint16_t segments; // at least one, and none is of length 0
    int8_t low_layer, high_layer;
} Path;

// A place beside a path.
typedef struct {
    float along;  // may be before the start or past the end
    float offset; // to the left
    Vec2 direction;
    uint32_t segment;
} PathPlace;

static inline const PathPoint *path_points(const PathPoints *store, const Path *path) {
    return store->items + path->first_point;
}

static inline Vec2 path_direction(const PathPoint *from) {
    return vec_scale(vec_sub(from[1].position, from->position), 1 / (from[1].along - from->along));
}

static inline bool path_is_on_layer(const Path *path, int layer) {
    return layer >= path->low_layer && layer <= path->high_layer;
}

static inline PathPlace path_beside(const PathPoint *points, uint32_t segment, Vec2 position) {
    Vec2 direction = path_direction(&points[segment]);
    Vec2 from_start = vec_sub(position, points[segment].position);
    return (PathPlace){points[segment].along + vec_dot(from_start, direction),
                       vec_cross(direction, from_start), direction, segment};
}

// Where something is now that was last beside `segment`, and has not gone back.
static inline PathPlace path_follow(const PathPoints *store, const Path *path, uint32_t segment,
                                    Vec2 position) {
    const PathPoint *points = path_points(store, path);
    PathPlace place = path_beside(points, segment, position);
    while (place.segment + 1 < path->segments && place.along > points[place.segment + 1].along) {
        place = path_beside(points, place.segment + 1, position);
    }
    return place;
}

// The segment that holds `along`, which is `segment` or a later one.
static inline uint32_t path_segment_at(const PathPoints *store, const Path *path, uint32_t segment,
                                       float along) {
    const PathPoint *points = path_points(store, path);
    while (segment + 1 < path->segments && along > points[segment + 1].along) {
        segment++;
    }
    return segment;
}

// The point `offset` to the left at `along`, which is on `segment` or a later one. The ends run on straight.
static inline Vec2 path_position(const PathPoints *store, const Path *path, uint32_t segment, float along,
                                 float offset) {
    const PathPoint *from = &path_points(store, path)[path_segment_at(store, path, segment, along)];
    Vec2 direction = path_direction(from);
    return vec_along(vec_along(from->position, direction, along - from->along), vec_left(direction), offset);
}

static inline Vec2 path_start(const PathPoints *store, const Path *path) {
    return path_points(store, path)->position;
}
static inline Vec2 path_end(const PathPoints *store, const Path *path) {
    return path_points(store, path)[path->segments].position;
}
static inline Vec2 path_start_direction(const PathPoints *store, const Path *path) {
    return path_direction(path_points(store, path));
}
static inline Vec2 path_end_direction(const PathPoints *store, const Path *path) {
    return path_direction(&path_points(store, path)[path->segments - 1]);
}

// Searches the whole path. `distance` is to its nearest point.
PathPlace path_nearest(const PathPoints *store, const Path *path, Vec2 position, float *distance);
// Adds the same line, the other way round.
Path path_add_reversed(PathPoints *store, const Path *path);
// Where `share` (0 to 1) falls among `count` running totals: the index, and the share of that entry.
uint32_t totals_find(const double *totals, uint32_t count, double share, float *rest);
