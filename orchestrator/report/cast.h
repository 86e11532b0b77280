// Who is in the picture: the players that a page explains, and what it keeps of a world with too many bodies.
#pragma once

#include "common/frame.h"

enum {
    CAST_FIRST_PLAYERS = 16, // those that every page features
    CAST_MOST_PLAYERS = 32,
    CAST_WHOLE_WORLD = 4000, // bodies, up to which none is left out
    CAST_REACH = 120,        // metres round a featured player, in which none is left out
};

// Free it with cast_free.
typedef struct {
    uint32_t players[CAST_MOST_PLAYERS];
    uint32_t player_count;
    uint32_t one_in; // of the bodies far from the featured players; 1 until a frame has been thinned

    Frame thinned;
    bool *kept;
    size_t kept_capacity;
} Cast;

void cast_init(Cast *cast, const Setup *setup);
void cast_free(Cast *cast);
// Features these players too, in place of any that were added before.
void cast_feature(Cast *cast, const uint32_t *players, uint32_t count);
bool cast_features(const Cast *cast, int32_t player);
// The frame itself or, if it has too many bodies, a copy with fewer that lasts until the next call.
const Frame *cast_thin(Cast *cast, const Frame *frame);
