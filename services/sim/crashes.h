// What comes of a step's touches: events, damage and blame.
#pragma once

#include "services/sim/world.h"

void crashes_judge(SimWorld *world);
// Forgets the contacts that are long over.
void crashes_forget(SimWorld *world);
