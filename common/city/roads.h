// Questions about a city's roads.
#pragma once

#include "common/city/city.h"

enum { ANY_LAYER = 1000 };

// A place on a road's centre line.
typedef struct {
    uint32_t road;
    float along; // from the road's start
    Vec2 position;
    Vec2 direction; // a unit vector, toward the road's end (for a way, toward the way's end)
    float distance; // from the point that was asked about
} RoadSpot;

// `along` is clamped to the road.
RoadSpot road_spot(const City *city, uint32_t road, float along);
// The same, with `travelled` counted from the way's start.
RoadSpot way_spot(const City *city, Way way, float travelled);
// The unit vector along a way as it leaves its first junction.
Vec2 way_first_direction(const City *city, Way way);
// How far to the left of the centre line, seen along the way, a lane's middle is. Lane 0 is by the kerb.
float way_lane_offset(const City *city, Way way, uint32_t lane);

// The nearest spot within `reach` on `layer`, or on ANY_LAYER. The lowest road wins a tie.
bool road_nearest(const City *city, Vec2 point, int layer, float reach, RoadSpot *spot);
// The same on the ground, of the roads that have all these flags.
bool road_nearest_with(const City *city, Vec2 point, uint32_t flags, float reach, RoadSpot *spot);
// The layer of the road under a point; where there are several, or none, the ground's.
int road_layer_at(const City *city, Vec2 point);
// Lists the roads that come within `reach`, on any layer, in rising order. Returns how many, at most `room`.
uint32_t roads_near(const City *city, Vec2 point, float reach, uint32_t *roads, uint32_t room);
