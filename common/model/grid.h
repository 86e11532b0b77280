// A spatial grid over rows of bodies, for finding neighbours. It is a cache, rebuilt when they move.
#pragma once

#include "common/public/bodies.h"

typedef struct {
    Vec2 position;
    uint32_t row;
} GridEntry;

// A zeroed grid is empty. Cells wrap round, so its memory follows the count of rows, not the map's size.
typedef struct {
    float per_metre;
    uint32_t side_bits;
    uint32_t *starts, *buckets;
    GridEntry *entries;
    size_t start_capacity, bucket_capacity, entry_capacity;
} Grid;

// Holds `rows` of the table, until its columns change. `cell` is best near the usual reach of a query.
void grid_build(Grid *grid, const Bodies *bodies, Rows rows, float cell);
// The same, without the people who sit in cars.
void grid_build_unseated(Grid *grid, const Bodies *bodies, Rows rows, float cell);
// Lists the rows within `reach`, each once, in an order that depends on the positions and the count of
// rows alone. Returns how many, at most `room`.
uint32_t grid_near(const Grid *grid, Vec2 point, float reach, uint32_t *found, uint32_t room);
void grid_free(Grid *grid);

// With no grid: the first of `rows` whose (x, y) is within `reach`, or rows.end. It looks at many at once.
uint32_t rows_first_near(const float *x, const float *y, Rows rows, Vec2 point, float reach);
// The first of `rows` that is within `reach`, and as much further as it goes in `seconds`; or rows.end. It
// may also give one that is a little further off than that.
uint32_t bodies_first_nearing(const Bodies *bodies, Rows rows, Vec2 point, float reach, float seconds);
