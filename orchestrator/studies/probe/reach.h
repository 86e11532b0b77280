// Where a player can get to from a city's main network of roads, on foot or by car.
//
// It shares nothing with the officers' path finder, so that it also finds what they cannot reach.
#pragma once

#include "common/city/roads.h"

enum { MOST_TRACK_POINTS = 96 };
// No way is looked for to a place that is farther from a road.
#define FARTHEST_FROM_ROAD 150.0F

// Straight lines from point to point. Start it zeroed.
typedef struct {
    Vec2 points[MOST_TRACK_POINTS];
    uint32_t count;
} ProbeTrack;

// Leaves out a point that lies on the line between its neighbours. False if the track is full.
bool track_add(ProbeTrack *track, Vec2 point);
void track_reverse(ProbeTrack *track);
float track_length(const ProbeTrack *track);

typedef enum { ON_FOOT, BY_CAR, TRAVEL_COUNT } Travel;

typedef struct {
    const City *city;
    bool *roads[TRAVEL_COUNT]; // by road: whether it joins the main network
    uint8_t *came_from;        // these two are room for a search
    uint32_t *queue;
} Reach;

void reach_init(Reach *reach, const City *city);
void reach_free(Reach *reach);

// Whether a person or a car fits all along a line on the ground.
bool reach_is_clear(const City *city, Travel travel, Vec2 from, Vec2 to);
// Finds a way over the ground from a road to `place`, which is outdoors. A passage is found most surely if it
// runs along the unit vector `grain`. It may miss a way, but gives none that is not there.
bool reach_find_way(const Reach *reach, Travel travel, Vec2 place, Vec2 grain, RoadSpot *road,
                    ProbeTrack *way);
