// A hash table of the ways reached, and a binary heap of those not yet settled.
#include "common/driving/search.h"

#include <string.h>

void search_clear(Search *search) {
    search->step_count = 0;
    search->heap_count = 0;
    memset(search->slots, 0, sizeof search->slots);
}

// The slot that holds the way, or the free one where it belongs.
static uint32_t slot_of(const Search *search, Way way) {
    uint32_t slot = way * 0x9E3779B1U >> (32 - SEARCH_SLOT_BITS);
    while (search->slots[slot] != 0 && search->steps[search->slots[slot] - 1].way != way) {
        slot = (slot + 1) % (1U << SEARCH_SLOT_BITS);
    }
    return slot;
}

uint32_t search_find(const Search *search, Way way) {
    return (uint16_t)(search->slots[slot_of(search, way)] - 1);
}

static float priority_at(const Search *search, uint32_t index) {
    return search->steps[search->heap[index]].priority;
}

static void put_in_heap(Search *search, uint32_t index, uint32_t step) {
    search->heap[index] = (uint16_t)step;
    search->steps[step].heap_index = (uint16_t)index;
}

static void rise(Search *search, uint32_t index, uint32_t step) {
    while (index > 0 && priority_at(search, (index - 1) / 2) > search->steps[step].priority) {
        put_in_heap(search, index, search->heap[(index - 1) / 2]);
        index = (index - 1) / 2;
    }
    put_in_heap(search, index, step);
}

static void sink_from_top(Search *search, uint32_t step) {
    uint32_t index = 0;
    for (uint32_t child = 1; child < search->heap_count; child = 2 * index + 1) {
        child +=
            child + 1 < search->heap_count && priority_at(search, child + 1) < priority_at(search, child);
        if (priority_at(search, child) >= search->steps[step].priority) {
            break;
        }
        put_in_heap(search, index, search->heap[child]);
        index = child;
    }
    put_in_heap(search, index, step);
}

void search_offer(Search *search, Way way, float cost, float priority, uint32_t link) {
    uint32_t slot = slot_of(search, way);
    if (search->slots[slot] == 0) {
        if (search->step_count == SEARCH_ROOM) {
            return;
        }
        search->steps[search->step_count] =
            (SearchStep){.way = way, .cost = INFINITY, .heap_index = (uint16_t)search->heap_count++};
        search->slots[slot] = (uint16_t)++search->step_count;
    } else if (search_is_settled(search, search->slots[slot] - 1U) ||
               cost >= search->steps[search->slots[slot] - 1].cost) {
        return;
    }
    uint32_t index = search->slots[slot] - 1U;
    SearchStep *step = &search->steps[index];
    step->cost = cost;
    step->priority = priority;
    step->link = (uint16_t)link;
    rise(search, step->heap_index, index);
}

uint32_t search_settle(Search *search) {
    uint32_t step = search->heap[0];
    sink_from_top(search, search->heap[--search->heap_count]);
    search->steps[step].heap_index = NO_STEP;
    return step;
}
