// Divides the land of a block into lots, and builds on them.
#pragma once

#include "orchestrator/inputs/maps/draft.h"

// Convex. A box that is cut by the diagonal has at most five corners.
typedef struct {
    Vec2 corners[8];
    uint32_t count;
} Plot;

// What lies at least `margin` from the line through `point`, on the side that the unit vector `inward` shows.
Plot plot_clip(const Plot *plot, Vec2 point, Vec2 inward, float margin);

typedef struct {
    uint64_t seed;
    uint32_t block;   // keys the draws
    float longest;    // side of a lot
    float gap;        // between buildings
    float vacancy;    // the share of lots left empty
    Bounds forecourt; // stays open; may be empty
} Zoning;

void lots_build(const Plot *plot, const Zoning *zoning, Draft *draft);
