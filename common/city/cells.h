// An index of fixed things by square cells. Only tiles of cells that hold something take memory.
#pragma once

#include "common/geometry.h"

#include <stdint.h>

enum { TILE_BITS = 3, TILE_SIDE = 1 << TILE_BITS, TILE_CELLS = TILE_SIDE * TILE_SIDE };

// In cells. More than the rounding of any coordinate, so that a line misses no cell that it grazes.
#define CELL_SLACK (1.0F / 128)

// The items of cell c of tile t are items[starts[tiles[t] + c]] up to the next start. Empty tiles share
// the first starts. Whatever lies beyond the edge counts as in the edge's cells.
typedef struct {
    Vec2 origin;
    float per_metre;
    float last_column, last_row;
    uint32_t tile_columns, item_count;
    uint32_t *tiles, *starts, *items;
} Cells;

// A line, or the box that has it as a diagonal, grown by `reach` on every side.
typedef struct {
    Vec2 from, to;
    float reach;
    bool is_box;
} Patch;

// Gives the patch that an item covers, or false if the item is not to be listed.
typedef bool ItemPatch(const void *source, uint32_t item, Patch *patch);

// Cells are `side` metres wide, or wider where that would take memory out of proportion to the items.
void cells_build(Cells *cells, const void *source, uint32_t count, ItemPatch *patch_of, float side);
void cells_free(Cells *cells);

// Takes the cells `first` to `last` of one row of a tile. False ends the sweep.
typedef bool RunVisitor(const Cells *cells, uint32_t tile, uint32_t first, uint32_t last, void *context);
// False ends the visit.
typedef bool ItemVisitor(uint32_t item, void *context);

// Sweeps are inlined whole, so that their visitors cost no calls.
#define SWEEP static inline __attribute__((always_inline, unused))

SWEEP bool cells_sweep_row(const Cells *cells, uint32_t row, float west, float east, RunVisitor *visit,
                           void *context) {
    uint32_t column = (uint32_t)float_clamp(west, 0, cells->last_column);
    uint32_t last = (uint32_t)float_clamp(east, 0, cells->last_column);
    uint32_t row_tiles = (row >> TILE_BITS) * cells->tile_columns;
    uint32_t row_cells = row % TILE_SIDE * TILE_SIDE;
    while (column <= last) {
        uint32_t end = column | (TILE_SIDE - 1);
        end = end < last ? end : last;
        if (!visit(cells, row_tiles + (column >> TILE_BITS), row_cells + column % TILE_SIDE,
                   row_cells + end % TILE_SIDE, context)) {
            return false;
        }
        column = end + 1;
    }
    return true;
}

// Visits the cells that the patch touches, from south to north. False if the visitor ended it.
SWEEP bool cells_sweep(const Cells *cells, Patch patch, RunVisitor *visit, void *context) {
    Vec2 a = vec_scale(vec_sub(patch.from, cells->origin), cells->per_metre);
    Vec2 b = vec_scale(vec_sub(patch.to, cells->origin), cells->per_metre);
    float reach = patch.reach * cells->per_metre + CELL_SLACK;
    uint32_t first = (uint32_t)float_clamp(float_min(a.y, b.y) - reach, 0, cells->last_row);
    uint32_t last = (uint32_t)float_clamp(float_max(a.y, b.y) + reach, 0, cells->last_row);
    bool narrows = !patch.is_box && fabsf(b.y - a.y) > 1;
    float per_row = narrows ? 1 / (b.y - a.y) : 0;
    for (uint32_t row = first; row <= last; row++) {
        float one = a.x;
        float other = b.x;
        if (narrows) {
            one = a.x + (b.x - a.x) * float_clamp(((float)row - reach - a.y) * per_row, 0, 1);
            other = a.x + (b.x - a.x) * float_clamp(((float)row + 1 + reach - a.y) * per_row, 0, 1);
        }
        if (!cells_sweep_row(cells, row, float_min(one, other) - reach, float_max(one, other) + reach, visit,
                             context)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    ItemVisitor *visit;
    void *context;
} ItemVisit;

SWEEP bool cells_visit_run(const Cells *cells, uint32_t tile, uint32_t first, uint32_t last, void *context) {
    const ItemVisit *visit = context;
    const uint32_t *starts = cells->starts + cells->tiles[tile];
    for (uint32_t entry = starts[first], end = starts[last + 1]; entry < end; entry++) {
        if (!visit->visit(cells->items[entry], visit->context)) {
            return false;
        }
    }
    return true;
}

// Visits the items of those cells: an item comes once for each cell that lists it.
SWEEP bool cells_visit(const Cells *cells, Patch patch, ItemVisitor *visit, void *context) {
    return cells_sweep(cells, patch, cells_visit_run, &(ItemVisit){visit, context});
}

SWEEP bool cells_visit_entry_run(const Cells *cells, uint32_t tile, uint32_t first, uint32_t last,
                                 void *context) {
    const ItemVisit *visit = context;
    const uint32_t *starts = cells->starts + cells->tiles[tile];
    for (uint32_t entry = starts[first], end = starts[last + 1]; entry < end; entry++) {
        if (!visit->visit(entry, visit->context)) {
            return false;
        }
    }
    return true;
}

// The same, but the visitor gets places in `items`, by which to read an array that lies beside it.
SWEEP bool cells_visit_entries(const Cells *cells, Patch patch, ItemVisitor *visit, void *context) {
    return cells_sweep(cells, patch, cells_visit_entry_run, &(ItemVisit){visit, context});
}

static inline Patch patch_around(Vec2 point, float reach) {
    return (Patch){point, point, reach, true};
}
