// Groups the lanes into districts, and draws places in them for cars that enter.
#include "common/memory.h"
#include "services/npc/network/network.h"

#include <stdlib.h>

// With less lane than this, a car would leave as soon as it had entered.
#define SHORTEST_DISTRICT 25.0F

static uint32_t find_root(uint32_t *parents, uint32_t lane) {
    while (parents[lane] != lane) {
        lane = parents[lane] = parents[parents[lane]];
    }
    return lane;
}

static void join_lanes(const Network *network, uint32_t *parents) {
    for (uint32_t lane = 0; lane < network->lane_count; lane++) {
        parents[lane] = lane;
    }
    for (uint32_t index = network->lane_count; index < network->piece_count; index++) {
        const NetworkPiece *turn = &network->pieces[index];
        if (!(turn->flags & PIECE_UNUSED)) {
            uint32_t root = find_root(parents, turn->source);
            parents[find_root(parents, turn->first_exit)] = root;
        }
    }
    for (uint32_t lane = 0; lane < network->lane_count; lane++) {
        parents[lane] = find_root(parents, lane);
    }
}

static void leave_out_short_districts(Network *network) {
    const uint32_t *of_lane = network->districts.of_lane;
    float *lengths = memory_zeroed(network->lane_count + 1, sizeof *lengths);
    for (uint32_t lane = 0; lane < network->lane_count; lane++) {
        lengths[of_lane[lane]] += network->pieces[lane].path.length;
    }
    for (uint32_t lane = 0; lane < network->lane_count; lane++) {
        network->pieces[lane].flags |= lengths[of_lane[lane]] < SHORTEST_DISTRICT ? PIECE_UNUSED : 0;
    }
    free(lengths);
}

void network_find_districts(Network *network) {
    uint32_t lanes = network->lane_count;
    Districts *districts = &network->districts;
    *districts = (Districts){.of_lane = memory_zeroed(lanes + 1, sizeof(uint32_t)),
                             .first = memory_zeroed(lanes + 1, sizeof(uint32_t)),
                             .lanes = memory_zeroed(lanes + 1, sizeof(uint32_t)),
                             .entry_totals = memory_zeroed(lanes + 1, sizeof(double)),
                             .length_totals = memory_zeroed(lanes + 1, sizeof(double))};
    join_lanes(network, districts->of_lane);
    leave_out_short_districts(network);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        districts->first[districts->of_lane[lane]]++;
    }
    for (uint32_t district = 0; district < lanes; district++) {
        districts->first[district + 1] += districts->first[district];
    }
    for (uint32_t lane = lanes; lane-- > 0;) {
        districts->lanes[--districts->first[districts->of_lane[lane]]] = lane;
    }
}

void network_weigh_districts(Network *network, const float *flows) {
    Districts *districts = &network->districts;
    for (uint32_t district = 0; district < network->lane_count; district++) {
        double entries = 0, length = 0;
        for (uint32_t i = districts->first[district]; i < districts->first[district + 1]; i++) {
            const NetworkPiece *lane = &network->pieces[districts->lanes[i]];
            districts->entry_totals[i] = entries +=
                lane->flags & PIECE_ENTRY ? flows[districts->lanes[i]] : 0;
            districts->length_totals[i] = length += lane->path.length;
        }
    }
}

uint32_t network_draw_in_district(const Network *network, uint32_t lane, bool entry, double share,
                                  float *rest) {
    const Districts *districts = &network->districts;
    const uint32_t *first = &districts->first[districts->of_lane[lane]];
    const double *totals = entry ? districts->entry_totals : districts->length_totals;
    return districts->lanes[first[0] + totals_find(totals + first[0], first[1] - first[0], share, rest)];
}

void districts_free(Districts *districts) {
    free(districts->of_lane);
    free(districts->first);
    free(districts->lanes);
    free(districts->entry_totals);
    free(districts->length_totals);
}
