// Finds the stretches of a road that no other road crosses or overlaps.
#pragma once

#include "common/city/city.h"

// Both count from the road's start.
typedef struct {
    float from, to;
} RoadStretch;

// A zeroed list is empty. Free `items`.
typedef struct {
    RoadStretch *items;
    size_t count, capacity;
} Stretches;

typedef struct {
    float offsets[2];  // the lines to test, to the left of the centre line
    float margin;      // a line is taken where it is this near to another carriageway
    float slack;       // and for this far before and after
    bool traffic_only; // roads that are closed to traffic do not count
} Clearance;

// A straight line, `along` from the start of whatever it is a part of.
typedef struct {
    Vec2 start, direction;
    float along, length;
    uint32_t segment, number; // for road_next_part: counted from the road's first, and within the segment
} LinePart;

// Steps through a road's centre line in parts of bounded length. Start with a zeroed part.
bool road_next_part(const City *city, uint32_t road, LinePart *part);
// What of the part is within `radius` of the segment from `a` to `b`. None, if `from` is past `to`.
RoadStretch stretch_near(const LinePart *part, Vec2 a, Vec2 b, float radius);

void stretches_add(Stretches *list, float from, float to);
// Adds what other roads take of `road`. `widest` is the greatest half width in the city.
void stretches_add_taken(Stretches *taken, const City *city, uint32_t road, const Clearance *clearance,
                         float widest);

typedef struct {
    float shortest, longest; // shorter stretches are left out, and longer ones cut
    float gap;               // what a cut leaves out
} StretchSizes;

// Adds to `clear`, in order, what `taken` leaves of a road of this length, and empties `taken`.
void stretches_add_rest(Stretches *clear, Stretches *taken, float length, const StretchSizes *sizes);
float stretches_widest_road(const City *city);
