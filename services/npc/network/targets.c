// Searches outward from a junction, nearest first, for roads that have lanes.
#include "services/npc/network/targets.h"

static bool search_has_way(const RunSearch *search, Way way) {
    for (uint32_t i = 1; i < search->leg_count; i++) {
        if (search->legs[i].way == way) {
            return true;
        }
    }
    for (uint32_t i = 0; i < search->target_count; i++) {
        if (search->targets[i].run.way == way) {
            return true;
        }
    }
    return false;
}

static bool search_came_through(const RunSearch *search, const City *city, uint32_t leg, uint32_t junction) {
    for (; leg != NO_ROW; leg = search->legs[leg].previous) {
        if (way_end(city, search->legs[leg].way) == junction) {
            return true;
        }
    }
    return false;
}

static void search_from_leg(RunSearch *search, const NetworkBuilder *builder, uint32_t leg) {
    const City *city = builder->city;
    uint32_t junction = way_end(city, search->legs[leg].way);
    for (uint32_t i = city->first_exit[junction]; i < city->first_exit[junction + 1]; i++) {
        Way way = city->exits[i];
        if (!carries_traffic(city, way) || way == way_reversed(search->legs[leg].way) ||
            search_has_way(search, way)) {
            continue;
        }
        uint32_t first = builder->network->first_stretch[way_road(way)],
                 end = builder->network->first_stretch[way_road(way) + 1];
        if (first < end && search->target_count < MOST_TARGETS) {
            search->targets[search->target_count++] =
                (NextRun){{way, way_is_backward(way) ? end - 1 : first}, leg};
        } else if (first == end && search->leg_count < MOST_LEGS &&
                   !search_came_through(search, city, leg, way_end(city, way))) {
            float distance = search->legs[leg].distance + city->roads.length[way_road(way)];
            search->legs[search->leg_count++] = (RunSearchStep){way, leg, distance, false};
        }
    }
}

void search_targets(RunSearch *search, const NetworkBuilder *builder, LaneRun from) {
    search->from = from;
    search->legs[0] = (RunSearchStep){from.way, NO_ROW, 0, false};
    search->leg_count = 1;
    search->target_count = 0;
    uint32_t road = way_road(from.way),
             next = way_is_backward(from.way) ? from.stretch - 1 : from.stretch + 1;
    if (next >= builder->network->first_stretch[road] && next < builder->network->first_stretch[road + 1]) {
        search->targets[search->target_count++] = (NextRun){{from.way, next}, NO_ROW};
        return;
    }
    for (uint32_t nearest = 0; nearest != NO_ROW;) {
        search->legs[nearest].done = true;
        search_from_leg(search, builder, nearest);
        nearest = NO_ROW;
        for (uint32_t i = 0; i < search->leg_count; i++) {
            if (!search->legs[i].done &&
                (nearest == NO_ROW || search->legs[i].distance < search->legs[nearest].distance)) {
                nearest = i;
            }
        }
    }
}
