// The steps of draft_compile that an import takes on its own, and the way back from a city.
#pragma once

#include "orchestrator/inputs/maps/draft.h"

// As draft_compile, but with no limit on the span, no barriers, and no road marked for traffic or pavements.
bool compile_layout(const Draft *draft, City *city, Error *error);
// Fails if the draft's roads span more than MAX_MAP_SPAN.
bool compile_check_span(const Draft *draft, Error *error);
// Sets ROAD_CONNECTED in an open city.
void compile_mark_traffic(City *city);

// As sites_number, for the roads' points and after them the first so many barriers.
uint32_t *draft_sites(const Draft *draft, uint32_t barrier_count);
Bounds draft_road_bounds(const Draft *draft);
RoadStyle road_style_of(const City *city, uint32_t road);
float road_style_half_width(RoadStyle style);
// The least distance from a road's centre line to a wall, or `reach` if none is nearer; 0 inside a building.
float road_wall_clearance(const City *city, uint32_t road, float reach);
