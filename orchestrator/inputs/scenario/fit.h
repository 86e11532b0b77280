// Lowers counts that the user did not write, such as those of a built-in scenario, to what suits a map.
#pragma once

#include "common/city/city.h"

typedef struct {
    uint32_t players, cars, pedestrians, patrols;
} Counts;

// The most of each with which the map's traffic still flows. There is always room for one player. None
// depends on how many of the others are wanted, so two arms that differ in one count differ in no other.
Counts fit_room(const City *city);

// Says on standard error which counts were lowered, and to what. `subject` is such as "downtown".
void fit_tell(const char *subject, Counts wanted, Counts chosen);
