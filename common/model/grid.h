// A spatial grid over rows of bodies, for finding neighbours. It is a cache, rebuilt when they move.
#pragma once

#include "common/public/bodies.h"

// A zeroed grid is empty. Cells wrap round, so its memory follows the count of rows, not the map's size.
typedef struct {
    const float *x, *y; // borrowed from the table
    float per_metre;
    uint32_t side_bits;
    uint32_t *starts, *rows;
    size_t start_capacity, row_capacity;
} Grid;

// Holds `rows` of the table, until its columns change. `cell` is best near the usual reach of a query.
void grid_build(Grid *grid, const Bodies *bodies, Rows rows, float cell);
// Lists the rows within `reach`, each once, in an order that depends on the positions and the count of
// rows alone. Returns how many, at most `room`.
uint32_t grid_near(const Grid *grid, Vec2 point, float reach, uint32_t *found, uint32_t room);
void grid_free(Grid *grid);
