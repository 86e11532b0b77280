// The generated city.
#pragma once

#include "orchestrator/inputs/maps/draft.h"

#define MIN_CITY_SIZE 100.0F

// Fills an empty draft with a square city around the origin, from MIN_CITY_SIZE to MAX_MAP_SPAN across.
void generate_city(Draft *draft, float size, uint64_t seed);
