// How much traffic a city has room for.
#pragma once

#include "common/city/city.h"

// Cars enter and leave where roads end, so a road need not be joined to the others.
static inline bool road_carries_traffic(const City *city, uint32_t road) {
    return !road_is_police_only(city, road);
}

typedef struct {
    uint32_t cars, pedestrians;
} Capacity;

// The most that the roads and pavements hold. That many cars make a jam that creeps.
Capacity capacity_limit(const City *city);
// The most that still flow, as at a rush hour. Size a city for a load test by this.
Capacity capacity_flowing(const City *city);
