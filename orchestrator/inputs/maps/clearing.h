// Clears buildings from roads and forecourts.
#pragma once

#include "orchestrator/inputs/maps/draft.h"

// The ground within `radius` of a line.
typedef struct {
    Vec2 from, to;
    float radius;
} Clearing;

// The caller frees `items`.
typedef struct {
    Clearing *items;
    size_t count, room;
} Clearings;

void clearings_add(Clearings *clearings, Clearing clearing);
// Adds the city's buildings to the draft, cut back from the clearings, and counts those cut and lost.
void clearings_cut_buildings(const Clearings *clearings, const City *city, Draft *draft);
