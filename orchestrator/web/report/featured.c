// Thins a crowded frame to the players, the featured ones' surroundings and police, and a sample of the
// rest.
#include "orchestrator/web/report/featured.h"

#include "common/memory.h"

#include <stdlib.h>

enum { SAMPLED_BODIES = 1000 };

void featured_init(Featured *featured, const Setup *setup) {
    *featured = (Featured){.one_in = 1};
    frame_init(&featured->thinned, NULL, setup, 0);
    for (uint32_t player = 0; player < setup->players.count && player < FEATURED_FIRST_PLAYERS; player++) {
        featured->players[featured->player_count++] = player;
    }
}

void featured_free(Featured *featured) {
    for (int table = 0; table < PUBLIC_COUNT; table++) {
        table_free(frame_table(&featured->thinned, table));
    }
    free(featured->kept);
}

void featured_add(Featured *featured, const uint32_t *players, uint32_t count) {
    featured->player_count =
        featured->player_count < FEATURED_FIRST_PLAYERS ? featured->player_count : FEATURED_FIRST_PLAYERS;
    for (uint32_t index = 0; index < count && featured->player_count < FEATURED_MOST_PLAYERS; index++) {
        if (players[index] >= FEATURED_FIRST_PLAYERS) {
            featured->players[featured->player_count++] = players[index];
        }
    }
}

bool featured_has(const Featured *featured, int32_t player) {
    for (uint32_t index = 0; index < featured->player_count; index++) {
        if ((int32_t)featured->players[index] == player) {
            return true;
        }
    }
    return false;
}

static void keep_around(bool *restrict kept, const Bodies *bodies, Vec2 centre) {
    const float *x = bodies->x, *y = bodies->y;
    for (uint32_t row = 0, count = bodies->count; row < count; row++) {
        kept[row] |= vec_distance_squared(vec(x[row], y[row]), centre) <= FEATURED_REACH * FEATURED_REACH;
    }
}

static void keep_body(Featured *featured, const Bodies *bodies, Id id) {
    uint32_t row = body_row(bodies, id);
    if (row != NO_ROW) {
        featured->kept[row] = true;
    }
}

static void choose_bodies(Featured *featured, const Frame *frame) {
    const Bodies *bodies = &frame->bodies;
    featured->kept =
        memory_reserve(featured->kept, &featured->kept_capacity, bodies->count, sizeof *featured->kept);
    // A power of two that only grows, so that the sample stays the same from frame to frame.
    while (bodies->count / featured->one_in > SAMPLED_BODIES) {
        featured->one_in *= 2;
    }
    for (uint32_t row = 0; row < bodies->count; row++) {
        featured->kept[row] = (id_slot(bodies->id[row]) & (featured->one_in - 1)) == 0;
    }
    Rows players = bodies_people_of(bodies, ROLE_PLAYERS);
    for (uint32_t row = players.first; row < players.end; row++) {
        featured->kept[row] = true;
        if (featured_has(featured, id_player(bodies->id[row]))) {
            keep_around(featured->kept, bodies, body_position(bodies, row));
        }
    }
    for (uint32_t row = 0; row < frame->briefs.count; row++) {
        if (featured_has(featured, id_player(frame->briefs.target[row]))) {
            keep_body(featured, bodies, frame->briefs.id[row]);
            keep_body(featured, bodies, frame->briefs.car[row]);
        }
    }
    for (uint32_t row = 0; row < bodies->count; row++) {
        if (featured->kept[row] && bodies->link[row] != NO_ID) { // a car and its driver go together
            keep_body(featured, bodies, bodies->link[row]);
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
    }                                                                          \
    featured->shown.member = thinned->member;

const Frame *featured_thin(Featured *featured, const Frame *frame) {
    if (frame->bodies.count <= FEATURED_WHOLE_WORLD && featured->one_in == 1) {
        return frame;
    }
    choose_bodies(featured, frame);
    Frame *thinned = &featured->thinned;
    featured->shown = *frame;
    COPY_ROWS(bodies, bodies, featured->kept[row])
    COPY_ROWS(pockets, pockets, is_shown(thinned, frame->pockets.id[row]))
    COPY_ROWS(suspects, suspects, is_shown(thinned, frame->suspects.id[row]))
    COPY_ROWS(units, units, is_shown(thinned, frame->units.car[row]))
    COPY_ROWS(briefs, briefs, is_shown(thinned, frame->briefs.id[row]))
    COPY_ROWS(sightings, sightings, featured_has(featured, id_player(frame->sightings.player[row])))
    COPY_ROWS(routes, route_points, table_find(&thinned->units.table, frame->routes.unit[row]) != NO_ROW)
    return &featured->shown;
}
