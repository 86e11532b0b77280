// The bodies' bounds, sorted into a grid that wraps round, and the pairs of them that overlap.
#pragma once

#include "services/sim/keys.h"
#include "services/sim/world.h"

// Row for row with the bodies: a box that is square to the axes.
#define ROW_BOUNDS_COLUMNS(X) \
    X(f32, west)              \
    X(f32, south)             \
    X(f32, east)              \
    X(f32, north)
DECLARE_TABLE(RowBounds, row_bounds, ROW_BOUNDS_COLUMNS);
// The east of a row that has no bounds, and is left out of the grid.
#define NO_BOUNDS_EAST (-1e7F)

typedef struct {
    uint32_t row, bucket;
} Entry;

// Cell (column, line) is in bucket line * stride + column, wrapped. The first buckets come again after the
// last, so that the cells to the east and north of any cell are always farther on.
typedef struct {
    RowBounds bounds;
    float cell;
    uint32_t mask, stride;
    uint32_t *starts;
    Entry *entries;
    size_t start_capacity, entry_capacity;
} BoundsGrid;

// What is needed only while a grid is built.
typedef struct {
    uint64_t *row_outlines, *outlines; // the bounds, packed: by row, and in the grid's order
    uint32_t *row_buckets, *banded;
    size_t row_outline_capacity, outline_capacity, row_bucket_capacity, banded_capacity;
} GridScratch;

// Sorts the world's bounds, none wider than `widest`. Lists the pairs that overlap, and a few that nearly do.
void bounds_grid_build(SimWorld *world, float widest, KeyList *pairs);
// Lists the rows whose bounds overlap this box, in no order and perhaps more than once.
void bounds_grid_list(const BoundsGrid *grid, Vec2 low, Vec2 high, KeyList *rows);
void bounds_grid_free(BoundsGrid *grid);
void grid_scratch_free(GridScratch *scratch);
