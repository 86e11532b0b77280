// Where the line of each barrier stands.
#pragma once

#include "orchestrator/inputs/maps/draft.h"

// Moves each barrier that is not at a point of a road to the nearest centre line, and gives the road a point
// there. Returns the first barrier that is on no carriageway, or NO_ROW.
uint32_t barriers_fit_to_roads(Draft *draft);

// Fills in the barriers of an open city, of which only the junctions are given. The city must be opened
// again.
void barriers_place(City *city);
