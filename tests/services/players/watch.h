// What the tests of players look at in a scene.
#pragma once

#include "tests/support/scene.h"

// A long road from west to east, with a spawn beside it. A scene's own keys follow.
#define OPEN_ROAD "map: {roads: [{points: [[-1000, 0], [1000, 0]]}], spawns: [[-500, 8]]}\n"

static inline Vec2 position_of(const Scene *scene, int player) {
    BodiesRow body = scene_player(scene, player);
    return vec(body.x, body.y);
}

static inline float speed_of(const Scene *scene, int player) {
    BodiesRow body = scene_player(scene, player);
    return vec_length(vec(body.vx, body.vy));
}

static inline bool is_in_game(const Scene *scene, int player) {
    return body_row(&scene_frame(scene)->bodies, person_id(ROLE_PLAYERS, (uint32_t)player, 0)) != NO_ROW;
}

// Runs the scene, and gives the length of the player's path.
static inline float distance_covered(Scene *scene, int player, double seconds) {
    float distance = 0;
    for (double end = scene_time(scene) + seconds; scene_time(scene) < end;) {
        scene_step(scene);
        distance += speed_of(scene, player) * scene_frame(scene)->step;
    }
    return distance;
}
