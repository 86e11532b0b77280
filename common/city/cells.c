// Builds an index of cells: finds the tiles in use, counts each cell's items, then lists them.
#include "common/city/cells.h"

#include "common/city/bounds.h"
#include "common/memory.h"

#include <stdlib.h>

enum {
    MOST_TILES = 1 << 19,
    // Long walls and roads are listed in many cells. Past this many listings, the cells are made wider.
    LISTINGS_AN_ITEM = 16,
    SPARE_LISTINGS = 1 << 18,
    TILE_STARTS = TILE_CELLS + 1,
};

typedef struct {
    const void *source;
    uint32_t count;
    ItemPatch *patch_of;
} Items;

typedef struct {
    Bounds bounds;
    double length, area; // sums over the items
} ItemSpread;

static ItemSpread measure(Items items) {
    ItemSpread extent = {.bounds = NO_BOUNDS};
    for (uint32_t item = 0; item < items.count; item++) {
        Patch patch;
        if (items.patch_of(items.source, item, &patch)) {
            Vec2 span = vec_sub(patch.to, patch.from);
            extent.bounds = bounds_with(bounds_with(extent.bounds, patch.from), patch.to);
            extent.length += fabsf(span.x) + fabsf(span.y);
            extent.area += patch.is_box ? fabsf(span.x * span.y) : 0;
        }
    }
    return bounds_are_empty(extent.bounds) ? (ItemSpread){0} : extent;
}

static bool is_affordable(ItemSpread extent, uint32_t count, double side) {
    Vec2 size = bounds_size(extent.bounds);
    double tiles = (size.x / (side * TILE_SIDE) + 1) * (size.y / (side * TILE_SIDE) + 1);
    double listings = extent.length / side + extent.area / (side * side);
    return tiles <= MOST_TILES && listings <= (double)count * LISTINGS_AN_ITEM + SPARE_LISTINGS;
}

static void sweep_items(Cells *cells, Items items, RunVisitor *visit) {
    // Filling counts down, so going backward leaves each cell's items in rising order.
    for (uint32_t item = items.count; item-- > 0;) {
        Patch patch;
        if (items.patch_of(items.source, item, &patch)) {
            cells_sweep(cells, patch, visit, &item);
        }
    }
}

static bool mark_tile(const Cells *cells, uint32_t tile, uint32_t first, uint32_t last, void *item) {
    (void)first, (void)last, (void)item;
    cells->tiles[tile] = 1;
    return true;
}

static bool count_item(const Cells *cells, uint32_t tile, uint32_t first, uint32_t last, void *item) {
    (void)item;
    for (uint32_t cell = first; cell <= last; cell++) {
        cells->starts[cells->tiles[tile] + cell]++;
    }
    return true;
}

static bool list_item(const Cells *cells, uint32_t tile, uint32_t first, uint32_t last, void *item) {
    for (uint32_t cell = first; cell <= last; cell++) {
        cells->items[--cells->starts[cells->tiles[tile] + cell]] = *(const uint32_t *)item;
    }
    return true;
}

// Gives each marked tile its starts, and returns how many there are in all.
static uint32_t place_tiles(uint32_t *tiles, uint32_t count) {
    uint32_t next = TILE_STARTS;
    for (uint32_t tile = 0; tile < count; tile++) {
        if (tiles[tile]) {
            tiles[tile] = next;
            next += TILE_STARTS;
        }
    }
    return next;
}

void cells_build(Cells *cells, const void *source, uint32_t count, ItemPatch *patch_of, float side) {
    Items items = {source, count, patch_of};
    ItemSpread extent = measure(items);
    while (!is_affordable(extent, count, side)) {
        side *= 2;
    }
    *cells = (Cells){.origin = extent.bounds.low,
                     .per_metre = 1 / side,
                     .last_column = floorf(bounds_size(extent.bounds).x / side),
                     .last_row = floorf(bounds_size(extent.bounds).y / side)};
    cells->tile_columns = (uint32_t)cells->last_column / TILE_SIDE + 1;
    uint32_t tile_count = cells->tile_columns * ((uint32_t)cells->last_row / TILE_SIDE + 1);
    cells->tiles = memory_zeroed(tile_count, sizeof *cells->tiles);
    sweep_items(cells, items, mark_tile);

    uint32_t start_count = place_tiles(cells->tiles, tile_count);
    cells->starts = memory_zeroed(start_count, sizeof *cells->starts);
    sweep_items(cells, items, count_item);
    for (uint32_t start = 1; start < start_count; start++) {
        cells->starts[start] += cells->starts[start - 1];
    }
    cells->item_count = cells->starts[start_count - 1];
    cells->items = memory_zeroed(cells->item_count, sizeof *cells->items);
    sweep_items(cells, items, list_item);
}

void cells_free(Cells *cells) {
    free(cells->tiles);
    free(cells->starts);
    free(cells->items);
    *cells = (Cells){0};
}
