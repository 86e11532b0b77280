// A city's lanes and turns, made once for all its worlds.
//
// A *lane* is where a car may stand without being in the way of any other lane. A *turn* leads from the
// end of one lane to the start of another, through a junction, or through several that are too close to
// stop between. Both are *pieces*, and both are lines for the centre of a car. A *district* is a set of
// lanes that the traffic's turns join: a car that leaves one is replaced in the same.
#pragma once

#include "common/city/city.h"
#include "services/npc/paths/path_index.h"
#include "services/npc/paths/stretches.h"

// What a standing car takes of a lane, the gap included.
#define QUEUE_PITCH 7.5F

enum {
    PIECE_AWKWARD = 1,     // a turn that is too tight, or too near a wall, to take in one sweep
    PIECE_CIRCLE = 2,      // a turn into the opposite lane, at a dead end
    PIECE_UNUSED = 4,      // a lane that no car is put on, or a turn that no car takes
    PIECE_ENTRY = 8,       // a lane that no traffic turns into: cars enter at its start
    PIECE_EXIT = 16,       // a lane with no good way on: cars leave at its end, and turn only if they cannot
    PIECE_OUTBOUND = 32,   // every way from it ends at an exit that has no turn
    PIECE_NO_PATROLS = 64, // patrols cannot leave, so they keep off it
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
} NetworkPiece;

// A turn that comes too close to another, up to `until` along that other.
typedef struct {
    uint32_t turn;
    float until;
} Conflict;

// A district is numbered by one of its lanes.
typedef struct {
    uint32_t *of_lane;
    uint32_t *first; // by district, and one more: where its lanes start in the lists below
    uint32_t *lanes;
    double *entry_totals, *length_totals; // running totals within each district
} Districts;

typedef struct {
    const City *city;
    PathPoints points;
    NetworkPiece *pieces; // the lanes, by road, and then the turns
    uint32_t lane_count, piece_count;
    uint32_t *first_lane;     // by road, and one more
    uint32_t *first_conflict; // by turn, counted from the first, and one more
    Conflict *conflicts;
    Stretches stretches;              // the parts of roads that have lanes
    uint32_t *first_stretch;          // by road, and one more
    PathIndex lane_index, turn_index; // both by piece; unused turns are left out
    Districts districts;
    bool has_exits;
    double *lane_totals; // running totals of each lane's share of the cars
} Network;

void network_build(Network *network, const City *city);
void network_free(Network *network);

// The last steps of network_build, in order.
void network_find_circulation(Network *network);
void network_find_conflicts(Network *network);
void network_plan_flows(Network *network);
void network_index_pieces(Network *network);
// Parts of those steps. `flows` is by lane.
void network_find_districts(Network *network);
void network_weigh_districts(Network *network, const float *flows);
void districts_free(Districts *districts);

// The piece that a car can best join, and its place there. NO_ROW if none is near.
typedef struct {
    Vec2 position, heading;
    float speed;
    int layer;
    bool is_patrol;
} JoiningCar;
uint32_t network_nearest(const Network *network, JoiningCar car, PathPlace *place);

// The lane that is `share` of the way through the district of `lane`, and the share of it that is left over.
// It goes by the traffic of the entries, or else by the length of all the lanes.
uint32_t network_draw_in_district(const Network *network, uint32_t lane, bool entry, double share,
                                  float *rest);
// For a patrol that has drawn a turn that is not for patrols: another, if there is one.
uint32_t network_choose_patrol_turn(const Network *network, uint32_t lane, uint32_t bits);

static inline bool network_circulates(const Network *network) {
    return network->lane_count > 0 && network->lane_totals[network->lane_count - 1] > 0;
}

static inline bool network_is_lane(const Network *network, uint32_t piece) {
    return piece < network->lane_count;
}

// The lane itself, or the one that a turn comes from.
static inline uint32_t network_lane_of(const Network *network, uint32_t piece) {
    return network_is_lane(network, piece) ? piece : network->pieces[piece].source;
}

// The turn to take from a lane, by 32 random bits. NO_ROW if the lane leads nowhere.
static inline uint32_t network_choose_turn(const Network *network, uint32_t lane, uint32_t bits) {
    const NetworkPiece *from = &network->pieces[lane];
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
