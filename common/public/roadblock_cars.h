// What the police publish about the roadblocks that stand (R1).
#pragma once

#include "common/base/table.h"

// A row for each unit in a roadblock. All but the id are the roadblock's, and the same in each of its rows.
#define ROADBLOCK_CAR_COLUMNS(X)                          \
    X(u32, id)        /* the unit */                      \
    X(u32, roadblock) /* the number of its first unit */  \
    X(u32, target)    /* the body of the player */        \
    X(u32, tick)      /* when it was set up */            \
    X(f32, x)         /* on the road's centre line */     \
    X(f32, y)                                             \
    X(f32, heading_x) /* the way that the player comes */ \
    X(f32, heading_y)                                     \
    X(f32, half_length)                                   \
    X(i8, layer)
DECLARE_TABLE(RoadblockCars, roadblock_cars, ROADBLOCK_CAR_COLUMNS);
