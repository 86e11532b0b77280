// Warnings about what in a map would silently spoil a run. Each is one line, which starts "warning: ".
#pragma once

#include "common/city/city.h"

#include <stdio.h>

// For a drawn map: roads that cross on one layer without joining, buildings on a road, and no spawn.
void map_warn_of_drawing(const City *city, FILE *out);
// For any map: no road as far as `spawn_min` from one of the players' starts or, with none, from its middle.
void map_warn_of_reach(const City *city, const Vec2 *starts, size_t start_count, float spawn_min, FILE *out);
