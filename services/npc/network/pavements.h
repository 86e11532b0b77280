// A city's pavements and the links between them, made once for all its worlds.
//
// A *walk* is a stretch of pavement that no traffic touches, taken in one direction. A *link* is a straight
// line from the end of one walk to the start of another: round a corner, or across a road.
#pragma once

#include "services/npc/network/network.h"

typedef struct {
    Path path;
    uint32_t first_link; // its links end where those of the next walk start
} PavementWalk;

typedef struct {
    uint32_t from, to;  // walks
    uint32_t first_cut; // its cuts end where those of the next link start
} PavementLink;

typedef struct {
    const City *city;
    PathPoints points;
    PavementWalk *walks; // by road, each followed by its reverse; and one more
    uint32_t walk_count;
    PathIndex index;     // of the walks
    PavementLink *links; // and one more
    uint32_t link_count;
    Conflict *cuts; // the turns that each link crosses
    double *totals; // running totals of the walks' lengths
} Pavements;

void pavements_build(Pavements *pavements, const Network *network);
void pavements_free(Pavements *pavements);

// The nearest walk that runs the way of `heading`, and the place on it. NO_ROW if none is near.
uint32_t pavements_nearest(const Pavements *pavements, Vec2 position, Vec2 heading, int layer,
                           PathPlace *place);

static inline uint32_t walk_reversed(uint32_t walk) {
    return walk ^ 1;
}
