// The spatial grid: a counting sort of rows into cells that wrap round.
#include "common/model/grid.h"

#include "common/memory.h"

#include <stdlib.h>
#include <string.h>

// With this few rows, looking at all of them is quicker than sorting them.
enum { FEW_ROWS = 24 };

static inline int32_t cell_of(const Grid *grid, float metres) {
    float scaled = float_clamp(metres * grid->per_metre, -1e9F, 1e9F);
    int32_t cell = (int32_t)scaled;
    return cell - (scaled < (float)cell);
}

static inline uint32_t bucket_of(const Grid *grid, int32_t column, int32_t line) {
    uint32_t mask = (1U << grid->side_bits) - 1;
    return ((uint32_t)line & mask) << grid->side_bits | ((uint32_t)column & mask);
}

static inline uint32_t bucket_of_row(const Grid *grid, uint32_t row) {
    return bucket_of(grid, cell_of(grid, grid->x[row]), cell_of(grid, grid->y[row]));
}

void grid_build(Grid *grid, const Bodies *bodies, Rows rows, float cell) {
    uint32_t count = rows.end - rows.first;
    grid->x = bodies->x;
    grid->y = bodies->y;
    grid->per_metre = 1 / float_max(cell, 1);
    grid->side_bits = 0;
    while (count > FEW_ROWS && 1U << 2 * grid->side_bits < count) {
        grid->side_bits++;
    }
    size_t buckets = (size_t)1 << 2 * grid->side_bits;
    grid->starts = memory_reserve(grid->starts, &grid->start_capacity, buckets + 2, sizeof(uint32_t));
    grid->rows = memory_reserve(grid->rows, &grid->row_capacity, 2 * (size_t)count, sizeof(uint32_t));
    uint32_t *starts = grid->starts, *buckets_of_rows = grid->rows + count;
    memset(starts, 0, (buckets + 2) * sizeof(uint32_t));
    for (uint32_t index = 0; index < count; index++) {
        buckets_of_rows[index] = bucket_of_row(grid, rows.first + index);
    }
    for (uint32_t index = 0; index < count; index++) {
        starts[buckets_of_rows[index] + 2]++;
    }
    for (size_t bucket = 2; bucket < buckets + 2; bucket++) {
        starts[bucket] += starts[bucket - 1];
    }
    for (uint32_t index = 0; index < count; index++) {
        grid->rows[starts[buckets_of_rows[index] + 1]++] = rows.first + index;
    }
}

// A span as wide as the grid has come round to its start.
static int32_t last_cell(const Grid *grid, int32_t first, float metres) {
    int32_t last = cell_of(grid, metres), round = first + (1 << grid->side_bits) - 1;
    return last < round ? last : round;
}

uint32_t grid_near(const Grid *grid, Vec2 point, float reach, uint32_t *found, uint32_t room) {
    if (!grid->starts) {
        return 0;
    }
    int32_t west = cell_of(grid, point.x - reach), east = last_cell(grid, west, point.x + reach);
    int32_t south = cell_of(grid, point.y - reach), north = last_cell(grid, south, point.y + reach);
    uint32_t count = 0;
    for (int32_t line = south; line <= north; line++) {
        for (int32_t column = west; column <= east; column++) {
            uint32_t bucket = bucket_of(grid, column, line);
            for (uint32_t index = grid->starts[bucket]; index < grid->starts[bucket + 1] && count < room;
                 index++) {
                uint32_t row = grid->rows[index];
                if (vec_distance_squared(vec(grid->x[row], grid->y[row]), point) <= reach * reach) {
                    found[count++] = row;
                }
            }
        }
    }
    return count;
}

void grid_free(Grid *grid) {
    free(grid->starts);
    free(grid->rows);
    *grid = (Grid){0};
}
