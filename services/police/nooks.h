// U9: the places off the streets to which a player on foot may have gone, and which to look into next.
#pragma once

#include "common/sight.h"

// A bit for each nook that needs no more looking into. One trail always has the same nooks.
typedef uint64_t NookSet;
#define ALL_NOOKS UINT64_MAX

// Where on the ground the player was last known to be, and the way that they went: a unit vector, or zero.
typedef struct {
    Vec2 position, heading;
    uint64_t chance; // varies the order of the nooks, so that no hiding place is sure
} ColdTrail;

typedef struct {
    Eyesight eyes;
    const Bodies *bodies;
    uint32_t body;
} Searcher;

typedef struct {
    Vec2 position;
    int layer; // not 0 for one on a bridge or in a tunnel
} Nook;

// Whether the searcher sees the nook, and what is round about it.
bool nooks_is_seen(const Searcher *searcher, Nook nook);
// Adds to `done` the nooks that the searcher sees, and the one that it chooses. If none is left, that makes
// ALL_NOOKS, and it returns false.
bool nooks_choose(ColdTrail trail, const Searcher *searcher, NookSet *done, Nook *nook);
