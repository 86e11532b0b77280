// Sight: reach, cone and cover.
#include "common/sight.h"

#include "common/city/outline.h"
#include "common/city/walls.h"
#include "common/memory.h"

#include <stdlib.h>

// With fewer players than this, to try each is quicker than to build a grid.
enum { FEW_PLAYERS = 24 };
// Bounds how far a player can come in a step.
#define FASTEST_PLAYER 100.0F
// Who last saw a place is kept for squares of this side, which wrap round after so many.
#define PLACE_SIDE 12.0F
enum { PLACES_A_SIDE = 256 };
// The nearest players are the likeliest to see a place, so this many of them are tried first.
enum { NEAREST_TRIES = 8 };
// A point this near a length that is in sight is on it. The margin round that length covers this, and
// rounding.
#define ON_THE_LINE 0.05F
#define LINE_MARGIN 0.15F
// To see a length costs about as much as a few points do.
#define SHORTEST_LINE 12.0F
enum { POINTS_BETWEEN_LINES = 3 };
// Lets rounding count a player who is exactly on the cone's edge as inside it.
#define CONE_SLACK 1e-6F

Eyesight eyesight_of(const SightSettings *settings, const City *city) {
    float cosine = (float)exact_cosine((double)settings->sight_cone * (PI / 360));
    return (Eyesight){.city = city,
                      .reach = settings->sight_reach,
                      .near = settings->sight_near,
                      .cone_cosine = settings->sight_cone > 0 ? cosine - CONE_SLACK : 2};
}

static inline SightVerdict judge_place(const Eyesight *eyes, const Bodies *bodies, uint32_t officer, Vec2 to,
                                       int layer) {
    Vec2 from = body_position(bodies, officer);
    float distance = vec_distance(from, to);
    if (distance > eyes->reach || eyes->reach == 0) {
        return SIGHT_TOO_FAR;
    }
    float ahead = vec_dot(vec_sub(to, from), body_heading(bodies, officer));
    if (distance > eyes->near && ahead < distance * eyes->cone_cosine) {
        return SIGHT_OUTSIDE_CONE;
    }
    bool clear = eyes->cover && bodies->layer[officer] == 0 && layer == 0
                     ? city_line_is_clear_of(eyes->city, from, to, eyes->cover)
                     : city_can_see(eyes->city, from, bodies->layer[officer], to, layer);
    return clear ? SIGHT_CLEAR : SIGHT_COVERED;
}

SightVerdict eyesight_judge(const Eyesight *eyes, const Bodies *bodies, uint32_t officer, uint32_t player) {
    return judge_place(eyes, bodies, officer, body_position(bodies, player), bodies->layer[player]);
}

bool eyesight_sees_place(const Eyesight *eyes, const Bodies *bodies, uint32_t officer, Vec2 place,
                         int layer) {
    return judge_place(eyes, bodies, officer, place, layer) == SIGHT_CLEAR;
}

void player_view_open(PlayerView *view, const Frame *frame, float reach) {
    view->frame = frame;
    view->players = bodies_people_of(&frame->bodies, ROLE_PLAYERS);
    view->reach = reach;
    view->gridded = false;
}

static bool sees_from(const PlayerView *view, Vec2 eye, bool shares_tunnel, Vec2 point, float radius,
                      WallEnds *cover) {
    const City *city = view->frame->city;
    float reach = view->reach + radius;
    if (vec_distance_squared(eye, point) > reach * reach) {
        return false;
    }
    if (shares_tunnel || city_line_is_clear_of(city, eye, point, cover)) {
        return true;
    }
    Vec2 across = vec_left(vec_unit(vec_sub(point, eye)));
    return radius > 0 && (city_line_is_clear_of(city, eye, vec_along(point, across, radius), cover) ||
                          city_line_is_clear_of(city, eye, vec_along(point, across, -radius), cover));
}

static bool watches(const PlayerView *view, uint32_t row, Vec2 point, int layer, float radius) {
    const Bodies *bodies = &view->frame->bodies;
    bool shares_tunnel = layer < 0 && bodies->layer[row] == layer;
    Vec2 now = body_position(bodies, row);
    Vec2 next = vec_along(now, body_velocity(bodies, row), view->frame->step);
    WallEnds cover = {0};
    return sees_from(view, now, shares_tunnel, point, radius, &cover) ||
           (vec_distance_squared(now, next) > 0 &&
            sees_from(view, next, shares_tunnel, point, radius, &cover));
}

static float watching_reach(const PlayerView *view, float radius) {
    return view->reach + radius + FASTEST_PLAYER * view->frame->step;
}

static uint32_t list_players_near(PlayerView *view, Vec2 point, float radius, uint32_t near[MAX_PLAYERS]) {
    if (!view->gridded) {
        grid_build(&view->grid, &view->frame->bodies, view->players, watching_reach(view, 0));
        view->gridded = true;
    }
    return grid_near(&view->grid, point, watching_reach(view, radius), near, MAX_PLAYERS);
}

static Id watcher_among_many(PlayerView *view, Vec2 point, int layer, float radius) {
    const Bodies *bodies = &view->frame->bodies;
    uint32_t near[MAX_PLAYERS];
    uint32_t count = list_players_near(view, point, radius, near);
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

static uint16_t *last_watcher_of(PlayerView *view, Vec2 point) {
    if (!view->last_watchers) {
        view->last_watchers = memory_zeroed(PLACES_A_SIDE * PLACES_A_SIDE, sizeof *view->last_watchers);
    }
    uint32_t column = (uint32_t)(int32_t)float_clamp(point.x / PLACE_SIDE, -1e9F, 1e9F);
    uint32_t line = (uint32_t)(int32_t)float_clamp(point.y / PLACE_SIDE, -1e9F, 1e9F);
    return &view->last_watchers[line % PLACES_A_SIDE * PLACES_A_SIDE + column % PLACES_A_SIDE];
}

// Takes the nearest out of the list.
static uint32_t take_nearest(const Bodies *bodies, uint32_t *rows, uint32_t count, Vec2 point) {
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        float squared = vec_distance_squared(body_position(bodies, rows[i]), point);
        best = squared < least ? i : best;
        least = float_min(squared, least);
    }
    uint32_t row = rows[best];
    rows[best] = rows[count - 1];
    return row;
}

// The row of any player who sees it, or NO_ROW. Which one depends on what was asked before.
static uint32_t any_watcher(PlayerView *view, Vec2 point, int layer, float radius) {
    if (view->reach == 0 || view->players.end - view->players.first < FEW_PLAYERS) {
        Id watcher = player_view_watcher(view, point, layer, radius);
        return watcher == NO_ID ? NO_ROW : body_row(&view->frame->bodies, watcher);
    }
    const Bodies *bodies = &view->frame->bodies;
    uint16_t *last_watcher = last_watcher_of(view, point);
    uint32_t guess = view->players.first + *last_watcher;
    float reach = watching_reach(view, radius);
    if (guess < view->players.end &&
        vec_distance_squared(body_position(bodies, guess), point) <= reach * reach &&
        watches(view, guess, point, layer, radius)) {
        return guess;
    }
    uint32_t near[MAX_PLAYERS];
    uint32_t count = list_players_near(view, point, radius, near);
    for (uint32_t tries = 0; count > 0; tries++, count--) {
        uint32_t row = tries < NEAREST_TRIES ? take_nearest(bodies, near, count, point) : near[count - 1];
        if (row != guess && watches(view, row, point, layer, radius)) {
            *last_watcher = (uint16_t)(row - view->players.first);
            return row;
        }
    }
    return NO_ROW;
}

bool player_view_is_watched(PlayerView *view, Vec2 point, int layer, float radius) {
    return any_watcher(view, point, layer, radius) != NO_ROW;
}

static void try_to_see_line(const PlayerView *view, SightWalk *walk, Vec2 eye, Vec2 from, Vec2 end) {
    Vec2 direction = vec_unit(vec_sub(end, from)), to_eye = vec_sub(eye, from);
    float reach = view->reach - LINE_MARGIN, miss = vec_cross(direction, to_eye);
    if (vec_length(to_eye) >= reach) {
        return;
    }
    float in_reach = vec_dot(direction, to_eye) + sqrtf(float_max(reach * reach - miss * miss, 0));
    float length = float_min(vec_distance(from, end), in_reach);
    if (length >= SHORTEST_LINE) {
        walk->seen_from = from;
        walk->seen_to = vec_along(from, direction, length);
        walk->has_seen = city_triangle_is_clear(view->frame->city, eye, from, walk->seen_to, LINE_MARGIN);
        walk->pause = POINTS_BETWEEN_LINES;
    }
}

bool player_view_is_watched_on(PlayerView *view, SightWalk *walk, Vec2 point, Vec2 end, int layer,
                               float radius) {
    walk->pause -= walk->pause > 0;
    if (walk->has_seen &&
        point_to_segment_squared(point, walk->seen_from, walk->seen_to) < ON_THE_LINE * ON_THE_LINE) {
        return true;
    }
    uint32_t watcher = any_watcher(view, point, layer, radius);
    if (watcher != NO_ROW && walk->pause == 0) {
        try_to_see_line(view, walk, body_position(&view->frame->bodies, watcher), point, end);
    }
    return watcher != NO_ROW;
}

void player_view_free(PlayerView *view) {
    free(view->last_watchers);
    view->last_watchers = NULL;
    grid_free(&view->grid);
}
