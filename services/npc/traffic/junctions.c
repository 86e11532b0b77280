// Decides who may enter a junction.
#include "services/npc/traffic/junctions.h"

// The seconds of waiting at which each level of priority starts.
static const float PRIORITY_TIMES[PRIORITY_LEVELS] = {7, 18, 30, 44, 60};
// A car that has stood this long at a full lane tries another. That is what breaks a ring of full lanes.
#define REROUTE_TIME 3.0F
#define CROWDING_MARGIN 0.1F
enum { OTHER_CHOICES = 3 };

TurnState junction_state(const Street *street, uint32_t turn, uint32_t priority) {
    const Network *network = street->network;
    const Occupancy *occupancy = &street->occupancy;
    uint32_t lane = network->pieces[turn].first_exit;
    if (occupancy->cells[lane].reservations >= network->pieces[lane].room) {
        return TURN_FULL;
    }
    if (occupancy->cells[turn].walkers) {
        return TURN_BUSY;
    }
    const uint32_t *first = &network->first_conflict[turn - network->lane_count];
    for (const Conflict *other = network->conflicts + first[0]; other < network->conflicts + first[1];
         other++) {
        if (occupancy_is_busy(occupancy, *other) || occupancy->cells[other->turn].priority > priority) {
            return TURN_BUSY;
        }
    }
    return TURN_FREE;
}

static uint32_t cars_beyond(const Street *street, uint32_t turn) {
    return street->occupancy.cells[street->network->pieces[turn].first_exit].reservations;
}

// How full the lane beyond is, with a short lane counting as a little longer than it is.
static float crowding_beyond(const Street *street, uint32_t turn) {
    const NetworkPiece *pieces = street->network->pieces;
    return (float)cars_beyond(street, turn) / (float)(pieces[pieces[turn].first_exit].room + 1);
}

// Drivers shun a crowded street, or queues would gather at the few slowest junctions of a city.
static uint32_t choose_turn(Thought *thought) {
    const Street *street = thought->street;
    MotoristsRow *self = &thought->self;
    uint32_t turn = motorist_wanted_turn(street, self->id, self->reserved_lane, self->route);
    if (turn == NO_ROW || cars_beyond(street, turn) == 0) {
        return turn;
    }
    for (int skip = 1; skip <= OTHER_CHOICES; skip++) {
        uint32_t other =
            motorist_wanted_turn(street, self->id, self->reserved_lane, (uint16_t)(self->route + skip));
        if (crowding_beyond(street, other) + CROWDING_MARGIN < crowding_beyond(street, turn)) {
            self->route += skip;
            return other;
        }
    }
    return turn;
}

void junction_approach(Thought *thought) {
    MotoristsRow *self = &thought->self;
    uint32_t turn = choose_turn(thought);
    if (turn == NO_ROW) {
        return;
    }
    float waited = thought_seconds(thought, self->stood);
    uint8_t priority = 0;
    while (priority < PRIORITY_LEVELS && waited >= PRIORITY_TIMES[priority]) {
        priority++;
    }
    TurnState state = junction_state(thought->street, turn, priority);
    thought->asks = state == TURN_FREE;
    self->priority = state == TURN_FULL ? 0 : priority;
    self->route += state == TURN_FULL && waited >= REROUTE_TIME;
}
