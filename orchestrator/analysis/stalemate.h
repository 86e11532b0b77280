// Finds a stalemate: a chase in which the player has stayed within 40 m of one place for 90 s.
#pragma once

#include "common/geometry.h"

#include <stdbool.h>
#include <stdint.h>

enum { STALEMATE_METRES = 40, STALEMATE_SECONDS = 90, STALEMATE_PLACES = STALEMATE_SECONDS + 1 };

// Where a player has lately been in one chase, once a second. Zero it when the chase begins.
typedef struct {
    uint32_t ticks[STALEMATE_PLACES];
    Vec2 places[STALEMATE_PLACES];
    uint32_t count;
    bool found;
    Vec2 centre; // once found
} StalemateWatch;

// Takes the player's position, at least every few seconds. True once in a chase, when it becomes a stalemate.
bool stalemate_note(StalemateWatch *watch, uint32_t tick, uint32_t tick_rate, Vec2 position);
