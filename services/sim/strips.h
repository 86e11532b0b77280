// Nail strips, and the punctures that they cause (N3).
#pragma once

#include "services/sim/world.h"

#define LONGEST_HALF_STRIP 100.0F

// False if the id is in use. `player` is whom it is for, or NO_PLAYER.
bool strips_lay(SimWorld *world, StripsRow strip, int32_t player);
// False if there is no such strip.
bool strips_lift(SimWorld *world, uint32_t id);
// Punctures each car that touched a strip at any moment of the step.
void strips_puncture(SimWorld *world);
