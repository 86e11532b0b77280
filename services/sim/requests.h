// What the other services ask of the sim.
#pragma once

#include "services/sim/world.h"

// Applies each request, or refuses it with an event.
void requests_apply(SimWorld *world);
