// Finds where roads cross on one layer without joining.
#pragma once

#include "common/city/city.h"

typedef struct {
    Vec2 position;
    uint32_t segments[2]; // each by its first point
} Crossing;

// Lists at most `room` of them, in the order of the roads, and returns how many it listed.
size_t crossings_find(const City *city, Crossing *crossings, size_t room);
