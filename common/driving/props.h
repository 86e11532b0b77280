// Props: what a walker goes round besides buildings, as walls.
#pragma once

#include "common/driving/driving.h"
#include "common/driving/footpath.h"

enum { PROP_ROOM = 64 };

// Start it zeroed. What does not fit is left out.
typedef struct Props {
    bool minds_ramps; // then a search adds those that it comes near
    Wall sides[PROP_ROOM];
    uint32_t count;
} Props;

// The body in this row, if it is a car that stands, and the goal is not in it.
void props_add_car(Props *props, const Bodies *bodies, uint32_t row, Vec2 goal);
// The cars that stand near the walker, or in a gap near the goal.
void props_add_cars(Props *props, Driving *driving, FootPlace from, Vec2 goal);
// For a walk that is to stay on the ground: the mouths of the bridges and tunnels near by.
void props_add_ramps(Props *props, const City *city, Vec2 from, Vec2 goal);
