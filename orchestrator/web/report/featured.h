// Who is in the picture: the players that a page explains, and what it keeps of a world with too many bodies.
#pragma once

#include "common/model/frame.h"

enum {
    FEATURED_FIRST_PLAYERS = 16, // those that every page features
    FEATURED_MOST_PLAYERS = 32,
    FEATURED_WHOLE_WORLD = 4000, // bodies, up to which none is left out
    FEATURED_REACH = 120,        // metres round a featured player, in which none is left out
};

// Free it with featured_free.
typedef struct {
    uint32_t players[FEATURED_MOST_PLAYERS];
    uint32_t player_count;
    uint32_t one_in; // of the bodies far from the featured players; 1 until a frame has been thinned

    Frame thinned;
    Frame shown; // borrows the thinned tables, and the others whole
    bool *kept;
    size_t kept_capacity;
} Featured;

void featured_init(Featured *featured, const Setup *setup);
void featured_free(Featured *featured);
// Features these players too, in place of any that were added before.
void featured_add(Featured *featured, const uint32_t *players, uint32_t count);
bool featured_has(const Featured *featured, int32_t player);
// The frame itself or, if it has too many bodies, a copy with fewer that lasts until the next call.
const Frame *featured_thin(Featured *featured, const Frame *frame);
