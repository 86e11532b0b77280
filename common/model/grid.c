// The spatial grid: a counting sort of rows into cells that wrap round.
#include "common/model/grid.h"

#include "common/base/vectors.h"
#include "common/memory.h"

#include <stdlib.h>
#include <string.h>

// With this few rows, looking at all of them is quicker than sorting them.
enum { FEW_ROWS = 24 };
enum { SCAN_ROWS = 32 };
#define ROUNDING_SLACK 1.0F

static inline int32_t cell_of(const Grid *grid, float metres) {
    float scaled = float_clamp(metres * grid->per_metre, -1e9F, 1e9F);
    int32_t cell = (int32_t)scaled;
    return cell - (scaled < (float)cell);
}

static inline uint32_t bucket_of(const Grid *grid, int32_t column, int32_t line) {
    uint32_t mask = (1U << grid->side_bits) - 1;
    return ((uint32_t)line & mask) << grid->side_bits | ((uint32_t)column & mask);
}

// NO_ROW for those who are left out.
VECTORISED static void find_buckets(Grid grid, const Bodies *bodies, Rows rows, bool takes_seated) {
    const float *x = bodies->x + rows.first, *y = bodies->y + rows.first;
    size_t count = rows.end - rows.first;
    INDEPENDENT_ROWS
    for (size_t index = 0; index < count; index++) {
        grid.buckets[index] = bucket_of(&grid, cell_of(&grid, x[index]), cell_of(&grid, y[index]));
    }
    if (!takes_seated) {
        const Id *ids = bodies->id + rows.first, *links = bodies->link + rows.first;
        INDEPENDENT_ROWS
        for (size_t index = 0; index < count; index++) {
            grid.buckets[index] |= (id_is_person(ids[index]) & (links[index] != NO_ID)) ? NO_ROW : 0;
        }
    }
}

static void build(Grid *grid, const Bodies *bodies, Rows rows, float cell, bool takes_seated) {
    uint32_t count = rows.end - rows.first;
    grid->per_metre = 1 / float_max(cell, 1);
    grid->side_bits = 0;
    while (count > FEW_ROWS && 1U << 2 * grid->side_bits < count) {
        grid->side_bits++;
    }
    size_t bucket_count = (size_t)1 << 2 * grid->side_bits;
    grid->starts = memory_reserve(grid->starts, &grid->start_capacity, bucket_count + 2, sizeof(uint32_t));
    grid->buckets = memory_reserve(grid->buckets, &grid->bucket_capacity, count, sizeof(uint32_t));
    grid->entries = memory_reserve(grid->entries, &grid->entry_capacity, count, sizeof(GridEntry));
    uint32_t *starts = grid->starts, *buckets = grid->buckets;
    memset(starts, 0, (bucket_count + 2) * sizeof(uint32_t));
    if (count > 0) {
        find_buckets(*grid, bodies, rows, takes_seated);
    }
    for (uint32_t index = 0; index < count; index++) {
        if (buckets[index] != NO_ROW) {
            starts[buckets[index] + 2]++;
        }
    }
    uint32_t total = 0;
    for (size_t bucket = 2; bucket < bucket_count + 2; bucket++) {
        starts[bucket] = total += starts[bucket];
    }
    for (uint32_t index = 0; index < count; index++) {
        uint32_t row = rows.first + index;
        if (buckets[index] != NO_ROW) {
            grid->entries[starts[buckets[index] + 1]++] = (GridEntry){body_position(bodies, row), row};
        }
    }
}

void grid_build(Grid *grid, const Bodies *bodies, Rows rows, float cell) {
    build(grid, bodies, rows, cell, true);
}

void grid_build_unseated(Grid *grid, const Bodies *bodies, Rows rows, float cell) {
    build(grid, bodies, rows, cell, false);
}

// A span as wide as the grid has come round to its start.
static int32_t last_cell(const Grid *grid, int32_t first, float metres) {
    int32_t last = cell_of(grid, metres), round = first + (1 << grid->side_bits) - 1;
    return last < round ? last : round;
}

uint32_t grid_near(const Grid *grid, Vec2 point, float reach, uint32_t *found, uint32_t room) {
    if (!grid->entries) {
        return 0;
    }
    int32_t west = cell_of(grid, point.x - reach), east = last_cell(grid, west, point.x + reach);
    int32_t south = cell_of(grid, point.y - reach), north = last_cell(grid, south, point.y + reach);
    uint32_t count = 0;
    for (int32_t line = south; line <= north; line++) {
        // The cells of a line are one run of entries, or two if it wraps round.
        for (int32_t column = west, last; column <= east; column = last + 1) {
            last = column | ((1 << grid->side_bits) - 1);
            last = last < east ? last : east;
            const GridEntry *entry = grid->entries + grid->starts[bucket_of(grid, column, line)];
            const GridEntry *end = grid->entries + grid->starts[bucket_of(grid, last, line) + 1];
            for (; entry < end && count < room; entry++) {
                found[count] = entry->row;
                count += vec_distance_squared(entry->position, point) <= reach * reach;
            }
        }
    }
    return count;
}

void grid_free(Grid *grid) {
    free(grid->starts);
    free(grid->buckets);
    free(grid->entries);
    *grid = (Grid){0};
}

static inline bool any_is_near(const float *x, const float *y, Vec2 point, float reach) {
    uint32_t any = 0;
    for (size_t row = 0; row < SCAN_ROWS; row++) {
        any |= vec_distance_squared(vec(x[row], y[row]), point) <= reach * reach;
    }
    return any;
}

VECTORISED static uint32_t skip_far_rows(const float *x, const float *y, Rows rows, Vec2 point, float reach) {
    while (rows.end - rows.first >= SCAN_ROWS && !any_is_near(x + rows.first, y + rows.first, point, reach)) {
        rows.first += SCAN_ROWS;
    }
    return rows.first;
}

uint32_t rows_first_near(const float *x, const float *y, Rows rows, Vec2 point, float reach) {
    uint32_t row = skip_far_rows(x, y, rows, point, reach);
    while (row < rows.end && !(vec_distance_squared(vec(x[row], y[row]), point) <= reach * reach)) {
        row++;
    }
    return row;
}

static inline bool is_nearing(const Bodies *bodies, size_t row, Vec2 point, float reach, float seconds) {
    float most = reach + ROUNDING_SLACK + seconds * (fabsf(bodies->vx[row]) + fabsf(bodies->vy[row]));
    return vec_distance_squared(vec(bodies->x[row], bodies->y[row]), point) <= most * most;
}

VECTORISED static uint32_t skip_far_bodies(const Bodies *bodies, Rows rows, Vec2 point, float reach,
                                           float seconds) {
    for (uint32_t any = 0; rows.end - rows.first >= SCAN_ROWS; rows.first += SCAN_ROWS) {
        for (size_t index = 0; index < SCAN_ROWS; index++) {
            any |= is_nearing(bodies, rows.first + index, point, reach, seconds);
        }
        if (any) {
            break;
        }
    }
    return rows.first;
}

uint32_t bodies_first_nearing(const Bodies *bodies, Rows rows, Vec2 point, float reach, float seconds) {
    uint32_t row = skip_far_bodies(bodies, rows, point, reach, seconds);
    while (row < rows.end && !is_nearing(bodies, row, point, reach, seconds)) {
        row++;
    }
    return row;
}
