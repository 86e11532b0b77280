// Lists each path in the cells that its bounds cover.
#include "services/npc/paths/path_index.h"

#include "common/memory.h"

#include <stdlib.h>

#define CELL_SIDE 48.0F

static bool patch_of_bounds(const void *source, uint32_t number, Patch *patch) {
    Bounds bounds = ((const Bounds *)source)[number];
    *patch = (Patch){bounds.low, bounds.high, 0, true};
    return !bounds_are_empty(bounds);
}

void path_index_build(PathIndex *index, const PathPoints *points, const void *source, uint32_t count,
                      PathSource *path_of) {
    index->bounds = memory_zeroed(count + 1, sizeof(Bounds));
    for (uint32_t number = 0; number < count; number++) {
        const Path *path = path_of(source, number);
        Bounds bounds = NO_BOUNDS;
        for (uint32_t point = 0; path && point <= path->segments; point++) {
            bounds = bounds_with(bounds, path_points(points, path)[point].position);
        }
        index->bounds[number] = bounds;
    }
    cells_build(&index->cells, index->bounds, count, patch_of_bounds, CELL_SIDE);
}

void path_index_free(PathIndex *index) {
    free(index->bounds);
    cells_free(&index->cells);
}

typedef struct {
    const PathIndex *index;
    Bounds area;
    ItemVisitor *visit;
    void *context;
} PathQuery;

static bool is_in_cell(const Cells *cells, Vec2 point, uint32_t tile, uint32_t cell) {
    Vec2 place = vec_scale(vec_sub(point, cells->origin), cells->per_metre);
    uint32_t column = (uint32_t)float_clamp(place.x, 0, cells->last_column);
    uint32_t row = (uint32_t)float_clamp(place.y, 0, cells->last_row);
    return cell == row % TILE_SIDE * TILE_SIDE + column % TILE_SIDE &&
           tile == row / TILE_SIDE * cells->tile_columns + column / TILE_SIDE;
}

// Of the cells that list a path, only the one with the lowest corner of the overlap gives it.
static inline bool visit_run(const Cells *cells, uint32_t tile, uint32_t first, uint32_t last,
                             void *context) {
    const PathQuery *query = context;
    const uint32_t *starts = cells->starts + cells->tiles[tile];
    for (uint32_t cell = first; cell <= last; cell++) {
        for (uint32_t entry = starts[cell]; entry < starts[cell + 1]; entry++) {
            Bounds bounds = query->index->bounds[cells->items[entry]];
            Vec2 corner =
                vec(float_max(bounds.low.x, query->area.low.x), float_max(bounds.low.y, query->area.low.y));
            if (bounds_overlap(bounds, query->area) && is_in_cell(cells, corner, tile, cell) &&
                !query->visit(cells->items[entry], query->context)) {
                return false;
            }
        }
    }
    return true;
}

bool path_index_visit(const PathIndex *index, Bounds area, ItemVisitor *visit, void *context) {
    return cells_sweep(&index->cells, (Patch){area.low, area.high, 0, true}, visit_run,
                       &(PathQuery){index, area, visit, context});
}
