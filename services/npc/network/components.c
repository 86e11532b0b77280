// Tarjan's search for strongly connected components, without recursion.
#include "services/npc/network/components.h"

#include "common/memory.h"

#include <stdlib.h>

typedef struct {
    uint32_t order, lowest; // of discovery, from 1
    uint32_t parent, below; // in the search, and on the stack of lanes that have no component yet
    uint32_t exits_tried;
    bool has_component;
} LaneVisit;

typedef struct {
    const NetworkPiece *pieces;
    uint8_t banned;
    LaneVisit *visits;
    uint32_t discovered, closed, top;
    Components found;
} ComponentSearch;

static void discover(ComponentSearch *search, uint32_t lane, uint32_t parent) {
    search->discovered++;
    search->visits[lane] = (LaneVisit){search->discovered, search->discovered, parent, search->top, 0, false};
    search->top = lane;
}

static void close_component(ComponentSearch *search, uint32_t root) {
    const NetworkPiece *pieces = search->pieces;
    Components *found = &search->found;
    bool loops = search->top != root;
    for (uint32_t i = 0; i < pieces[root].exit_count; i++) {
        const NetworkPiece *turn = &pieces[pieces[root].first_exit + i];
        loops |= turn->first_exit == root && !(turn->flags & search->banned);
    }
    float length = 0;
    for (uint32_t lane = NO_ROW; lane != root;) {
        lane = search->top;
        search->top = search->visits[lane].below;
        search->visits[lane].has_component = true;
        found->of_lane[lane] = root;
        found->order[search->closed++] = lane;
        length += pieces[lane].path.length;
    }
    found->loop_length[root] = loops ? length : 0;
    found->longest = float_max(found->longest, found->loop_length[root]);
}

// Returns the lane to go on from.
static uint32_t step_search(ComponentSearch *search, uint32_t lane) {
    const NetworkPiece *pieces = search->pieces;
    LaneVisit *visit = &search->visits[lane];
    while (visit->exits_tried < pieces[lane].exit_count) {
        const NetworkPiece *turn = &pieces[pieces[lane].first_exit + visit->exits_tried++];
        const LaneVisit *next = &search->visits[turn->first_exit];
        if (turn->flags & search->banned || next->has_component) {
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

Components components_find(const Network *network, uint8_t banned) {
    uint32_t lanes = network->lane_count;
    ComponentSearch search = {network->pieces, banned, memory_zeroed(lanes + 1, sizeof(LaneVisit)),
                              .top = NO_ROW,
                              .found = {.of_lane = memory_zeroed(lanes + 1, sizeof(uint32_t)),
                                        .loop_length = memory_zeroed(lanes + 1, sizeof(float)),
                                        .order = memory_zeroed(lanes + 1, sizeof(uint32_t))}};
    for (uint32_t start = 0; start < lanes; start++) {
        if (!search.visits[start].order) {
            discover(&search, start, NO_ROW);
            for (uint32_t lane = start; lane != NO_ROW;) {
                lane = step_search(&search, lane);
            }
        }
    }
    free(search.visits);
    return search.found;
}

void components_free(Components *components) {
    free(components->of_lane);
    free(components->loop_length);
    free(components->order);
}
