// Which swept boxes touch: the solid bodies, sorted each step into a grid that wraps round.
#pragma once

#include "services/sim/keys.h"
#include "services/sim/world.h"

typedef struct {
    uint32_t row, bucket;
} Entry;

// Cell (column, line) is in bucket line * stride + column, wrapped. The first buckets come again after the
// last, so that the cells to the east and north of any cell are always farther on.
typedef struct {
    float cell;
    uint32_t mask, stride;
    uint64_t *row_outlines, *outlines; // boxes square to the axes, packed: by row, and in the grid's order
    uint32_t *row_buckets, *banded, *starts;
    Entry *entries;
    size_t row_outline_capacity, outline_capacity, row_bucket_capacity, banded_capacity, start_capacity,
        entry_capacity;
} Neighbours;

// A step calls these in turn. The last finds the meetings of bodies.
void neighbours_reserve(Neighbours *grid, uint32_t count);
void neighbours_measure(SimWorld *world, Rows rows, ImpactFindings *findings);
void neighbours_find(SimWorld *world);

// Whether two different rows collide if they touch.
bool neighbours_can_collide(const SimWorld *world, uint32_t one, uint32_t other);
// Lists the solid rows whose swept box touches this one, in rising order. The list is the scratch's `found`.
const KeyList *neighbours_in(SimWorld *world, Box box);
void neighbours_free(Neighbours *grid);
