// What city_open builds for the queries. Private to this folder and to the making of maps.
#pragma once

#include "common/city/cells.h"
#include "common/city/wall_bits.h"
#include "common/city/walls.h"

// A wall is known by the corner that it starts from.
typedef struct {
    uint32_t next_corner, building;
} WallLink;

struct CityIndex {
    Cells segments; // of roads, each by its first point
    Cells walls;
    WallBits wall_bits;
    Cells buildings; // each by its first ring
    Cells barriers;
    WallLink *links;
    WallEnds *listed_walls;     // for each of walls.items, so that a line reads its cells' walls in one run
    uint32_t *listed_buildings; // and theirs
    Vec2 *first_directions;     // by way
};

// The ItemPatch of `segments`, whose source is the city.
bool city_segment_patch(const void *source, uint32_t point, Patch *patch);

// Fills in `first_directions`.
void city_list_directions(City *city);

// Whether the tables hold all that city.h promises.
bool city_check(const City *city, Error *error);
