// Finds points that coincide, with a hash table of their coordinates.
#include "orchestrator/inputs/maps/sites.h"

#include "common/memory.h"
#include "common/random.h"

#include <stdlib.h>
#include <string.h>

static uint64_t key_of(Vec2 point) {
    // Adding zero turns -0 into 0.
    Vec2 plain = vec_add(point, vec(0, 0));
    uint64_t key;
    memcpy(&key, &plain, sizeof key);
    return key;
}

uint32_t *sites_number(const Vec2 *points, size_t count) {
    size_t slot_count = 2 * count + 1;
    uint32_t *firsts = memory_zeroed(slot_count, sizeof *firsts); // one more than a site's first point
    uint32_t *sites = memory_zeroed(count, sizeof *sites);
    uint32_t site_count = 0;
    for (uint32_t point = 0; point < count; point++) {
        uint64_t key = key_of(points[point]);
        size_t slot = random_mix(key) % slot_count;
        while (firsts[slot] && key_of(points[firsts[slot] - 1]) != key) {
            slot = (slot + 1) % slot_count;
        }
        if (firsts[slot]) {
            sites[point] = sites[firsts[slot] - 1];
        } else {
            firsts[slot] = point + 1;
            sites[point] = site_count++;
        }
    }
    free(firsts);
    return sites;
}
