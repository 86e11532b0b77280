// Where a motorist is on the network, and whether it is in trouble. Any thread may call these.
#pragma once

#include "services/npc/traffic/motorist.h"

// Brings `self` and `place` up to date with the car's body. Returns whether it is in trouble.
bool tracking_update(Thought *thought);
// Looks for the piece that suits `heading` best, and makes for it.
void tracking_relocate(Thought *thought, Vec2 heading);
