// Boxes that are square to the axes.
#pragma once

#include "common/geometry.h"

typedef struct {
    Vec2 low, high;
} Bounds;

#define NO_BOUNDS ((Bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline Bounds bounds_with(Bounds bounds, Vec2 point) {
    return (Bounds){vec(float_min(bounds.low.x, point.x), float_min(bounds.low.y, point.y)),
                    vec(float_max(bounds.high.x, point.x), float_max(bounds.high.y, point.y))};
}
static inline Bounds bounds_grown(Bounds bounds, float margin) {
    return (Bounds){vec_sub(bounds.low, vec(margin, margin)), vec_add(bounds.high, vec(margin, margin))};
}
static inline bool bounds_hold(Bounds bounds, Vec2 point) {
    return point.x >= bounds.low.x && point.x <= bounds.high.x && point.y >= bounds.low.y &&
           point.y <= bounds.high.y;
}
static inline bool bounds_overlap(Bounds a, Bounds b) {
    return a.low.x < b.high.x && b.low.x < a.high.x && a.low.y < b.high.y && b.low.y < a.high.y;
}
static inline bool bounds_are_empty(Bounds bounds) {
    return bounds.low.x > bounds.high.x;
}
static inline Vec2 bounds_size(Bounds bounds) {
    return vec_sub(bounds.high, bounds.low);
}
static inline Vec2 bounds_middle(Bounds bounds) {
    return vec_mix(bounds.low, bounds.high, 0.5F);
}
