// Sight: reach, cone and cover.
#include "common/sight.h"

#include "common/city/walls.h"

// With fewer players than this, to try each is quicker than to build a grid.
enum { FEW_PLAYERS = 24 };
// Bounds how far a player can come in a step.
#define FASTEST_PLAYER 100.0F
// Lets rounding count a player who is exactly on the cone's edge as inside it.
#define CONE_SLACK 1e-6F

Eyesight eyesight_of(const SightSettings *settings, const City *city) {
    float cosine = (float)exact_cosine((double)settings->sight_cone * (PI / 360));
    return (Eyesight){.city = city,
                      .reach = settings->sight_reach,
                      .near = settings->sight_near,
                      .cone_cosine = settings->sight_cone > 0 ? cosine - CONE_SLACK : 2};
}

SightVerdict eyesight_judge(const Eyesight *eyes, const Bodies *bodies, uint32_t officer, uint32_t player) {
    Vec2 from = body_position(bodies, officer);
    Vec2 to = body_position(bodies, player);
    float distance = vec_distance(from, to);
    if (distance > eyes->reach || eyes->reach == 0) {
        return SIGHT_TOO_FAR;
    }
    float ahead = vec_dot(vec_sub(to, from), body_heading(bodies, officer));
    if (distance > eyes->near && ahead < distance * eyes->cone_cosine) {
        return SIGHT_OUTSIDE_CONE;
    }
    bool clear = city_can_see(eyes->city, from, bodies->layer[officer], to, bodies->layer[player]);
    return clear ? SIGHT_CLEAR : SIGHT_COVERED;
}

void player_view_open(PlayerView *view, const Frame *frame, float reach) {
    view->frame = frame;
    view->players = bodies_people_of(&frame->bodies, ROLE_PLAYERS);
    view->reach = reach;
    view->gridded = false;
}

static bool sees_from(const PlayerView *view, Vec2 eye, bool shares_tunnel, Vec2 point, float radius) {
    const City *city = view->frame->city;
    float reach = view->reach + radius;
    if (vec_distance_squared(eye, point) > reach * reach) {
        return false;
    }
    if (shares_tunnel || city_line_is_clear(city, eye, point)) {
        return true;
    }
    Vec2 across = vec_left(vec_unit(vec_sub(point, eye)));
    return radius > 0 && (city_line_is_clear(city, eye, vec_along(point, across, radius)) ||
                          city_line_is_clear(city, eye, vec_along(point, across, -radius)));
}

static bool watches(const PlayerView *view, uint32_t row, Vec2 point, int layer, float radius) {
    const Bodies *bodies = &view->frame->bodies;
    bool shares_tunnel = layer < 0 && bodies->layer[row] == layer;
    Vec2 now = body_position(bodies, row);
    Vec2 next = vec_along(now, body_velocity(bodies, row), view->frame->step);
    return sees_from(view, now, shares_tunnel, point, radius) ||
           (vec_distance_squared(now, next) > 0 && sees_from(view, next, shares_tunnel, point, radius));
}

static Id watcher_among_many(PlayerView *view, Vec2 point, int layer, float radius) {
    const Bodies *bodies = &view->frame->bodies;
    float slack = FASTEST_PLAYER * view->frame->step;
    if (!view->gridded) {
        grid_build(&view->grid, bodies, view->players, view->reach + slack);
        view->gridded = true;
    }
    uint32_t near[MAX_PLAYERS];
    uint32_t count = grid_near(&view->grid, point, view->reach + radius + slack, near, MAX_PLAYERS);
    for (uint32_t i = 0; i < count; i++) {
        if (watches(view, near[i], point, layer, radius)) {
            return bodies->id[near[i]];
        }
    }
    return NO_ID;
}

Id player_view_watcher(PlayerView *view, Vec2 point, int layer, float radius) {
    if (view->reach == 0) {
        return NO_ID;
    }
    if (view->players.end - view->players.first >= FEW_PLAYERS) {
        return watcher_among_many(view, point, layer, radius);
    }
    for (uint32_t row = view->players.first; row < view->players.end; row++) {
        if (watches(view, row, point, layer, radius)) {
            return view->frame->bodies.id[row];
        }
    }
    return NO_ID;
}

void player_view_free(PlayerView *view) {
    grid_free(&view->grid);
}
