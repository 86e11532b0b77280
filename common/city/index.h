// What city_open builds for the queries. Private to this folder and to the making of maps.
#pragma once

#include "common/city/cells.h"
#include "common/city/city.h"

// A wall is known by the corner that it starts from.
typedef struct {
    uint32_t next_corner, building;
} WallLink;

struct CityIndex {
    Cells segments; // of roads, each by its first point
    Cells walls;
    Cells buildings; // each by its first ring
    Cells barriers;
    WallLink *links;
};

// The ItemPatch of `segments`, whose source is the city.
bool city_segment_patch(const void *source, uint32_t point, Patch *patch);

// Whether the tables hold all that city.h promises.
bool city_check(const City *city, Error *error);
