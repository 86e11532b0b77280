// Gives an imported map garages and spawns that can be reached.
#pragma once

#include "orchestrator/inputs/maps/clearing.h"

// Moves the city's own to the side of a road with traffic, and adds more wherever none is near. They go
// into the draft, and the ground that they need into `clearings`.
void places_settle(const City *city, Draft *draft, Clearings *clearings);
