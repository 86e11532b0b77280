// Strongly connected parts, by Kosaraju's two searches.
#include "orchestrator/inputs/maps/network.h"

#include "common/memory.h"

#include <stdlib.h>

typedef struct {
    const City *city;
    bool obey_oneway;
    uint32_t *stack;
} PartSearch;

static bool is_open(const PartSearch *search, Way way) {
    return !search->obey_oneway ||
           (way_lanes(search->city, way) > 0 && !road_is_police_only(search->city, way_road(way)));
}

// Lists the junctions in the order in which a depth-first search is done with them.
static uint32_t *finishing_order(const PartSearch *search) {
    const City *city = search->city;
    uint32_t *order = memory_zeroed(city->junctions.count, sizeof *order);
    uint32_t *tried = memory_zeroed(city->junctions.count, sizeof *tried); // one more than the exits tried
    uint32_t finished = 0;
    for (uint32_t root = 0; root < city->junctions.count; root++) {
        uint32_t depth = 0;
        if (!tried[root]) {
            tried[search->stack[depth++] = root] = 1;
        }
        while (depth > 0) {
            uint32_t junction = search->stack[depth - 1];
            if (tried[junction] > junction_degree(city, junction)) {
                order[finished++] = search->stack[--depth];
                continue;
            }
            Way way = city->exits[city->first_exit[junction] + tried[junction]++ - 1];
            if (is_open(search, way) && !tried[way_end(city, way)]) {
                tried[search->stack[depth++] = way_end(city, way)] = 1;
            }
        }
    }
    free(tried);
    return order;
}

// Puts in the root's part each junction that has none yet and can reach the root.
static void claim_part(const PartSearch *search, uint32_t root, uint32_t *parts) {
    const City *city = search->city;
    uint32_t depth = 0;
    parts[search->stack[depth++] = root] = root;
    while (depth > 0) {
        uint32_t junction = search->stack[--depth];
        for (uint32_t exit = city->first_exit[junction]; exit < city->first_exit[junction + 1]; exit++) {
            Way way = city->exits[exit];
            if (is_open(search, way_reversed(way)) && parts[way_end(city, way)] == NO_ROW) {
                parts[search->stack[depth++] = way_end(city, way)] = root;
            }
        }
    }
}

static void measure_parts(const City *city, NetworkParts *parts) {
    for (uint32_t road = 0; road < city->roads.count; road++) {
        uint32_t part = parts->of_junction[city->roads.from[road]];
        if (part == parts->of_junction[city->roads.to[road]]) {
            parts->length[part] += city->roads.length[road];
        }
    }
    for (uint32_t part = 0; part < city->junctions.count; part++) {
        parts->longest = parts->length[part] > parts->length[parts->longest] ? part : parts->longest;
    }
}

NetworkParts network_parts(const City *city, bool obey_oneway) {
    uint32_t count = city->junctions.count;
    PartSearch search = {city, obey_oneway, memory_zeroed(count, sizeof(uint32_t))};
    NetworkParts parts = {.of_junction = memory_zeroed(count, sizeof(uint32_t))};
    parts.length = memory_zeroed(count, sizeof(double));
    for (uint32_t junction = 0; junction < count; junction++) {
        parts.of_junction[junction] = NO_ROW;
    }
    uint32_t *order = finishing_order(&search);
    for (uint32_t place = count; place-- > 0;) {
        if (parts.of_junction[order[place]] == NO_ROW) {
            claim_part(&search, order[place], parts.of_junction);
        }
    }
    free(order);
    free(search.stack);
    measure_parts(city, &parts);
    return parts;
}

void network_parts_free(NetworkParts *parts) {
    free(parts->of_junction);
    free(parts->length);
}
