// A counting sort into cells, then a look east and north from each body. The grid's shape changes no result.
#include "services/sim/bounds_grid.h"

#include "common/base/vectors.h"
#include "services/sim/scratch.h"

#include <stdlib.h>
#include <string.h>

// An outline is four 16-bit numbers of sixteenths of a metre, which wrap round: west, south, -east, -north.
// One outline plus another's probe has all four signs set if the two overlap.
#define UNITS_A_METRE 16.0F
#define SIGNS 0x8000800080008000U
typedef uint16_t Quarters __attribute__((vector_size(8)));
typedef uint16_t WindowQuarters __attribute__((vector_size(32)));
typedef uint64_t Window __attribute__((vector_size(32)));

enum { WINDOW = 4, FEWEST_BUCKETS = 64 };
// In metres. It covers the rounding of a cell's number anywhere on the open ground.
#define CELL_MARGIN 0.6F

static void reserve(BoundsGrid *grid, GridScratch *scratch, uint32_t count) {
    uint32_t buckets = FEWEST_BUCKETS, side = 8;
    for (; buckets < count + count / 4; buckets *= 2) {
        side += side * 2 / 5;
    }
    grid->mask = buckets - 1;
    grid->stride = side | 1;
    size_t room = 2 * (size_t)count + 2 * WINDOW;
    scratch->row_outlines =
        memory_reserve(scratch->row_outlines, &scratch->row_outline_capacity, count, sizeof(uint64_t));
    scratch->row_buckets =
        memory_reserve(scratch->row_buckets, &scratch->row_bucket_capacity, count, sizeof(uint32_t));
    scratch->banded = memory_reserve(scratch->banded, &scratch->banded_capacity, count, sizeof(uint32_t));
    scratch->outlines = memory_reserve(scratch->outlines, &scratch->outline_capacity, room, sizeof(uint64_t));
    grid->entries = memory_reserve(grid->entries, &grid->entry_capacity, room, sizeof(Entry));
    grid->starts =
        memory_reserve(grid->starts, &grid->start_capacity, buckets + grid->stride + 4, sizeof(uint32_t));
}

static inline uint32_t corner_bits(float x, float y) {
    return ((uint32_t)((int32_t)(x * UNITS_A_METRE) - 2) & UINT16_MAX) |
           (uint32_t)((int32_t)(y * UNITS_A_METRE) - 2) << 16;
}

// A row with no bounds gets the bucket after the last.
VECTORISED static void choose_buckets(SimWorld *world, Rows rows, ImpactFindings *findings) {
    (void)findings;
    const BoundsGrid grid = world->neighbours->grid;
    const GridScratch scratch = world->shop->grid;
    float per_metre = 1 / grid.cell;
    INDEPENDENT_ROWS
    for (size_t row = rows.first; row < rows.end; row++) {
        float west = grid.bounds.west[row], south = grid.bounds.south[row], east = grid.bounds.east[row];
        uint32_t column = (uint32_t)(int32_t)(west * per_metre),
                 line = (uint32_t)(int32_t)(south * per_metre);
        scratch.row_buckets[row] = east < west ? grid.mask + 1 : (line * grid.stride + column) & grid.mask;
        scratch.row_outlines[row] =
            corner_bits(west, south) | (uint64_t)corner_bits(-east, -grid.bounds.north[row]) << 32;
    }
}

// Each thread sorts, and then searches, one band of the buckets.
static Rows band_of(const SimWorld *world, uint32_t thread) {
    const SimScratch *shop = world->shop;
    uint64_t buckets = world->neighbours->grid.mask + 1;
    return (Rows){(uint32_t)(buckets * thread / shop->threads),
                  (uint32_t)(buckets * (thread + 1) / shop->threads)};
}

// The places in the grid's order that a band's bodies take.
VECTORISED static Rows places_of_band(const uint32_t *row_buckets, uint32_t count, Rows band) {
    uint32_t first = 0, end = 0;
    for (size_t row = 0; row < count; row++) {
        first += row_buckets[row] < band.first;
        end += row_buckets[row] < band.end;
    }
    return (Rows){first, end};
}

static void sort_band(SimWorld *world, uint32_t thread, void *context) {
    (void)context;
    const BoundsGrid grid = world->neighbours->grid;
    const GridScratch scratch = world->shop->grid;
    Rows band = band_of(world, thread),
         places = places_of_band(scratch.row_buckets, world->bodies.count, band);
    uint32_t *rows = scratch.banded, next = places.first, total = places.first;
    for (uint32_t row = 0; next < places.end; row++) {
        rows[next] = row;
        next += scratch.row_buckets[row] - band.first < band.end - band.first;
    }
    memset(grid.starts + band.first, 0, (band.end - band.first) * sizeof *grid.starts);
    for (size_t index = places.first; index < places.end; index++) {
        grid.starts[scratch.row_buckets[rows[index]]]++;
    }
    for (size_t bucket = band.first; bucket < band.end; bucket++) {
        total += grid.starts[bucket];
        grid.starts[bucket] = total;
    }
    for (size_t index = places.first; index < places.end; index++) {
        uint32_t row = rows[index], bucket = scratch.row_buckets[row];
        grid.entries[--grid.starts[bucket]] = (Entry){row, bucket};
    }
    // Scattered reads wait for each other less than scattered writes do.
    for (size_t place = places.first; place < places.end; place++) {
        scratch.outlines[place] = scratch.row_outlines[grid.entries[place].row];
    }
    if (band.end > grid.mask) {
        grid.starts[band.end] = places.end;
    }
}

static void repeat_first_buckets(BoundsGrid *grid, uint64_t *outlines) {
    uint32_t repeated = grid->stride + 2, count = grid->starts[repeated],
             solid = grid->starts[grid->mask + 1];
    for (uint32_t bucket = 1; bucket <= repeated; bucket++) {
        grid->starts[grid->mask + 1 + bucket] = solid + grid->starts[bucket];
    }
    memcpy(outlines + solid, outlines, count * sizeof *outlines);
    memcpy(grid->entries + solid, grid->entries, count * sizeof *grid->entries);
    memset(outlines + solid + count, 0, 2 * WINDOW * sizeof *outlines);
}

static inline uint64_t probe_of(uint64_t outline) {
    return outline << 32 | outline >> 32;
}

static inline void pair_with_those_in(const SimWorld *world, uint32_t place, Rows places, KeyList *pairs) {
    const Entry *entries = world->neighbours->grid.entries;
    const uint64_t *outlines = world->shop->grid.outlines;
    Quarters probe = (Quarters)probe_of(outlines[place]);
    for (uint32_t next = places.first; next < places.end; next++) {
        if (((uint64_t)((Quarters)outlines[next] + probe) & SIGNS) == SIGNS) {
            uint32_t row = entries[place].row, other = entries[next].row;
            key_list_add(pairs, row < other ? meeting_of(row, other) : meeting_of(other, row));
        }
    }
}

// Lists the places that need a closer look: an outline overlaps theirs, or more are near than the windows
// hold.
VECTORISED static uint32_t list_crowded(const SimWorld *world, Rows places, uint32_t *listed) {
    const BoundsGrid grid = world->neighbours->grid;
    const uint64_t *outlines = world->shop->grid.outlines;
    uint32_t count = 0;
    for (uint32_t place = places.first; place < places.end; place++) {
        const uint32_t *starts = grid.starts + grid.entries[place].bucket;
        uint32_t north = starts[grid.stride - 1];
        const uint32_t firsts[] = {place + 1, place + 1 + WINDOW, north, north + WINDOW};
        uint64_t probe = probe_of(outlines[place]);
        Window any = {0};
#pragma GCC unroll 4
        for (int window = 0; window < 4; window++) {
            WindowQuarters others;
            memcpy(&others, outlines + firsts[window], sizeof others);
            Window signs = (Window)(others + (WindowQuarters)(Window){probe, probe, probe, probe});
            signs &= signs << 32;
            any |= signs & signs << 16;
        }
        listed[count] = place;
        count += (uint32_t)((any[0] | any[1] | any[2] | any[3]) >> 63) |
                 (starts[2] > place + 1 + 2 * WINDOW) | (starts[grid.stride + 2] > north + 2 * WINDOW);
    }
    return count;
}

static void find_pairs(const SimWorld *world, Rows places, KeyList *pairs) {
    const BoundsGrid *grid = &world->neighbours->grid;
    uint32_t listed[PIECE_ROWS];
    uint32_t count = list_crowded(world, places, listed);
    for (uint32_t index = 0; index < count; index++) {
        uint32_t place = listed[index];
        const uint32_t *starts = grid->starts + grid->entries[place].bucket;
        pair_with_those_in(world, place, (Rows){place + 1, starts[2]}, pairs);
        pair_with_those_in(world, place, (Rows){starts[grid->stride - 1], starts[grid->stride + 2]}, pairs);
    }
}

static void search_band(SimWorld *world, uint32_t thread, void *context) {
    (void)context;
    const uint32_t *starts = world->neighbours->grid.starts;
    KeyList *pairs = &world->shop->findings[thread].pairs;
    Rows band = band_of(world, thread);
    pairs->count = 0;
    for (uint32_t first = starts[band.first], end = starts[band.end]; first < end; first += PIECE_ROWS) {
        find_pairs(world, (Rows){first, first + PIECE_ROWS < end ? first + PIECE_ROWS : end}, pairs);
    }
}

void bounds_grid_build(SimWorld *world, float widest, KeyList *pairs) {
    SimScratch *shop = world->shop;
    BoundsGrid *grid = &world->neighbours->grid;
    reserve(grid, &shop->grid, grid->bounds.count);
    grid->cell = float_max(2 * CAR_RADIUS, widest + CELL_MARGIN);
    sim_scratch_share(world, grid->bounds.count, choose_buckets);
    sim_scratch_each_thread(world, sort_band, NULL);
    repeat_first_buckets(grid, shop->grid.outlines);
    sim_scratch_each_thread(world, search_band, NULL);
    pairs->count = 0;
    for (const ImpactFindings *findings = shop->findings; findings < shop->findings + shop->threads;
         findings++) {
        for (size_t index = 0; index < findings->pairs.count; index++) {
            key_list_add(pairs, findings->pairs.items[index]);
        }
    }
}

// Bounds are filed by their south-west corner.
void bounds_grid_list(const BoundsGrid *grid, Vec2 low, Vec2 high, KeyList *rows) {
    const RowBounds *bounds = &grid->bounds;
    Vec2 first = vec_scale(vec_sub(low, vec(grid->cell, grid->cell)), 1 / grid->cell),
         last = vec_scale(high, 1 / grid->cell);
    rows->count = 0;
    for (int32_t line = (int32_t)first.y; line <= (int32_t)last.y; line++) {
        for (int32_t column = (int32_t)first.x; column <= (int32_t)last.x; column++) {
            const uint32_t *starts =
                grid->starts + (((uint32_t)line * grid->stride + (uint32_t)column) & grid->mask);
            for (uint32_t place = starts[0]; place < starts[1]; place++) {
                uint32_t row = grid->entries[place].row;
                if (bounds->west[row] <= high.x && bounds->east[row] >= low.x &&
                    bounds->south[row] <= high.y && bounds->north[row] >= low.y) {
                    key_list_add(rows, row);
                }
            }
        }
    }
}

void bounds_grid_free(BoundsGrid *grid) {
    table_free(&grid->bounds.table);
    free(grid->starts);
    free(grid->entries);
}

void grid_scratch_free(GridScratch *scratch) {
    free(scratch->row_outlines);
    free(scratch->outlines);
    free(scratch->row_buckets);
    free(scratch->banded);
}
