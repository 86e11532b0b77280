// What the police publish about players: Heat and clocks, who sees whom, and their reasons.
#pragma once

#include "common/table.h"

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

// Who sees a wanted player this tick.
#define SIGHTING_COLUMNS(X) \
    X(u32, player)          \
    X(u32, officer)
DECLARE_TABLE(Sightings, sightings, SIGHTING_COLUMNS);

// Why things stand as they do for a player. The code says what the other columns hold.
#define REASON_COLUMNS(X) \
    X(u32, player)        \
    X(u32, subject)       \
    X(f32, a)             \
    X(f32, b)             \
    X(u8, code)
DECLARE_TABLE(Reasons, reasons, REASON_COLUMNS);
