// A counting sort into cells, then a look east and north from each body. The grid's shape changes no result.
#include "services/sim/neighbours.h"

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

void neighbours_reserve(Neighbours *grid, uint32_t count) {
    uint32_t buckets = FEWEST_BUCKETS, side = 8;
    for (; buckets < count + count / 4; buckets *= 2) {
        side += side * 2 / 5;
    }
    grid->mask = buckets - 1;
    grid->stride = side | 1;
    size_t room = 2 * (size_t)count + 2 * WINDOW;
    grid->row_outlines =
        memory_reserve(grid->row_outlines, &grid->row_outline_capacity, count, sizeof(uint64_t));
    grid->row_buckets =
        memory_reserve(grid->row_buckets, &grid->row_bucket_capacity, count, sizeof(uint32_t));
    grid->banded = memory_reserve(grid->banded, &grid->banded_capacity, count, sizeof(uint32_t));
    grid->outlines = memory_reserve(grid->outlines, &grid->outline_capacity, room, sizeof(uint64_t));
    grid->entries = memory_reserve(grid->entries, &grid->entry_capacity, room, sizeof(Entry));
    grid->starts =
        memory_reserve(grid->starts, &grid->start_capacity, buckets + grid->stride + 4, sizeof(uint32_t));
}

static inline uint32_t corner_bits(float x, float y) {
    return ((uint32_t)((int32_t)(x * UNITS_A_METRE) - 2) & UINT16_MAX) |
           (uint32_t)((int32_t)(y * UNITS_A_METRE) - 2) << 16;
}

VECTORISED static int32_t outline_rows(const SimWorld *world, Rows rows) {
    const Steps steps = world->shop->steps;
    const Bodies bodies = world->bodies;
    uint64_t *outlines = world->shop->neighbours.row_outlines;
    int32_t widest = 0;
    INDEPENDENT_ROWS
    for (size_t row = rows.first; row < rows.end; row++) {
        float east = fabsf(bodies.heading_x[row]), north = fabsf(bodies.heading_y[row]);
        float across = steps.half_length[row] * east + steps.half_width[row] * north;
        float up = steps.half_length[row] * north + steps.half_width[row] * east;
        float x = steps.swept_x[row], y = steps.swept_y[row];
        outlines[row] = corner_bits(x - across, y - up) | (uint64_t)corner_bits(-x - across, -y - up) << 32;
        int32_t width = (int32_t)(float_max(across, up) * (2 * UNITS_A_METRE));
        widest = width > widest ? width : widest;
    }
    return widest;
}

void neighbours_measure(SimWorld *world, Rows rows, ImpactFindings *findings) {
    findings->widest = float_max(findings->widest, (float)outline_rows(world, rows) / UNITS_A_METRE);
}

// A body that is not solid gets the bucket after the last.
VECTORISED static void choose_buckets(SimWorld *world, Rows rows, ImpactFindings *findings) {
    (void)findings;
    const Neighbours grid = world->shop->neighbours;
    const Steps steps = world->shop->steps;
    const u32 *ids = world->bodies.id;
    float per_metre = 1 / grid.cell;
    INDEPENDENT_ROWS
    for (size_t row = rows.first; row < rows.end; row++) {
        uint32_t column = (uint32_t)(int32_t)(steps.swept_x[row] * per_metre);
        uint32_t line = (uint32_t)(int32_t)(steps.swept_y[row] * per_metre);
        uint32_t absent = steps.mode[row] & (MODE_ABOARD | (ids[row] >> 29 & BODY_DOWN));
        grid.row_buckets[row] = absent ? grid.mask + 1 : (line * grid.stride + column) & grid.mask;
    }
}

// Each thread sorts, and then searches, one band of the buckets.
static Rows band_of(const SimScratch *shop, uint32_t thread) {
    uint64_t buckets = shop->neighbours.mask + 1;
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
    const Neighbours grid = world->shop->neighbours;
    Rows band = band_of(world->shop, thread),
         places = places_of_band(grid.row_buckets, world->bodies.count, band);
    uint32_t *rows = grid.banded, next = places.first, total = places.first;
    for (uint32_t row = 0; next < places.end; row++) {
        rows[next] = row;
        next += grid.row_buckets[row] - band.first < band.end - band.first;
    }
    memset(grid.starts + band.first, 0, (band.end - band.first) * sizeof *grid.starts);
    for (size_t index = places.first; index < places.end; index++) {
        grid.starts[grid.row_buckets[rows[index]]]++;
    }
    for (size_t bucket = band.first; bucket < band.end; bucket++) {
        total += grid.starts[bucket];
        grid.starts[bucket] = total;
    }
    for (size_t index = places.first; index < places.end; index++) {
        uint32_t row = rows[index], bucket = grid.row_buckets[row];
        grid.entries[--grid.starts[bucket]] = (Entry){row, bucket};
    }
    // Scattered reads wait for each other less than scattered writes do.
    for (size_t place = places.first; place < places.end; place++) {
        grid.outlines[place] = grid.row_outlines[grid.entries[place].row];
    }
    if (band.end > grid.mask) {
        grid.starts[band.end] = places.end;
    }
}

static void repeat_first_buckets(Neighbours *grid) {
    uint32_t repeated = grid->stride + 2, count = grid->starts[repeated],
             solid = grid->starts[grid->mask + 1];
    for (uint32_t bucket = 1; bucket <= repeated; bucket++) {
        grid->starts[grid->mask + 1 + bucket] = solid + grid->starts[bucket];
    }
    memcpy(grid->outlines + solid, grid->outlines, count * sizeof *grid->outlines);
    memcpy(grid->entries + solid, grid->entries, count * sizeof *grid->entries);
    memset(grid->outlines + solid + count, 0, 2 * WINDOW * sizeof *grid->outlines);
}

bool neighbours_can_collide(const SimWorld *world, uint32_t one, uint32_t other) {
    const Bodies *bodies = &world->bodies;
    return (body_is_car(bodies, one) || body_is_car(bodies, other)) &&
           (bodies->layer[one] == bodies->layer[other] || layers_share_ramp(world, one, other));
}

static inline uint64_t probe_of(uint64_t outline) {
    return outline << 32 | outline >> 32;
}

static inline void meet_those_in(SimWorld *world, uint32_t place, Rows places, ImpactFindings *findings) {
    const Neighbours *grid = &world->shop->neighbours;
    Quarters probe = (Quarters)probe_of(grid->outlines[place]);
    uint32_t row = grid->entries[place].row;
    for (uint32_t next = places.first; next < places.end; next++) {
        if (((uint64_t)((Quarters)grid->outlines[next] + probe) & SIGNS) != SIGNS) {
            continue;
        }
        uint32_t other = grid->entries[next].row, low = row < other ? row : other, high = row ^ other ^ low;
        if (neighbours_can_collide(world, low, high) &&
            boxes_touch(swept_box(world, low), swept_box(world, high))) {
            key_list_add(&findings->meetings, meeting_of(low, high));
        }
    }
}

// Lists the places that need a closer look: an outline overlaps theirs, or more are near than the windows
// hold.
VECTORISED static uint32_t list_crowded(const Neighbours *neighbours, Rows places, uint32_t *listed) {
    const Neighbours grid = *neighbours;
    uint32_t count = 0;
    for (uint32_t place = places.first; place < places.end; place++) {
        const uint32_t *starts = grid.starts + grid.entries[place].bucket;
        uint32_t north = starts[grid.stride - 1];
        const uint32_t firsts[] = {place + 1, place + 1 + WINDOW, north, north + WINDOW};
        uint64_t probe = probe_of(grid.outlines[place]);
        Window any = {0};
#pragma GCC unroll 4
        for (int window = 0; window < 4; window++) {
            WindowQuarters others;
            memcpy(&others, grid.outlines + firsts[window], sizeof others);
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

static void find_meetings(SimWorld *world, Rows places, ImpactFindings *findings) {
    const Neighbours *grid = &world->shop->neighbours;
    uint32_t listed[PIECE_ROWS];
    uint32_t count = list_crowded(grid, places, listed);
    for (uint32_t index = 0; index < count; index++) {
        uint32_t place = listed[index];
        const uint32_t *starts = grid->starts + grid->entries[place].bucket;
        meet_those_in(world, place, (Rows){place + 1, starts[2]}, findings);
        meet_those_in(world, place, (Rows){starts[grid->stride - 1], starts[grid->stride + 2]}, findings);
    }
}

static void search_band(SimWorld *world, uint32_t thread, void *context) {
    (void)context;
    const uint32_t *starts = world->shop->neighbours.starts;
    Rows band = band_of(world->shop, thread);
    for (uint32_t first = starts[band.first], end = starts[band.end]; first < end; first += PIECE_ROWS) {
        find_meetings(world, (Rows){first, first + PIECE_ROWS < end ? first + PIECE_ROWS : end},
                      &world->shop->findings[thread]);
    }
}

void neighbours_find(SimWorld *world) {
    SimScratch *shop = world->shop;
    Neighbours *grid = &shop->neighbours;
    grid->cell = 2 * CAR_RADIUS;
    for (uint32_t thread = 0; thread < shop->threads; thread++) {
        grid->cell = float_max(grid->cell, shop->findings[thread].widest + CELL_MARGIN);
    }
    sim_scratch_share(world, world->bodies.count, choose_buckets);
    sim_scratch_each_thread(world, sort_band, NULL);
    repeat_first_buckets(grid);
    sim_scratch_each_thread(world, search_band, NULL);
}

const KeyList *neighbours_in(SimWorld *world, Box box) {
    const Neighbours *grid = &world->shop->neighbours;
    KeyList *found = &world->shop->found;
    float per_metre = 1 / grid->cell;
    Vec2 reach = vec(box_reach(box, vec(1, 0)) + grid->cell / 2, box_reach(box, vec(0, 1)) + grid->cell / 2);
    Vec2 low = vec_scale(vec_sub(box.centre, reach), per_metre),
         high = vec_scale(vec_add(box.centre, reach), per_metre);
    found->count = 0;
    for (int32_t line = (int32_t)low.y; line <= (int32_t)high.y; line++) {
        for (int32_t column = (int32_t)low.x; column <= (int32_t)high.x; column++) {
            const uint32_t *starts =
                grid->starts + (((uint32_t)line * grid->stride + (uint32_t)column) & grid->mask);
            for (uint32_t place = starts[0]; place < starts[1]; place++) {
                if (boxes_touch(box, swept_box(world, grid->entries[place].row))) {
                    key_list_add(found, grid->entries[place].row);
                }
            }
        }
    }
    key_list_sort(found);
    return found;
}

void neighbours_free(Neighbours *grid) {
    free(grid->row_outlines);
    free(grid->outlines);
    free(grid->row_buckets);
    free(grid->banded);
    free(grid->starts);
    free(grid->entries);
}
