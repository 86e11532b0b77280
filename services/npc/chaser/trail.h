// What an officer has made of the way that its target drives: how it turns, and whether it goes round and
// round.
#pragma once

#include "services/npc/chaser/officer.h"

// Call it at each thought. Only a target that the police see leaves a trail (S4).
void trail_watch(Officer *officer);

// Where the target's car will be after `seconds` if it keeps turning as it does, from where it is now.
Vec2 trail_lead(const Officer *officer, float seconds);
// The centre of the turn that it is making, if that is within `reach`. Otherwise where it is.
Vec2 trail_pivot(const Officer *officer, float reach);

#define WIDE_LOOP 50.0F

// Whether a lap takes the target out of sight of an officer who waits at trail_mark. One such lap may be
// chance.
static inline bool trail_is_wide(const Officer *officer) {
    return officer->mind.lap_reach > WIDE_LOOP;
}

// Whether the target keeps coming back to trail_mark, as in doughnuts, shuttling and laps of a block.
static inline bool trail_is_a_loop(const Officer *officer) {
    return officer->mind.laps > (trail_is_wide(officer) ? 1 : 0);
}

static inline Vec2 trail_mark(const Officer *officer) {
    return vec(officer->mind.mark_x, officer->mind.mark_y);
}
