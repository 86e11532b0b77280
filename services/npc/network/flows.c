// Gives each turn its odds, so that cars that choose at random stay spread over the city for good.
#include "common/memory.h"
#include "services/npc/network/network.h"

#include <stdlib.h>
#include <string.h>

// A turn keeps at least this share of an even chance, however the balance falls.
#define LEAST_CHANCE 0.08F
#define STRAIGHT_ON_LIKING 2.0F
// In a round, a lane's flow goes this share of the way down to what its neighbours can match.
#define YIELDING 0.3F
#define LEAST_FLOW 0.05F
// A claim holds a turn for the time of this many metres before the car is on it.
#define CLAIM_LENGTH 15.0F
// Flow times metres held: what the others take of a plain crossroads.
#define USUAL_LOAD 40.0F
enum { BALANCING_ROUNDS = 20 };

// The traffic of one lane, by RoadRank.
static const float RANK_FLOWS[] = {0.25F, 1, 1.1F, 1.4F};

typedef struct {
    Network *network;
    float *flows; // by piece
    float *sums;  // by lane: scratch
} FlowBalance;

static float turn_liking(const Network *network, const NetworkPiece *turn) {
    const PathPoints *points = &network->points;
    float straightness =
        vec_dot(path_start_direction(points, &turn->path), path_end_direction(points, &turn->path));
    return 1 + STRAIGHT_ON_LIKING * float_max(straightness, -0.3F);
}

static void start_flows(const FlowBalance *balance) {
    const Network *network = balance->network;
    for (uint32_t index = 0; index < network->piece_count; index++) {
        const NetworkPiece *piece = &network->pieces[index];
        bool from_exit =
            !network_is_lane(network, index) && network->pieces[piece->source].flags & PIECE_EXIT;
        if (!(piece->flags & PIECE_UNUSED) && !from_exit) {
            balance->flows[index] = network_is_lane(network, index)
                                        ? RANK_FLOWS[network->city->roads.rank[piece->source]]
                                        : turn_liking(network, piece);
        }
    }
}

// Scales the flows of the turns so that those into each lane, or out of it, add up to the lane's own.
static void scale_turns(const FlowBalance *balance, bool into, float yielding) {
    const Network *network = balance->network;
    float *flows = balance->flows, *sums = balance->sums;
    memset(sums, 0, network->lane_count * sizeof *sums);
    for (uint32_t turn = network->lane_count; turn < network->piece_count; turn++) {
        sums[into ? network->pieces[turn].first_exit : network->pieces[turn].source] += flows[turn];
    }
    for (uint32_t lane = 0; lane < network->lane_count; lane++) {
        if (network->pieces[lane].flags & (into ? PIECE_ENTRY : PIECE_EXIT)) {
            continue; // it has no such turns, and needs none
        }
        flows[lane] -= yielding * float_max(flows[lane] - float_max(sums[lane], LEAST_FLOW), 0);
        sums[lane] = sums[lane] > 1e-9F ? flows[lane] / sums[lane] : 0;
    }
    for (uint32_t turn = network->lane_count; turn < network->piece_count; turn++) {
        flows[turn] *= sums[into ? network->pieces[turn].first_exit : network->pieces[turn].source];
    }
}

// Sinkhorn's balancing: as many cars then leave each lane as enter it, so none fills up over time. Where
// that cannot be, as when two streets can only merge into one, the later rounds lower the flows.
static void balance_turns(const FlowBalance *balance) {
    for (int round = 0; round < BALANCING_ROUNDS; round++) {
        float yielding = round < BALANCING_ROUNDS / 4 ? 0 : YIELDING;
        scale_turns(balance, true, yielding);
        scale_turns(balance, false, yielding);
    }
}

static float turn_load(const FlowBalance *balance, uint32_t turn) {
    const Network *network = balance->network;
    const uint32_t *first = &network->first_conflict[turn - network->lane_count];
    float load = 0;
    for (const Conflict *other = network->conflicts + first[0]; other < network->conflicts + first[1];
         other++) {
        load += balance->flows[other->turn] * (CLAIM_LENGTH + other->until);
    }
    return load;
}

// A large junction passes fewer cars from each lane, so fewer are sent to it.
static void spare_busy_junctions(const FlowBalance *balance) {
    const Network *network = balance->network;
    for (uint32_t lane = 0; lane < network->lane_count; lane++) {
        const NetworkPiece *piece = &network->pieces[lane];
        float load = 0;
        for (uint32_t turn = piece->first_exit; turn < piece->first_exit + piece->exit_count; turn++) {
            float own = turn_load(balance, turn);
            load += balance->flows[turn] * own;
            balance->flows[turn] *= USUAL_LOAD / float_max(own, USUAL_LOAD);
        }
        float usual = USUAL_LOAD * balance->flows[lane];
        balance->flows[lane] *= load > usual ? usual / load : 1;
    }
}

static void set_odds(const FlowBalance *balance, uint32_t lane) {
    NetworkPiece *pieces = balance->network->pieces;
    float *flows = balance->flows;
    uint32_t first = pieces[lane].first_exit, end = first + pieces[lane].exit_count;
    float least = LEAST_CHANCE * float_max(flows[lane], LEAST_FLOW) / float_max((float)(end - first), 1);
    float total = 0;
    for (uint32_t turn = first; turn < end; turn++) {
        total += pieces[turn].flags & PIECE_UNUSED ? 0 : float_max(flows[turn], least);
        flows[turn] = total;
    }
    for (uint32_t turn = first; turn < end; turn++) {
        pieces[turn].odds = (uint16_t)(flows[turn] / total * UINT16_MAX);
    }
}

// Cars are placed by the flows, but not so unevenly that the busiest lanes could not hold their share.
static void total_lanes(const FlowBalance *balance) {
    Network *network = balance->network;
    network->lane_totals = memory_zeroed(network->lane_count + 1, sizeof(double));
    double total = 0;
    for (uint32_t lane = 0; lane < network->lane_count; lane++) {
        const NetworkPiece *piece = &network->pieces[lane];
        total += piece->flags & PIECE_UNUSED ? 0 : (1 + balance->flows[lane]) * piece->path.length;
        network->lane_totals[lane] = total;
    }
}

void network_plan_flows(Network *network) {
    FlowBalance balance = {network, memory_zeroed(network->piece_count, sizeof(float)),
                           memory_zeroed(network->lane_count, sizeof(float))};
    start_flows(&balance);
    balance_turns(&balance);
    spare_busy_junctions(&balance);
    balance_turns(&balance);
    total_lanes(&balance);
    network_weigh_districts(network, balance.flows);
    for (uint32_t lane = 0; lane < network->lane_count; lane++) {
        set_odds(&balance, lane);
    }
    free(balance.flows);
    free(balance.sums);
}
