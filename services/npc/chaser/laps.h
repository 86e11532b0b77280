// A runner who goes round and round a building. No one who follows gains on them, so an officer goes round
// the other way.
#pragma once

#include "services/npc/chaser/officer.h"

// Notes where the runner has been and, as they vanish, what they are going round. Call it `step` seconds
// after the last time.
void laps_watch(Officer *officer, float step);

// Whether an unseen runner is taken to be coming round.
static inline bool laps_is_expected(const Officer *officer) {
    return officer->mind.round_time > 0 && officer->mind.round_side != 0;
}

// While they are: whether the officer is by their building.
bool laps_is_at_hand(const Officer *officer);
// And the next corner to make for, of it or of one that adjoins it. False if there is none: then the officer
// gives up.
bool laps_find_corner(Officer *officer, Vec2 *place);
