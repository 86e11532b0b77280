// Who is on each lane and turn, and who has been promised it.
//
// It is a cache of the tables. It changes only between thoughts, on one thread, and no answer depends on
// the order in which it was filled.
#pragma once

#include "services/npc/network/network.h"
#include "services/npc/street/schedule.h"

// How pressing a wait is: 0 is no priority.
enum { PRIORITY_LEVELS = 5 };

// What a car holds. Each is a piece, or NO_ROW.
typedef struct {
    uint32_t piece, claim, far_claim, reserved_lane;
    uint32_t awaited_turn, priority;
} Holding;

// A car, as it was at its last thought. It is small, as each car reads all those on its piece.
typedef struct {
    float along, speed;
    uint32_t next; // on the same piece, as in PieceUse.first
    uint8_t phase;
    bool has_claim;
} Occupant;

typedef struct {
    uint32_t first; // 1 + an occupant's number, or 0
    union {
        uint8_t reservations; // lane: the cars that may have to stop on it
        uint8_t claims;       // turn: the cars that are on their way to it
    };
    uint8_t walkers;                  // turn: the people who are crossing it, or are about to
    uint8_t priority;                 // turn: the most pressing
    uint8_t waiting[PRIORITY_LEVELS]; // turn: how many at each level
} PieceUse;

// A zeroed occupancy must be emptied before use.
typedef struct {
    PieceUse *cells; // by piece
    Occupant *occupants;
    Holding *holdings; // by occupant
    size_t occupant_capacity, holding_capacity;
} Occupancy;

#define NO_HOLDING ((Holding){NO_ROW, NO_ROW, NO_ROW, NO_ROW, NO_ROW, 0})

void occupancy_empty(Occupancy *occupancy, const Network *network, uint32_t occupants);
void occupancy_free(Occupancy *occupancy);
void occupancy_hold(Occupancy *occupancy, uint32_t occupant, const Holding *holding);

// Whether a car is on its way to the turn, or on it and not yet past the conflict.
static inline bool occupancy_is_busy(const Occupancy *occupancy, Conflict conflict) {
    const PieceUse *cell = &occupancy->cells[conflict.turn];
    bool busy = cell->claims;
    for (uint32_t link = cell->first; link && !busy; link = occupancy->occupants[link - 1].next) {
        busy = occupancy->occupants[link - 1].along < conflict.until;
    }
    return busy;
}
