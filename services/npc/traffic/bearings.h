// Where a motorist is on the network, and whether it is in trouble. Any thread may call these.
#pragma once

#include "services/npc/traffic/motorist.h"

// Brings `self` and `place` up to date with the car's body. Returns whether it is in trouble.
bool bearings_take(Thought *thought);
// Looks for the piece that suits `heading` best, and makes for it.
void bearings_relocate(Thought *thought, Vec2 heading);
