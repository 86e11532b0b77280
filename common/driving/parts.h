// The parts into which barriers cut the roads, and the barrier to drive to for a goal in another part.
#pragma once

#include "common/city/roads.h"

// Both are NULL in a city without barriers.
typedef struct {
    uint32_t *of_junction;
    uint32_t *beyond_barrier; // by barrier: the part on its other side
} RoadParts;

RoadParts road_parts_open(const City *city);
void road_parts_close(RoadParts *parts);
// The goal itself, unless barriers shut it off from `from`: then the barrier from which to walk to it.
RoadSpot road_parts_goal(const RoadParts *parts, const City *city, Way from, RoadSpot goal);
