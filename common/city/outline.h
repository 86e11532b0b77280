// Distances to edges, and the insides of outlines.
#pragma once

#include "common/geometry.h"

static inline float point_to_segment_squared(Vec2 point, Vec2 from, Vec2 to) {
    float share = segment_nearest_share(from, to, point);
    // Measured from the segment's ends, which keeps precision far from the origin and is exact at both.
    Vec2 gap = vec_sub(vec_sub(point, from), vec_scale(vec_sub(to, from), share));
    return share < 1 ? vec_dot(gap, gap) : vec_distance_squared(point, to);
}

// Whether a ray going east from the point crosses the edge. An outline holds the point if an odd number do.
static inline bool edge_is_east_of(Vec2 point, Vec2 from, Vec2 to) {
    return (from.y > point.y) != (to.y > point.y) &&
           (vec_cross(vec_sub(to, from), vec_sub(point, from)) > 0) == (to.y > from.y);
}
