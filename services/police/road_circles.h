// A circle round each road, to list the roads of a wide ring without going over all that lies inside it.
#pragma once

#include "common/city/city.h"

typedef struct {
    uint32_t count;
    float *x, *y, *radius;
    Bounds *blocks; // round each run of circles that is scanned at once
} RoadCircles;

RoadCircles road_circles_open(const City *city);
void road_circles_close(RoadCircles *circles);
// Lists, in rising order, at least the roads with a lane between `inner` and `outer` from the centre. Returns
// how many. `roads` has room for all.
uint32_t road_circles_in_ring(const RoadCircles *circles, Vec2 centre, float inner, float outer,
                              uint32_t *roads);
