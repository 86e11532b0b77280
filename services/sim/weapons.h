// Fists and pistols. Both do nothing while the person's hands are busy.
#pragma once

#include "services/sim/world.h"

// With no `target`, at whoever is nearest in reach.
void weapons_punch(SimWorld *world, uint32_t person, Id target);
// With no target, straight ahead.
void weapons_shoot(SimWorld *world, uint32_t person, Id target_id);
