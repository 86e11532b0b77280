// What `dragnet map` says of a city.
#pragma once

#include "orchestrator/inputs/maps/draft.h"

#include <jansson.h>
#include <stdio.h>

#define OSM_CREDIT "Map data © OpenStreetMap contributors, ODbL 1.0"

// The fewest digits with which every number in these values reads back the same.
enum { MAP_JSON_DIGITS = 9 };

// Both give a new reference.
json_t *map_summary(const City *city, const LeftOut *left_out);
// The whole map in the drawn form, which compiles to the same city.
json_t *map_drawing(const City *city);

void map_print_summary(const City *city, const LeftOut *left_out, FILE *out);
void map_write_svg(const City *city, FILE *out);
