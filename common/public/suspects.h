// What the police publish about players: Heat and clocks, who sees whom, and their reasons.
#pragma once

#include "common/base/table.h"

// A row for each player in the game.
#define SUSPECT_COLUMNS(X)                                                   \
    X(u32, id) /* the player's body */                                       \
    X(f32, heat)                                                             \
    X(u32, unseen_ticks) /* since the clocks last started */                 \
    X(u32, cool_ticks)   /* what unseen_ticks must reach for Heat to fall */ \
    X(u32, lose_ticks)   /* what it must reach for an escape */              \
    X(f32, known_x)      /* where the police think that the player is */     \
    X(f32, known_y)                                                          \
    X(f32, known_vx)                                                         \
    X(f32, known_vy)                                                         \
    X(i8, known_layer)                                                       \
    X(u8, stars)                                                             \
    X(u8, seen)
DECLARE_TABLE(Suspects, suspects, SUSPECT_COLUMNS);

// Who sees a wanted player this tick, by player and then officer. Both are bodies.
#define SIGHTING_COLUMNS(X) \
    X(u32, player)          \
    X(u32, officer)
DECLARE_TABLE(Sightings, sightings, SIGHTING_COLUMNS);

// A wanted player has the reasons that apply of each kind: clock, garage, arrest, dispatch and strip.
// Times are in seconds. A reader skips a code that it does not know.
typedef enum {
    REASON_LOSE_CLOCK,  // a: the stars by which the losing clock goes (S3)
    REASON_CLOCKS_WAIT, // for the police to come, and for at most a more (S5)
    REASON_RESISTING,   // has been seen for a of the b that earn the next star (H8)

    REASON_GARAGE_UNSEEN = 10, // in garage a, and no officer saw the car go in (H6)
    REASON_GARAGE_WATCHED,     // in garage a, and the officer `subject` saw the car go in

    // At one star (A1).
    REASON_ARREST_TIMER = 20, // has stood still for a of the b needed, by the officer `subject`
    REASON_ARREST_IN_CAR,     // is in a car, and arrest_in_car is off
    REASON_ARREST_NO_OFFICER, // no officer within arrest_reach sees the player
    REASON_ARREST_MOVING,     // the officer `subject` is in reach, but the player moves at speed a

    // For all of these b is the count of units that the stars call for (U1, U2).
    REASON_DISPATCH_FULL = 30, // has all its units
    REASON_DISPATCH_DELAY,     // a left of dispatch_delay
    REASON_DISPATCH_INTERVAL,  // a left of dispatch_interval
    REASON_DISPATCH_NO_ROAD,   // has waited a: no road lies beyond spawn_min
    REASON_DISPATCH_IN_SIGHT,  // has waited a: all such road is in sight, some of it of the player `subject`
    REASON_DISPATCH_BLOCKED,   // has waited a: the spots that are out of sight are taken

    // At stars that call for strips (N1).
    REASON_STRIP_LAID = 40,  // the strip `subject` lies a metres away
    REASON_STRIP_NO_CAR,     // is on foot, or a passenger
    REASON_STRIP_SLOW,       // drives at speed a, no faster than strip_speed
    REASON_STRIP_INTERVAL,   // a left of strip_interval
    REASON_STRIP_NO_ROAD,    // is not driving along a road, or it ends too soon
    REASON_STRIP_IN_THE_WAY, // the police car `subject` is too near the place to steer round a strip
    REASON_STRIP_NO_NEWS,    // the police last had news of the player a ago
    REASON_STRIP_IN_SIGHT,   // every place is in sight, the first of the player `subject`

    // At stars that call for roadblocks (R1), or helicopters (R2).
    REASON_ROADBLOCK_STANDS = 50, // the roadblock `subject` stands a metres away
    REASON_ROADBLOCK_SLOW,        // is not driving faster than strip_speed
    REASON_ROADBLOCK_INTERVAL,    // a left of roadblock_interval
    REASON_ROADBLOCK_NO_NEWS,     // the police last had news of the player a ago
    REASON_ROADBLOCK_NO_PLACE,    // no place ahead is both free and out of sight
    REASON_HELICOPTER_DELAY = 60, // a left of helicopter_delay
} ReasonCode;

// Why things stand as they do for a player, who is given by their body. The rows are in no set order.
#define REASON_COLUMNS(X) \
    X(u32, player)        \
    X(u32, subject)       \
    X(f32, a)             \
    X(f32, b)             \
    X(u8, code)
DECLARE_TABLE(Reasons, reasons, REASON_COLUMNS);

// How many have at least so many stars.
static inline uint32_t suspects_with_stars(const Suspects *suspects, uint32_t stars) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < suspects->count; row++) {
        count += suspects->stars[row] >= stars;
    }
    return count;
}
