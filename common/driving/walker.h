// A walker: takes a person on foot to a point, round buildings and cars.
#pragma once

#include "common/driving/driving.h"
#include "common/driving/footpath.h"

enum {
    WALKER_HAS_CORNER = 1, // it is making for (corner_x, corner_y)
    WALKER_NO_WAY = 2,     // for callers: it has found no way to the goal
    WALKER_HAS_LOOKED = 4,
    WALKER_ON_ROADS = 8, // its corner is only a place along the road
};

// All that a walker remembers. Keep a row for each, and zero all but the id on leaving a car.
#define WALKER_COLUMNS(X)                                                           \
    X(u32, id)                                                                      \
    X(f32, corner_x)                                                                \
    X(f32, corner_y)                                                                \
    X(f32, goal_x) /* when it last looked */                                        \
    X(f32, goal_y)                                                                  \
    X(f32, held_time) /* for which it has got nowhere on its way along the roads */ \
    X(u8, flags)
DECLARE_TABLE(Walkers, walkers, WALKER_COLUMNS);

// This tick's controls for the person in row `person` of the frame's bodies, who stops at the goal. A
// car that stands on the goal is walked up to, not round.
ControlsRow walker_walk(Driving *driving, WalkersRow *walker, uint32_t person, Vec2 goal, float speed);
// The same, to a goal on any layer. Bridges and tunnels are reached and followed by their roads.
ControlsRow walker_walk_to(Driving *driving, WalkersRow *walker, uint32_t person, FootPlace goal,
                           float speed);
