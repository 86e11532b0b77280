// Collisions within one island: short moves, impulses and pushing apart.
#pragma once

#include "services/sim/world.h"

// Two rows that may touch, the lower first, or one row twice for a body and the walls. The rest tells of
// the hardest touch that they had.
typedef struct {
    uint32_t one, other;
    bool expected; // for walls: the body's own path may reach one
    bool happened, knocks_down;
    Vec2 point;
    float speed;                  // at which the two closed, at that point
    float closing, other_closing; // the speed of each toward the other
    uint32_t piece, other_piece;  // the solver's own
} Touch;

typedef struct RowChunk RowChunk;

// Memory that is kept from island to island. A zeroed one is ready.
typedef struct {
    RowChunk *pieces;
    Wall *walls;
    size_t piece_capacity, wall_capacity;
} Solver;

// `touches` are in rising order, and include one with the walls for each body of the island.
void impacts_solve(SimWorld *world, Solver *solver, Touch *touches, size_t count);
float impacts_mass(const SimWorld *world, uint32_t row);
void impacts_free(Solver *solver);
