// Vectors and angles, with the same bits on every machine: only + - * / and square roots.
#pragma once

#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846
#define RADIANS_PER_DEGREE ((float)(PI / 180))

typedef struct {
    float x, y;
} Vec2;

// Unlike fminf and fmaxf, these are single instructions and treat -0 alike everywhere.
static inline float float_min(float a, float b) {
    return a < b ? a : b;
}
static inline float float_max(float a, float b) {
    return a > b ? a : b;
}
static inline float float_clamp(float value, float low, float high) {
    return float_min(float_max(value, low), high);
}

static inline Vec2 vec(float x, float y) {
    return (Vec2){x, y};
}
static inline Vec2 vec_add(Vec2 a, Vec2 b) {
    return vec(a.x + b.x, a.y + b.y);
}
static inline Vec2 vec_sub(Vec2 a, Vec2 b) {
    return vec(a.x - b.x, a.y - b.y);
}
static inline Vec2 vec_scale(Vec2 a, float factor) {
    return vec(a.x * factor, a.y * factor);
}
// `from`, moved `distance` times `direction`.
static inline Vec2 vec_along(Vec2 from, Vec2 direction, float distance) {
    return vec_add(from, vec_scale(direction, distance));
}
static inline Vec2 vec_mix(Vec2 a, Vec2 b, float share) {
    return vec_along(a, vec_sub(b, a), share);
}
// A quarter turn anticlockwise.
static inline Vec2 vec_left(Vec2 a) {
    return vec(-a.y, a.x);
}
static inline float vec_dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}
// Positive when `b` points to the left of `a`.
static inline float vec_cross(Vec2 a, Vec2 b) {
    return a.x * b.y - a.y * b.x;
}
static inline float vec_length(Vec2 a) {
    return sqrtf(vec_dot(a, a));
}
static inline float vec_distance_squared(Vec2 a, Vec2 b) {
    return vec_dot(vec_sub(a, b), vec_sub(a, b));
}
static inline float vec_distance(Vec2 a, Vec2 b) {
    return sqrtf(vec_distance_squared(a, b));
}

// `a` at length 1, or east if it has no length.
static inline Vec2 vec_unit(Vec2 a) {
    float length = vec_length(a);
    return length > 1e-9F ? vec(a.x / length, a.y / length) : vec(1, 0);
}

// `a` turned by the angle of the unit vector `turn`.
static inline Vec2 vec_rotate(Vec2 a, Vec2 turn) {
    return vec(a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x);
}

// How far from `a` to `b`, 0 to 1, the segment comes nearest to `point`.
static inline float segment_nearest_share(Vec2 a, Vec2 b, Vec2 point) {
    Vec2 span = vec_sub(b, a);
    float squared = vec_dot(span, span);
    return squared > 0 ? float_clamp(vec_dot(vec_sub(point, a), span) / squared, 0, 1) : 0;
}

// Whether segment a-b touches c-d, and how far from `a` to `b`, 0 to 1. Parallel segments never do.
bool segments_cross(Vec2 a, Vec2 b, Vec2 c, Vec2 d, float *share);

// In radians, and right to 1e-12.
double exact_sine(double angle);
double exact_cosine(double angle);
double exact_arctangent(double y, double x);

Vec2 vec_from_angle(float radians);
// From -pi to pi, anticlockwise from east.
float vec_angle(Vec2 a);
