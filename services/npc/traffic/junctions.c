// Decides who may enter a junction.
#include "services/npc/traffic/junctions.h"

// The seconds of waiting at which each level of plea starts.
static const float PLEA_TIMES[PLEA_LEVELS] = {5, 14, 28};
// A car that has stood this long at a full lane tries another. That is what breaks a ring of full lanes.
#define REROUTE_TIME 3.0F

TurnState junction_state(const Street *street, uint32_t turn, uint32_t plea) {
    const Network *network = street->network;
    const Occupancy *occupancy = &street->occupancy;
    uint32_t lane = network->pieces[turn].first_exit;
    if (occupancy->cells[lane].berths >= network->pieces[lane].room) {
        return TURN_FULL;
    }
    if (occupancy->cells[turn].walkers) {
        return TURN_BUSY;
    }
    const uint32_t *first = &network->first_conflict[turn - network->lane_count];
    for (const Conflict *other = network->conflicts + first[0]; other < network->conflicts + first[1];
         other++) {
        if (occupancy_is_busy(occupancy, *other) || occupancy_plea(occupancy, other->turn) > plea) {
            return TURN_BUSY;
        }
    }
    return TURN_FREE;
}

void junction_approach(Thought *thought) {
    MotoristsRow *self = &thought->self;
    uint32_t turn = motorist_wanted_turn(thought->street, self->id, self->berth, self->route);
    if (turn == NO_ROW) {
        return;
    }
    float waited = thought_seconds(thought, self->stood);
    uint8_t plea = 0;
    while (plea < PLEA_LEVELS && waited >= PLEA_TIMES[plea]) {
        plea++;
    }
    TurnState state = junction_state(thought->street, turn, plea);
    thought->asks = state == TURN_FREE;
    self->plea = state == TURN_FULL ? 0 : plea;
    self->route += state == TURN_FULL && waited >= REROUTE_TIME;
}
