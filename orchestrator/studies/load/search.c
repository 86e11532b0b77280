// Chooses the next count to try.
#include "orchestrator/studies/load/search.h"

// Timings are too noisy for a narrower bracket to mean more.
enum { PARTS_OF_PRECISION = 10 };

void search_advance(CapacitySearch *search, bool passed) {
    *(passed ? &search->passed : &search->failed) = search->next;
    if (!search->failed) {
        uint32_t doubled = 2 * search->passed < search->ceiling ? 2 * search->passed : search->ceiling;
        search->next = doubled > search->passed ? doubled : 0;
        return;
    }
    uint32_t gap = search->failed - search->passed;
    search->next = gap > 1 && gap > search->passed / PARTS_OF_PRECISION ? search->passed + gap / 2 : 0;
}
