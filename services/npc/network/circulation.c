// Finds the lanes that cars can circulate on for ever, and marks the rest as unused.
#include "common/memory.h"
#include "services/npc/network/network.h"

#include <stdlib.h>

// With less of the lanes than this in circulation, awkward turns are used too.
#define LEAST_COVER 0.25
// A circuit with less lane than this gets no cars, unless it is the longest.
#define SHORTEST_CIRCUIT 1000.0F

typedef struct {
    uint32_t order, lowest; // of discovery, from 1
    uint32_t parent, below; // in the search, and on the stack of lanes that have no component yet
    uint32_t component;     // 1 + the lane at its root
    uint32_t exits_tried;
    float loop_length; // at the root: of the component's lanes, if a car can go round them
} Visit;

typedef struct {
    Network *network;
    uint8_t banned; // the flags of turns that do not count
    Visit *visits;
    uint32_t count, top;
    float longest;
} Components;

static void discover(Components *search, uint32_t lane, uint32_t parent) {
    search->count++;
    search->visits[lane] = (Visit){search->count, search->count, parent, search->top, 0, 0, 0};
    search->top = lane;
}

static void close_component(Components *search, uint32_t root) {
    const Piece *pieces = search->network->pieces;
    bool loops = search->top != root;
    for (uint32_t i = 0; i < pieces[root].exit_count; i++) {
        const Piece *turn = &pieces[pieces[root].first_exit + i];
        loops |= turn->first_exit == root && !(turn->flags & search->banned);
    }
    float length = 0;
    for (uint32_t lane = NO_ROW; lane != root;) {
        lane = search->top;
        search->top = search->visits[lane].below;
        search->visits[lane].component = root + 1;
        length += pieces[lane].path.length;
    }
    search->visits[root].loop_length = loops ? length : 0;
    search->longest = float_max(search->longest, search->visits[root].loop_length);
}

static bool circulates(const Components *search, uint32_t lane) {
    float length = search->visits[search->visits[lane].component - 1].loop_length;
    return length > 0 && length >= float_min(search->longest, SHORTEST_CIRCUIT);
}

static bool is_used(const Components *search, uint32_t index) {
    const Piece *piece = &search->network->pieces[index];
    if (network_is_lane(search->network, index)) {
        return circulates(search, index);
    }
    bool stays = search->visits[piece->source].component == search->visits[piece->first_exit].component;
    return !(piece->flags & search->banned) && circulates(search, piece->first_exit) &&
           (stays || !circulates(search, piece->source));
}

// One step of Tarjan's search for strongly connected components. Returns the lane to go on from.
static uint32_t step_search(Components *search, uint32_t lane) {
    const Piece *pieces = search->network->pieces;
    Visit *visit = &search->visits[lane];
    while (visit->exits_tried < pieces[lane].exit_count) {
        const Piece *turn = &pieces[pieces[lane].first_exit + visit->exits_tried++];
        const Visit *next = &search->visits[turn->first_exit];
        if (turn->flags & search->banned || next->component) {
            continue;
        }
        if (!next->order) {
            discover(search, turn->first_exit, lane);
            return turn->first_exit;
        }
        visit->lowest = next->order < visit->lowest ? next->order : visit->lowest;
    }
    if (visit->lowest == visit->order) {
        close_component(search, lane);
    } else if (visit->lowest < search->visits[visit->parent].lowest) {
        search->visits[visit->parent].lowest = visit->lowest;
    }
    return visit->parent;
}

// The circulation is made of circuits: sets of lanes that all lead to each other. Returns its share of the
// lanes.
static double mark_circulation(Network *network, uint8_t banned) {
    Components search = {network, banned, memory_zeroed(network->lane_count, sizeof(Visit)), .top = NO_ROW};
    double length = 0;
    for (uint32_t start = 0; start < network->lane_count; start++) {
        length += network->pieces[start].path.length;
        if (!search.visits[start].order) {
            discover(&search, start, NO_ROW);
            for (uint32_t lane = start; lane != NO_ROW;) {
                lane = step_search(&search, lane);
            }
        }
    }
    double used = 0;
    for (uint32_t i = 0; i < network->piece_count; i++) {
        Piece *piece = &network->pieces[i];
        piece->flags = (uint8_t)((piece->flags & ~PIECE_UNUSED) | (is_used(&search, i) ? 0 : PIECE_UNUSED));
        used += network_is_lane(network, i) && !(piece->flags & PIECE_UNUSED) ? piece->path.length : 0;
    }
    free(search.visits);
    return used / length;
}

// A car that finds itself outside the circulation takes any turn, until one leads back in.
static void open_ways_back(Network *network) {
    for (const Piece *lane = network->pieces; lane < network->pieces + network->lane_count; lane++) {
        Piece *turns = &network->pieces[lane->first_exit];
        bool leads_in = false;
        for (uint32_t i = 0; i < lane->exit_count; i++) {
            leads_in |= !(turns[i].flags & PIECE_UNUSED);
        }
        for (uint32_t i = 0; !leads_in && i < lane->exit_count; i++) {
            turns[i].flags &= (uint8_t)~PIECE_UNUSED;
        }
    }
}

void network_find_circulation(Network *network) {
    if (network->lane_count > 0 && mark_circulation(network, PIECE_AWKWARD) < LEAST_COVER) {
        mark_circulation(network, 0);
    }
    open_ways_back(network);
}
