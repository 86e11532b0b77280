// Thins a crowded frame to the players, the featured ones' surroundings and police, and a sample of the
// rest.
#include "orchestrator/report/cast.h"

#include "common/memory.h"

#include <stdlib.h>

enum { SAMPLED_BODIES = 1000 };

void cast_init(Cast *cast, const Setup *setup) {
    *cast = (Cast){.one_in = 1};
    frame_init(&cast->thinned, NULL, setup, 0);
    for (uint32_t player = 0; player < setup->players.count && player < CAST_FIRST_PLAYERS; player++) {
        cast->players[cast->player_count++] = player;
    }
}

void cast_free(Cast *cast) {
    for (int table = 0; table < PUBLIC_COUNT; table++) {
        table_free(frame_table(&cast->thinned, table));
    }
    free(cast->kept);
}

void cast_feature(Cast *cast, const uint32_t *players, uint32_t count) {
    cast->player_count = cast->player_count < CAST_FIRST_PLAYERS ? cast->player_count : CAST_FIRST_PLAYERS;
    for (uint32_t index = 0; index < count && cast->player_count < CAST_MOST_PLAYERS; index++) {
        if (players[index] >= CAST_FIRST_PLAYERS) {
            cast->players[cast->player_count++] = players[index];
        }
    }
}

bool cast_features(const Cast *cast, int32_t player) {
    for (uint32_t index = 0; index < cast->player_count; index++) {
        if ((int32_t)cast->players[index] == player) {
            return true;
        }
    }
    return false;
}

static void keep_around(bool *restrict kept, const Bodies *bodies, Vec2 centre) {
    const float *x = bodies->x, *y = bodies->y;
    for (uint32_t row = 0, count = bodies->count; row < count; row++) {
        kept[row] |= vec_distance_squared(vec(x[row], y[row]), centre) <= CAST_REACH * CAST_REACH;
    }
}

static void keep_body(Cast *cast, const Bodies *bodies, Id id) {
    uint32_t row = body_row(bodies, id);
    if (row != NO_ROW) {
        cast->kept[row] = true;
    }
}

static void choose_bodies(Cast *cast, const Frame *frame) {
    const Bodies *bodies = &frame->bodies;
    cast->kept = memory_reserve(cast->kept, &cast->kept_capacity, bodies->count, sizeof *cast->kept);
    // A power of two that only grows, so that the sample stays the same from frame to frame.
    while (bodies->count / cast->one_in > SAMPLED_BODIES) {
        cast->one_in *= 2;
    }
    for (uint32_t row = 0; row < bodies->count; row++) {
        cast->kept[row] = (id_slot(bodies->id[row]) & (cast->one_in - 1)) == 0;
    }
    Rows players = bodies_people_of(bodies, ROLE_PLAYERS);
    for (uint32_t row = players.first; row < players.end; row++) {
        cast->kept[row] = true;
        if (cast_features(cast, id_player(bodies->id[row]))) {
            keep_around(cast->kept, bodies, body_position(bodies, row));
        }
    }
    for (uint32_t row = 0; row < frame->briefs.count; row++) {
        if (cast_features(cast, id_player(frame->briefs.target[row]))) {
            keep_body(cast, bodies, frame->briefs.id[row]);
            keep_body(cast, bodies, frame->briefs.car[row]);
        }
    }
    for (uint32_t row = 0; row < bodies->count; row++) {
        if (cast->kept[row] && bodies->link[row] != NO_ID) { // a car and its driver go together
            keep_body(cast, bodies, bodies->link[row]);
        }
    }
}

static bool is_shown(const Frame *thinned, Id id) {
    return body_row(&thinned->bodies, id) != NO_ROW;
}

#define COPY_ROWS(member, prefix, wanted)                                      \
    thinned->member.count = 0;                                                 \
    for (uint32_t row = 0; row < frame->member.count; row++) {                 \
        if (wanted) {                                                          \
            prefix##_add(&thinned->member, prefix##_get(&frame->member, row)); \
        }                                                                      \
    }

const Frame *cast_thin(Cast *cast, const Frame *frame) {
    if (frame->bodies.count <= CAST_WHOLE_WORLD && cast->one_in == 1) {
        return frame;
    }
    choose_bodies(cast, frame);
    Frame *thinned = &cast->thinned;
    thinned->tick = frame->tick;
    COPY_ROWS(bodies, bodies, cast->kept[row])
    COPY_ROWS(pockets, pockets, is_shown(thinned, frame->pockets.id[row]))
    COPY_ROWS(strips, strips, true)
    COPY_ROWS(suspects, suspects, is_shown(thinned, frame->suspects.id[row]))
    COPY_ROWS(units, units, is_shown(thinned, frame->units.car[row]))
    COPY_ROWS(briefs, briefs, is_shown(thinned, frame->briefs.id[row]))
    COPY_ROWS(sightings, sightings, cast_features(cast, id_player(frame->sightings.player[row])))
    COPY_ROWS(routes, route_points, table_find(&thinned->units.table, frame->routes.unit[row]) != NO_ROW)
    return thinned;
}
