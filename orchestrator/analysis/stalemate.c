// Finds a stalemate by the smallest circle that holds the player's recent places.
#include "orchestrator/analysis/stalemate.h"

#include <string.h>

// In a longer gap between two places, the player may have been away and back.
enum { LONGEST_GAP_SECONDS = 5 };
#define ROUNDING 0.01F

typedef struct {
    Vec2 centre;
    float radius;
} Circle;

static bool holds(Circle circle, Vec2 point) {
    return vec_distance(circle.centre, point) <= circle.radius + ROUNDING;
}

static Circle circle_across(Vec2 a, Vec2 b) {
    return (Circle){vec_mix(a, b, 0.5F), vec_distance(a, b) / 2};
}

static Circle circle_through(Vec2 a, Vec2 b, Vec2 c) {
    Vec2 side = vec_sub(b, a);
    float cross = vec_cross(side, vec_sub(c, a));
    if (cross == 0) {
        return circle_across(vec_distance(a, c) > vec_distance(b, c) ? a : b, c);
    }
    Vec2 centre =
        vec_along(vec_mix(a, b, 0.5F), vec_left(side), vec_dot(vec_sub(c, a), vec_sub(c, b)) / (2 * cross));
    return (Circle){centre, vec_distance(centre, a)};
}

// The smallest that holds the first `count` points, with `edge` on it.
static Circle circle_with_edge(const Vec2 *points, uint32_t count, Vec2 edge) {
    Circle circle = {edge, 0};
    for (uint32_t second = 0; second < count; second++) {
        if (holds(circle, points[second])) {
            continue;
        }
        circle = circle_across(edge, points[second]);
        for (uint32_t third = 0; third < second; third++) {
            circle =
                holds(circle, points[third]) ? circle : circle_through(edge, points[second], points[third]);
        }
    }
    return circle;
}

static void forget_oldest(StalemateWatch *watch) {
    watch->count--;
    memmove(watch->ticks, watch->ticks + 1, watch->count * sizeof *watch->ticks);
    memmove(watch->places, watch->places + 1, watch->count * sizeof *watch->places);
}

bool stalemate_note(StalemateWatch *watch, uint32_t tick, uint32_t tick_rate, Vec2 position) {
    uint32_t gap = watch->count == 0 ? tick_rate : tick - watch->ticks[watch->count - 1];
    uint32_t span = STALEMATE_SECONDS * tick_rate;
    if (watch->found || gap < tick_rate) {
        return false;
    }
    watch->count = gap > LONGEST_GAP_SECONDS * tick_rate ? 0 : watch->count;
    while (watch->count == STALEMATE_PLACES || (watch->count > 1 && tick - watch->ticks[1] >= span)) {
        forget_oldest(watch);
    }
    watch->ticks[watch->count] = tick;
    watch->places[watch->count++] = position;
    if (tick - watch->ticks[0] < span) {
        return false;
    }
    Circle circle = {watch->places[0], 0};
    for (uint32_t i = 1; i < watch->count && circle.radius <= STALEMATE_METRES; i++) {
        circle =
            holds(circle, watch->places[i]) ? circle : circle_with_edge(watch->places, i, watch->places[i]);
    }
    watch->centre = circle.centre;
    watch->found = circle.radius <= STALEMATE_METRES;
    return watch->found;
}
