// Keeping bodies off walls cheaply. Each remembers a corridor: a box ahead of it that no wall touches.
#pragma once

#include "services/sim/scratch.h"

// Finds the rows whose swept box touches a wall. Only those that have left their corridor cost a search.
void corridors_check(SimWorld *world, Rows rows, ImpactFindings *findings);
