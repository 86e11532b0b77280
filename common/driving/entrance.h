// Where to leave the roads for a place on the ground to which the nearest road is no use: it may be on the
// wrong side of a wall, or behind a barrier.
#pragma once

#include "common/city/roads.h"
#include "common/public/bodies.h"

// What a car needs on each side of its middle to get through a passage, and for its crew to get out and past
// it there.
#define ROOM_TO_DRIVE (CAR_HALF_WIDTH + 0.3F)
#define ROOM_TO_GET_OUT (CAR_HALF_WIDTH + 1.0F)

// The start of the shortest walk from the connected roads.
typedef struct {
    RoadSpot road; // its distance is to the corner
    Vec2 corner;   // the first of the walk, or the place itself
    float length;
} Entrance;

// False if no walk is found, or if a car gets there as soon from the nearest road: for a player `on_foot`,
// with room to get out.
bool entrance_find(const City *city, Vec2 place, bool on_foot, Entrance *entrance);
