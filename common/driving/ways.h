// Ways as a driver sees them: where they point, what follows, and which one a car is on.
#pragma once

#include "common/city/roads.h"

// A place on the roads, facing one way.
typedef struct {
    Way way;
    float travelled; // from the way's start
} WayPlace;

static inline float way_length(const City *city, Way way) {
    return city->roads.length[way_road(way)];
}
// How far from the way's start a place is, given how far it is from the road's start, and the reverse.
static inline float way_travelled(const City *city, Way way, float along) {
    return way_is_backward(way) ? way_length(city, way) - along : along;
}
static inline WayPlace way_place_reversed(const City *city, WayPlace place) {
    return (WayPlace){way_reversed(place.way), way_length(city, place.way) - place.travelled};
}
static inline Vec2 road_point(const City *city, uint32_t point) {
    return vec(city->points.x[point], city->points.y[point]);
}

// The unit vector along a way as it reaches its last junction.
Vec2 way_last_direction(const City *city, Way way);
// The way that bends least from the end of this one, or its reverse at a dead end.
Way way_straight_on(const City *city, Way way);
// Where on the roads a body is, facing as near to `heading` as it can. False if no road is within `reach`.
bool way_place_near(const City *city, Vec2 point, int layer, Vec2 heading, float reach, WayPlace *place);
bool junction_is_on_layer(const City *city, uint32_t junction, int layer);
// Whether another way leaves its first junction on the same layer.
bool way_layer_goes_on(const City *city, Way way);
#define AT_A_RAMP 8.0F // from its junction
// A way that leaves `layer` from a junction within `reach`: of several, the one that best fits the point and
// `heading`.
bool way_off_layer(const City *city, Vec2 point, int layer, Vec2 heading, float reach, Way *way);
// The nearest spot on any road, by preference on `layer`. False if none is within `reach`.
bool road_spot_near(const City *city, Vec2 point, int layer, float reach, RoadSpot *spot);
