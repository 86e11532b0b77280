// Finds the lanes and turns that are near a place.
#include "common/city/roads.h"
#include "common/city/walls.h"
#include "common/memory.h"
#include "services/npc/network/network.h"

#include <stdlib.h>

// How far beyond its carriageway a road's pavement may be touched by a car on a turn.
#define PAVEMENT_REACH 4.0F
// A piece that scores better than this is the one that the car is on.
#define EXACT_FIT 0.5F
// In metres of distance: what counts against a piece.
#define TURNING_ROUND_COST 8.0F
#define SPEEDING_COST 0.1F // for each m/s
#define UNUSED_COST 15.0F
#define OTHER_LAYER_COST 40.0F
#define WALL_COST 60.0F
enum { MOST_ROADS = 256 };

static const float SEARCH_REACHES[] = {8, 40, 300};

static uint32_t roads_near_turn(const Network *network, uint32_t turn, uint32_t roads[MOST_ROADS]) {
    const Piece *piece = &network->pieces[turn];
    if (piece->flags & PIECE_UNUSED) {
        return 0;
    }
    float half = piece->path.length / 2;
    float width = network->city->roads.half_width[network->pieces[piece->source].source];
    Vec2 middle = path_position(&network->points, &piece->path, 0, half, 0);
    return roads_near(network->city, middle, half + width + PAVEMENT_REACH, roads, MOST_ROADS);
}

void network_index_turns(Network *network) {
    uint32_t road_count = network->city->roads.count, roads[MOST_ROADS];
    uint32_t *first = network->first_near_turn = memory_zeroed(road_count + 1, sizeof(uint32_t));
    for (uint32_t turn = network->lane_count; turn < network->piece_count; turn++) {
        for (uint32_t i = roads_near_turn(network, turn, roads); i-- > 0;) {
            first[roads[i]]++;
        }
    }
    for (uint32_t road = 0; road < road_count; road++) {
        first[road + 1] += first[road];
    }
    network->near_turns = memory_zeroed(first[road_count] + 1, sizeof(uint32_t));
    for (uint32_t turn = network->lane_count; turn < network->piece_count; turn++) {
        for (uint32_t i = roads_near_turn(network, turn, roads); i-- > 0;) {
            network->near_turns[--first[roads[i]]] = turn;
        }
    }
}

typedef struct {
    const Network *network;
    Vec2 position, heading;
    float speed;
    int layer;
    uint32_t best;
    float best_cost;
    PathPlace place;
} Search;

static void consider(Search *search, uint32_t index) {
    const Network *network = search->network;
    const Piece *piece = &network->pieces[index];
    float distance = 0;
    PathPlace place = path_nearest(&network->points, &piece->path, search->position, &distance);
    float too_fast = search->speed - path_points(&network->points, &piece->path)[place.segment + 1].speed;
    float cost = distance + SPEEDING_COST * float_max(too_fast, 0) +
                 TURNING_ROUND_COST * (1 - vec_dot(place.direction, search->heading)) / 2 +
                 (piece->flags & PIECE_UNUSED ? UNUSED_COST : 0) +
                 (path_is_on_layer(&piece->path, search->layer) ? 0 : OTHER_LAYER_COST);
    if (cost < search->best_cost && distance > EXACT_FIT && search->layer == 0) {
        float along = float_clamp(place.along, 0, piece->path.length);
        Vec2 foot = path_position(&network->points, &piece->path, place.segment, along, 0);
        cost += city_line_is_clear(network->city, search->position, foot) ? 0 : WALL_COST;
    }
    if (cost < search->best_cost) {
        search->best = index;
        search->best_cost = cost;
        search->place = place;
    }
}

static void consider_within(Search *search, float reach) {
    const Network *network = search->network;
    uint32_t roads[MOST_ROADS];
    uint32_t count = roads_near(network->city, search->position, reach, roads, MOST_ROADS);
    for (const uint32_t *road = roads; road < roads + count; road++) {
        for (uint32_t lane = network->first_lane[*road]; lane < network->first_lane[*road + 1]; lane++) {
            consider(search, lane);
        }
    }
    for (const uint32_t *road = roads; road < roads + count && search->best_cost > EXACT_FIT; road++) {
        for (uint32_t i = network->first_near_turn[*road]; i < network->first_near_turn[*road + 1]; i++) {
            consider(search, network->near_turns[i]);
        }
    }
}

uint32_t network_nearest(const Network *network, Vec2 position, Vec2 heading, float speed, int layer,
                         PathPlace *place) {
    Search search = {network, position, heading, speed, layer, .best = NO_ROW, .best_cost = INFINITY};
    for (size_t i = 0; i < COUNT_OF(SEARCH_REACHES); i++) {
        consider_within(&search, SEARCH_REACHES[i]);
        if (search.best_cost <= SEARCH_REACHES[i] || (search.best != NO_ROW && i > 0)) {
            break;
        }
    }
    *place = search.place;
    return search.best;
}
