// A city's lanes and turns, made once for all its worlds.
//
// A *lane* is where a car may stand without being in the way of any other lane. A *turn* leads from the
// end of one lane to the start of another, through a junction, or through several that are too close to
// stop between. Both are *pieces*, and both are lines for the centre of a car.
#pragma once

#include "common/city/city.h"
#include "services/npc/paths/path.h"
#include "services/npc/paths/stretches.h"

// What a standing car takes of a lane, the gap included.
#define QUEUE_PITCH 7.5F

enum {
    PIECE_AWKWARD = 1, // a turn that is too tight, or too near a wall, to take in one sweep
    PIECE_CIRCLE = 2,  // a turn into the opposite lane, at a dead end
    PIECE_UNUSED = 4,  // a lane outside the circulation, or a turn that no car takes
};

// Two fit a cache line.
typedef struct {
    Path path;
    float limit;
    float entry_speed;   // the fastest that a car may come to it
    uint32_t source;     // a lane's road, or a turn's lane
    uint32_t first_exit; // a lane's turns are consecutive; a turn has one exit, its lane
    union {
        uint16_t room; // lane: how many cars can stand on it
        uint16_t odds; // turn: the chance, in 65,535, of this or an earlier exit of its lane
    };
    union {
        uint8_t exit_count; // lane
        uint8_t fork;       // turn: for how many metres it runs close to another from the same lane
    };
    uint8_t flags;
} Piece;

// A turn that comes too close to another, up to `until` along that other.
typedef struct {
    uint32_t turn;
    float until;
} Conflict;

typedef struct {
    const City *city;
    PathPoints points;
    Piece *pieces; // the lanes, by road, and then the turns
    uint32_t lane_count, piece_count;
    uint32_t *first_lane;     // by road, and one more
    uint32_t *first_conflict; // by turn, counted from the first, and one more
    Conflict *conflicts;
    Stretches stretches;       // the parts of roads that have lanes
    uint32_t *first_stretch;   // by road, and one more
    uint32_t *first_near_turn; // by road, and one more
    uint32_t *near_turns;      // the turns that may come near each road, or its pavements
    double *lane_totals;       // running totals of each lane's share of the cars
} Network;

void network_build(Network *network, const City *city);
void network_free(Network *network);

// The last steps of network_build, in order.
void network_find_circulation(Network *network);
void network_find_conflicts(Network *network);
void network_plan_flows(Network *network);
void network_index_turns(Network *network);

// The piece that a car with this heading and speed can best join, and its place there. NO_ROW if none is
// near.
uint32_t network_nearest(const Network *network, Vec2 position, Vec2 heading, float speed, int layer,
                         PathPlace *place);

static inline bool network_circulates(const Network *network) {
    return network->lane_count > 0 && network->lane_totals[network->lane_count - 1] > 0;
}

static inline bool network_is_lane(const Network *network, uint32_t piece) {
    return piece < network->lane_count;
}

// The turn to take from a lane, by 32 random bits. NO_ROW if the lane leads nowhere.
static inline uint32_t network_choose_turn(const Network *network, uint32_t lane, uint32_t bits) {
    const Piece *from = &network->pieces[lane];
    if (from->exit_count == 0) {
        return NO_ROW;
    }
    uint32_t roll = (bits >> 16) * UINT16_MAX >> 16;
    uint32_t turn = from->first_exit;
    while (roll >= network->pieces[turn].odds) {
        turn++;
    }
    return turn;
}
