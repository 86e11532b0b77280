// The search behind a walk over the ground: from corner to corner of buildings and props. Private to this
// folder.
#pragma once

#include "common/driving/props.h"
#include "common/driving/search.h"

enum { FIRST_STEP = 0, MOST_LOOKOUTS = 24 };
#define CORNER_GREED 1.15F // trades the shortest path for fewer corners
#define WALK_TO_ROAD_REACH 400.0F

typedef struct {
    const City *city;
    Props *props;
    Vec2 goal;
    bool seeks_road;     // then the goal moves: it is on the road that is nearest to the corner in hand
    uint32_t road_flags; // which that road must have
    Vec2 end;            // of the walk, where a ramp is no obstacle
    Vec2 origin;         // of the steps' keys
    Vec2 lookouts[MOST_LOOKOUTS]; // from which it has looked for ramps
    uint32_t lookout_count;
    Search search;
    Vec2 places[SEARCH_ROOM]; // by step
} Paths;

// `paths` need not be zeroed: it is too large to do that for each walker.
void corners_begin(Paths *paths, const City *city, Props *props, Vec2 goal);
// Adds the mouths of the ramps near `place` to props that mind them.
void corners_look_for_ramps(Paths *paths, Vec2 place);
// Whether a person can go straight there.
bool corners_line_is_free(const Paths *paths, Vec2 from, Vec2 to);
// The goal's step, or else that of the corner nearest to it. Each step links to the one before.
uint32_t corners_search(Paths *paths, Vec2 from);
// Of the path to that step, or INFINITY if it is not the goal's.
float corners_length(const Paths *paths, uint32_t step);
