// Who sees what: an officer's sight of a player (S1), and the players' sight of a spot (U2).
#pragma once

#include "common/city/walls.h"
#include "common/model/frame.h"
#include "common/model/grid.h"
#include "common/model/settings.h"

// The police own these. Others borrow them: `{"police.", sight_settings_specs, offsetof(World, sight)}`.
#define SIGHT_SETTINGS(X)                                                                         \
    X(sight_reach, METRES, 80, 0, 10000, "How far an officer sees")                               \
    X(sight_cone, DEGREES, 180, 0, 360, "The whole angle, ahead of it, in which an officer sees") \
    X(sight_near, METRES, 25, 0, 10000, "Within this an officer sees all around")                 \
    X(player_sight, METRES, 200, 0, 10000,                                                        \
      "How far a player sees, all around: nothing appears or vanishes there")
DECLARE_SETTINGS(SightSettings, sight_settings, SIGHT_SETTINGS);

// The first thing that keeps an officer from seeing, in the order in which they are tried.
typedef enum { SIGHT_CLEAR, SIGHT_TOO_FAR, SIGHT_OUTSIDE_CONE, SIGHT_COVERED } SightVerdict;

// An officer's eyes, made once for many looks.
typedef struct {
    const City *city;
    float reach, near, cone_cosine;
    WallEnds *cover; // NULL, or a guess at a wall in the way: see city_line_is_clear_of
} Eyesight;

Eyesight eyesight_of(const SightSettings *settings, const City *city);
// Both are rows of `bodies`. Whether the officer is down or released is the caller's to ask.
SightVerdict eyesight_judge(const Eyesight *eyes, const Bodies *bodies, uint32_t officer, uint32_t player);
// Whether the officer would see a player at this place.
bool eyesight_sees_place(const Eyesight *eyes, const Bodies *bodies, uint32_t officer, Vec2 place, int layer);

// Where the players are looking from. It is a cache: zero it, open it each tick, and free it at the end.
typedef struct {
    const Frame *frame;
    Rows players;
    float reach;
    bool gridded;
    Grid grid;
    uint16_t *last_watchers; // by place: which player last saw it. Only a guess at whom to try first
} PlayerView;

// Costs nothing until it is asked. `reach` is player_sight.
void player_view_open(PlayerView *view, const Frame *frame, float reach);
// The body of a player who sees some part of a thing of this radius, or will in the coming step; NO_ID if
// none does. Only buildings hide: what is on a bridge overhead must not pop up either.
Id player_view_watcher(PlayerView *view, Vec2 point, int layer, float radius);
// Whether there is any such player. Among many players this is much the quicker.
bool player_view_is_watched(PlayerView *view, Vec2 point, int layer, float radius);

// A walk along lines, which remembers a length that is all in one player's sight. Zero it to begin with.
typedef struct {
    Vec2 seen_from, seen_to;
    bool has_seen;
    uint32_t pause; // the points before it looks for another such length
} SightWalk;

// The same answer as player_view_is_watched, and quicker if the walk's next points lie between this one and
// `end`.
bool player_view_is_watched_on(PlayerView *view, SightWalk *walk, Vec2 point, Vec2 end, int layer,
                               float radius);
void player_view_free(PlayerView *view);
