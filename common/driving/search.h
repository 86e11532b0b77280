// A best-first search over ways, of fixed size. Routes use it, and manoeuvres, with poses for ways.
#pragma once

#include "common/city/city.h"

enum { SEARCH_ROOM = 1536, SEARCH_SLOT_BITS = 12, NO_STEP = UINT16_MAX };

typedef struct {
    Way way;
    float cost;
    float priority;
    uint16_t link;       // the step that it was reached from, or a mark of the caller's
    uint16_t heap_index; // NO_STEP once it is settled
} SearchStep;

typedef struct {
    uint32_t step_count, heap_count;
    uint16_t slots[1 << SEARCH_SLOT_BITS]; // a step's index plus 1
    uint16_t heap[SEARCH_ROOM];
    SearchStep steps[SEARCH_ROOM];
} Search;

// A zeroed search is clear too.
void search_clear(Search *search);
// NO_STEP if the way has not been reached.
uint32_t search_find(const Search *search, Way way);
// Takes the offer if it is the cheapest yet for a way that is not settled, and there is room.
void search_offer(Search *search, Way way, float cost, float priority, uint32_t link);
// Settles the step of lowest priority, and returns it. The heap must not be empty.
uint32_t search_settle(Search *search);

static inline uint32_t search_settled_count(const Search *search) {
    return search->step_count - search->heap_count;
}
static inline bool search_is_settled(const Search *search, uint32_t step) {
    return step != NO_STEP && search->steps[step].heap_index == NO_STEP;
}
