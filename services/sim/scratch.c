// The scratch memory and its threads.
#include "services/sim/scratch.h"

#include "services/sim/garages.h"

#include <stdlib.h>
#include <string.h>

SimScratch *sim_scratch_open(const City *city) {
    SimScratch *shop = aligned_alloc(_Alignof(SimScratch), sizeof *shop);
    INVARIANT(shop);
    memset(shop, 0, sizeof *shop);
    table_init(&shop->steps.table, steps_schema());
    levels_open(&shop->levels, city);
    garages_index(&shop->garages, city);
    return shop;
}

void sim_scratch_close(SimScratch *shop) {
    levels_close(&shop->levels);
    cells_free(&shop->garages);
    table_free(&shop->steps.table);
    free(shop->order.items);
    free(shop->found.items);
    free(shop->held.items);
    roster_free(&shop->roster);
    places_free(&shop->places);
    grid_scratch_free(&shop->grid);
    islands_free(&shop->islands);
    for (uint32_t thread = 0; thread < MOST_WORKERS; thread++) {
        free(shop->findings[thread].meetings.items);
        free(shop->findings[thread].unlevel.items);
        free(shop->findings[thread].pairs.items);
    }
    free(shop);
}

void sim_scratch_each_thread(SimWorld *world, Turn *turn, void *context) {
    uint32_t threads = world->shop->threads;
    if (threads == 1) {
        turn(world, 0, context);
        return;
    }
#pragma omp parallel for num_threads(threads) schedule(static, 1)
    for (uint32_t thread = 0; thread < threads; thread++) {
        turn(world, thread, context);
    }
}

typedef struct {
    uint32_t count;
    Chore *chore;
} Share;

// Threads take the pieces in turn: each gets its share of the cars, and the same rows from tick to tick.
static void do_share(SimWorld *world, uint32_t thread, void *context) {
    const Share *share = context;
    for (uint32_t first = thread * PIECE_ROWS; first < share->count;
         first += world->shop->threads * PIECE_ROWS) {
        uint32_t end = first + PIECE_ROWS;
        share->chore(world, (Rows){first, end < share->count ? end : share->count},
                     &world->shop->findings[thread]);
    }
}

void sim_scratch_share(SimWorld *world, uint32_t count, Chore *chore) {
    if (count <= PIECE_ROWS) {
        chore(world, (Rows){0, count}, world->shop->findings);
    } else {
        sim_scratch_each_thread(world, do_share, &(Share){count, chore});
    }
}
