// Builds a city's network, step by step.
#include "services/npc/network/network.h"

#include "common/city/roads.h"
#include "common/memory.h"
#include "services/npc/network/builder.h"

#include <stdlib.h>

NetworkPiece *builder_add_piece(NetworkBuilder *builder, uint32_t source, float *tightest) {
    Network *network = builder->network;
    network->pieces = memory_reserve(network->pieces, &builder->piece_capacity, network->piece_count + 1,
                                     sizeof(NetworkPiece));
    NetworkPiece *piece = &network->pieces[network->piece_count++];
    *piece = (NetworkPiece){.limit = builder->sketch.limit, .source = source};
    piece->path = sketch_finish_for_cars(&builder->sketch, &network->points, tightest);
    piece->entry_speed = path_points(&network->points, &piece->path)->speed;
    return piece;
}

void builder_sketch_lane(NetworkBuilder *builder, Way way, float from, float to, uint32_t lane) {
    uint32_t last = way_lanes(builder->city, way) - 1;
    sketch_along(&builder->sketch, builder->city, way, from, to,
                 way_lane_offset(builder->city, way, lane < last ? lane : last));
}

void network_build(Network *network, const City *city) {
    *network = (Network){.city = city,
                         .first_lane = memory_zeroed(city->roads.count + 1, sizeof(uint32_t)),
                         .first_stretch = memory_zeroed(city->roads.count + 1, sizeof(uint32_t))};
    NetworkBuilder builder = {.network = network, .city = city};
    builder_lay_lanes(&builder);
    builder_lay_turns(&builder);
    free(builder.sketch.corners);
    network_find_circulation(network);
    network_find_conflicts(network);
    network_plan_flows(network);
    network_index_pieces(network);
}

void network_free(Network *network) {
    free(network->points.items);
    free(network->pieces);
    free(network->first_lane);
    free(network->first_conflict);
    free(network->conflicts);
    free(network->stretches.items);
    free(network->first_stretch);
    path_index_free(&network->lane_index);
    path_index_free(&network->turn_index);
    districts_free(&network->districts);
    free(network->lane_totals);
}
