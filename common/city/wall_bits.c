// Marks the cells that walls touch, and sweeps them.
#include "common/city/wall_bits.h"

#include "common/city/bounds.h"
#include "common/memory.h"

#include <stdlib.h>

// Cells are this wide, or wider where the walls are few for the ground that they are spread over.
#define FINEST_CELL 2.0F
enum { TILES_A_WALL = 4, SPARE_TILES = 1 << 12 };
// More than the rounding of any coordinate.
#define ROUNDING_SLACK 0.125F

static Vec2 swapped(Vec2 point) {
    return vec(point.y, point.x);
}

static inline uint64_t run_of_bits(uint32_t first, uint32_t last) {
    return (2ULL << last) - (1ULL << first);
}

SWEEP bool mark_run(const Cells *cells, uint32_t tile, uint32_t first, uint32_t last, void *words) {
    (void)cells;
    ((uint64_t *)words)[tile] |= run_of_bits(first, last);
    return true;
}

SWEEP bool run_is_clear(const Cells *cells, uint32_t tile, uint32_t first, uint32_t last, void *words) {
    (void)cells;
    return !(((const uint64_t *)words)[tile] & run_of_bits(first, last));
}

static WallBitmap empty_bitmap(Vec2 origin, Vec2 size, float side) {
    Cells cells = {.origin = origin,
                   .per_metre = 1 / side,
                   .last_column = floorf(size.x / side),
                   .last_row = floorf(size.y / side)};
    cells.tile_columns = (uint32_t)cells.last_column / TILE_SIDE + 1;
    size_t tiles = (size_t)cells.tile_columns * ((uint32_t)cells.last_row / TILE_SIDE + 1);
    return (WallBitmap){cells, memory_zeroed(tiles, sizeof(uint64_t))};
}

void wall_bits_build(WallBits *bits, const void *source, uint32_t count, ItemPatch *patch_of) {
    Bounds bounds = NO_BOUNDS;
    Patch wall;
    for (uint32_t item = 0; item < count && patch_of(source, item, &wall); item++) {
        bounds = bounds_with(bounds_with(bounds, wall.from), wall.to);
    }
    bounds = bounds_are_empty(bounds) ? (Bounds){0} : bounds;
    Vec2 size = bounds_size(bounds);
    float side = FINEST_CELL;
    while ((size.x / (side * TILE_SIDE) + 1) * (size.y / (side * TILE_SIDE) + 1) >
           (float)count * TILES_A_WALL + SPARE_TILES) {
        side *= 2;
    }
    bits->level = empty_bitmap(bounds.low, size, side);
    bits->steep = empty_bitmap(swapped(bounds.low), swapped(size), side);
    for (uint32_t item = 0; item < count && patch_of(source, item, &wall); item++) {
        cells_sweep(&bits->level.cells, (Patch){wall.from, wall.to, ROUNDING_SLACK, false}, mark_run,
                    bits->level.words);
        cells_sweep(&bits->steep.cells, (Patch){swapped(wall.from), swapped(wall.to), ROUNDING_SLACK, false},
                    mark_run, bits->steep.words);
    }
}

void wall_bits_free(WallBits *bits) {
    free(bits->level.words);
    free(bits->steep.words);
    *bits = (WallBits){0};
}

// The bitmap that suits the line, and the line as it lies there.
static inline const WallBitmap *bitmap_for(const WallBits *bits, Patch *line) {
    bool is_steep = fabsf(line->to.y - line->from.y) > fabsf(line->to.x - line->from.x);
    line->from = is_steep ? swapped(line->from) : line->from;
    line->to = is_steep ? swapped(line->to) : line->to;
    return is_steep ? &bits->steep : &bits->level;
}

bool wall_bits_are_clear(const WallBits *bits, Vec2 from, Vec2 to, float reach) {
    Patch line = {from, to, reach, false};
    const WallBitmap *bitmap = bitmap_for(bits, &line);
    return cells_sweep(&bitmap->cells, line, run_is_clear, bitmap->words);
}

static inline const uint64_t *word_at(const WallBitmap *bitmap, Vec2 point) {
    const Cells *cells = &bitmap->cells;
    Vec2 cell = vec_scale(vec_sub(point, cells->origin), cells->per_metre);
    uint32_t column = (uint32_t)float_clamp(cell.x, 0, cells->last_column);
    uint32_t row = (uint32_t)float_clamp(cell.y, 0, cells->last_row);
    return &bitmap->words[row / TILE_SIDE * cells->tile_columns + column / TILE_SIDE];
}

void wall_bits_fetch(const WallBits *bits, Vec2 from, Vec2 to) {
    Patch line = {.from = from, .to = to};
    const WallBitmap *bitmap = bitmap_for(bits, &line);
    __builtin_prefetch(word_at(bitmap, line.from));
    __builtin_prefetch(word_at(bitmap, vec_mix(line.from, line.to, 0.5F)));
    __builtin_prefetch(word_at(bitmap, line.to));
}
