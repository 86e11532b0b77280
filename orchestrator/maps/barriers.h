// Where the line of each barrier stands.
#pragma once

#include "common/city/city.h"

// Fills in the barriers of an open city, of which only the junctions are given. The city must be opened
// again.
void barriers_place(City *city);
