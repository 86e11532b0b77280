// Paths for a person: over the ground round buildings, and along the roads from one layer to another.
#pragma once

#include "common/driving/ground.h"

struct Props;

// Round the buildings of `city`, if it is not NULL, and the props. It takes any gap that a person fits.
// The work is bounded, at some hundreds of corners.
GroundPath footpath_find(const City *city, struct Props *props, Vec2 from, Vec2 to);

// The length of that path round the buildings, or INFINITY if none is found.
float footpath_length(const City *city, Vec2 from, Vec2 to);

typedef struct {
    Vec2 position;
    int layer;
} FootPlace;

// A place a few steps on along the roads, which pass barriers and ramps; or the foot of a ramp, if open
// ground is much the shorter way there. False if they do not lead there.
bool footpath_along_roads(const City *city, FootPlace from, FootPlace to, FootPlace *next);

// For one who has just come down at an exit, and would be on the deck again if they turned there: the first
// place on the ground's road that is clear of it. False behind the mouth of a plain ramp, and away from any.
bool footpath_leave_exit(const City *city, Vec2 from, Vec2 goal, Vec2 *place);
