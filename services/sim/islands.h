// Islands: groups of bodies that may touch in a step. Each is stepped again, finely, and on its own.
#pragma once

#include "services/sim/impacts.h"
#include "services/sim/keys.h"

typedef struct {
    uint32_t row, parent; // `parent` leads to the island's member with the lowest row
    float shove;          // how far a blow may carry it from its path; negative if it strikes nothing
    bool meets_wall;
} Member;

typedef struct {
    Member *members;
    size_t member_count, member_capacity;
    KeyList pairs, unspread;
    Touch *touches; // one a pair, island by island
    size_t touch_count, touch_capacity;
    Solver solver;
} Islands;

// Replaces the free motion of the bodies that met something, and lists their touches.
void islands_resolve(SimWorld *world);
void islands_free(Islands *islands);
