// Parts by union and find, heedless of one-way streets, which an urgent driver may take backward.
#include "common/driving/parts.h"

#include "common/memory.h"

#include <stdlib.h>

#define SAME_PLACE 0.01F
#define INDIRECT_METRES 150.0F // counts against a barrier that opens on a third part
enum { MOST_ARMS = 8 };

static uint32_t root_of(uint32_t *parents, uint32_t junction) {
    while (parents[junction] != junction) {
        parents[junction] = parents[parents[junction]];
        junction = parents[junction];
    }
    return junction;
}

static uint32_t part_beyond(const City *city, const uint32_t *parts, uint32_t junction) {
    uint32_t roads[MOST_ARMS];
    uint32_t count = roads_near(city, junction_position(city, junction), SAME_PLACE, roads, MOST_ARMS);
    for (uint32_t i = 0; i < count; i++) {
        if (parts[city->roads.from[roads[i]]] != parts[junction]) {
            return parts[city->roads.from[roads[i]]];
        }
    }
    return parts[junction];
}

RoadParts road_parts_open(const City *city) {
    if (city->barriers.count == 0) {
        return (RoadParts){0};
    }
    uint32_t *parts = memory_zeroed(city->junctions.count, sizeof *parts);
    for (uint32_t junction = 0; junction < city->junctions.count; junction++) {
        parts[junction] = junction;
    }
    for (uint32_t road = 0; road < city->roads.count; road++) {
        uint32_t root = root_of(parts, city->roads.from[road]);
        parts[root_of(parts, city->roads.to[road])] = root;
    }
    for (uint32_t junction = 0; junction < city->junctions.count; junction++) {
        uint32_t root = root_of(parts, junction);
        parts[junction] = root;
    }
    uint32_t *beyond = memory_zeroed(city->barriers.count, sizeof *beyond);
    for (uint32_t row = 0; row < city->barriers.count; row++) {
        beyond[row] = part_beyond(city, parts, city->barriers.junction[row]);
    }
    return (RoadParts){parts, beyond};
}

void road_parts_close(RoadParts *parts) {
    free(parts->of_junction);
    free(parts->beyond_barrier);
}

RoadSpot road_parts_goal(const RoadParts *parts, const City *city, Way from, RoadSpot goal) {
    if (!parts->of_junction) {
        return goal;
    }
    uint32_t own = parts->of_junction[way_start(city, from)],
             wanted = parts->of_junction[city->roads.from[goal.road]];
    uint32_t best = NO_ROW;
    float least = INFINITY;
    bool is_barred = false;
    for (uint32_t row = 0; own != wanted && row < city->barriers.count; row++) {
        uint32_t junction = city->barriers.junction[row], beyond = parts->beyond_barrier[row];
        is_barred |= beyond == wanted && parts->of_junction[junction] != wanted;
        if (parts->of_junction[junction] == own && beyond != own) {
            float metres = vec_distance(junction_position(city, junction), goal.position) +
                           (beyond == wanted ? 0 : INDIRECT_METRES);
            best = metres < least ? row : best;
            least = float_min(least, metres);
        }
    }
    if (best == NO_ROW || !is_barred) {
        return goal;
    }
    return way_spot(city, city->exits[city->first_exit[city->barriers.junction[best]]],
                    city->barriers.setback[best]);
}
