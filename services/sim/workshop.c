// The workshop's memory and its threads.
#include "services/sim/workshop.h"

#include "services/sim/garages.h"

#include <stdlib.h>
#include <string.h>

Workshop *workshop_open(const City *city) {
    Workshop *shop = aligned_alloc(_Alignof(Workshop), sizeof *shop);
    INVARIANT(shop);
    memset(shop, 0, sizeof *shop);
    table_init(&shop->steps.table, steps_schema());
    levels_open(&shop->levels, city);
    garages_index(&shop->garages, city);
    return shop;
}

void workshop_close(Workshop *shop) {
    levels_close(&shop->levels);
    cells_free(&shop->garages);
    table_free(&shop->steps.table);
    free(shop->order.items);
    free(shop->found.items);
    free(shop->held.items);
    roster_free(&shop->roster);
    places_free(&shop->places);
    neighbours_free(&shop->neighbours);
    islands_free(&shop->islands);
    for (uint32_t thread = 0; thread < MOST_WORKERS; thread++) {
        free(shop->findings[thread].meetings.items);
        free(shop->findings[thread].unlevel.items);
    }
    free(shop);
}

void workshop_each_thread(World *world, Turn *turn, void *context) {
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
static void do_share(World *world, uint32_t thread, void *context) {
    const Share *share = context;
    for (uint32_t first = thread * PIECE_ROWS; first < share->count;
         first += world->shop->threads * PIECE_ROWS) {
        uint32_t end = first + PIECE_ROWS;
        share->chore(world, (Rows){first, end < share->count ? end : share->count},
                     &world->shop->findings[thread]);
    }
}

void workshop_share(World *world, uint32_t count, Chore *chore) {
    workshop_each_thread(world, do_share, &(Share){count, chore});
}
