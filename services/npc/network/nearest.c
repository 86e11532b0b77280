// Finds the lanes and turns that are near a place.
#include "common/city/barriers.h"
#include "common/memory.h"
#include "services/npc/network/network.h"

// A piece that scores better than this is the one that the car is on.
#define EXACT_FIT 0.5F
// In metres of distance: what counts against a piece.
#define TURNING_ROUND_COST 8.0F
#define SPEEDING_COST 0.1F // for each m/s
#define OTHER_LAYER_COST 40.0F
#define WALL_COST 60.0F

static const float SEARCH_REACHES[] = {8, 40, 300};

static const Path *lane_path(const void *network, uint32_t lane) {
    return &((const Network *)network)->pieces[lane].path;
}

static const Path *used_turn_path(const void *source, uint32_t index) {
    const Network *network = source;
    const NetworkPiece *piece = &network->pieces[index];
    return network_is_lane(network, index) || piece->flags & PIECE_UNUSED ? NULL : &piece->path;
}

void network_index_pieces(Network *network) {
    path_index_build(&network->lane_index, &network->points, network, network->lane_count, lane_path);
    path_index_build(&network->turn_index, &network->points, network, network->piece_count, used_turn_path);
}

typedef struct {
    const Network *network;
    JoiningCar car;
    uint32_t best;
    float best_cost;
    PathPlace place;
} PieceSearch;

static bool consider(uint32_t index, void *context) {
    PieceSearch *search = context;
    const Network *network = search->network;
    const NetworkPiece *piece = &network->pieces[index];
    if (search->car.is_patrol && piece->flags & PIECE_OUTBOUND) {
        return true;
    }
    float distance = 0;
    PathPlace place = path_nearest(&network->points, &piece->path, search->car.position, &distance);
    float too_fast = search->car.speed - path_points(&network->points, &piece->path)[place.segment + 1].speed;
    float cost = distance + SPEEDING_COST * float_max(too_fast, 0) +
                 TURNING_ROUND_COST * (1 - vec_dot(place.direction, search->car.heading)) / 2 +
                 (path_is_on_layer(&piece->path, search->car.layer) ? 0 : OTHER_LAYER_COST);
    if (cost < search->best_cost && distance > EXACT_FIT) {
        float along = float_clamp(place.along, 0, piece->path.length);
        Vec2 foot = path_position(&network->points, &piece->path, place.segment, along, 0);
        WallHit hit;
        cost += city_first_obstacle(network->city, search->car.position, foot, search->car.layer, &hit)
                    ? WALL_COST
                    : 0;
    }
    if (cost < search->best_cost) {
        search->best = index;
        search->best_cost = cost;
        search->place = place;
    }
    return true;
}

static void consider_within(PieceSearch *search, float reach) {
    Bounds area = area_around(search->car.position, search->car.position, reach);
    path_index_visit(&search->network->lane_index, area, consider, search);
    if (search->best_cost > EXACT_FIT) {
        path_index_visit(&search->network->turn_index, area, consider, search);
    }
}

uint32_t network_nearest(const Network *network, JoiningCar car, PathPlace *place) {
    PieceSearch search = {network, car, .best = NO_ROW, .best_cost = INFINITY};
    for (size_t i = 0; i < COUNT_OF(SEARCH_REACHES); i++) {
        consider_within(&search, SEARCH_REACHES[i]);
        if (search.best_cost <= SEARCH_REACHES[i] || (search.best != NO_ROW && i > 0)) {
            break;
        }
    }
    *place = search.place;
    return search.best;
}
