// The search for the largest count that passes: doubling or halving until it is bracketed, then bisecting.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Start with `next`, which is at least 1, and `ceiling`.
typedef struct {
    uint32_t next; // the count to try; 0 when the search is over
    uint32_t ceiling;
    uint32_t passed, failed; // the bracket so far; 0 for an end that is not known
} CapacitySearch;

// Takes the outcome at `next`, and moves it on. It ends with the bracket's ends within a tenth of each other.
void search_advance(CapacitySearch *search, bool passed);
