// The runs that a car can go on to from the end of another.
#pragma once

#include "services/npc/network/builder.h"

enum { MOST_LEGS = 96, MOST_TARGETS = 8 };

// A step in the search for the runs that follow one.
typedef struct {
    Way way;
    uint32_t previous; // NO_ROW for the way that the search starts on
    float distance;    // to the way's end
    bool done;
} RunSearchStep;

typedef struct {
    LaneRun run;
    uint32_t leg; // the last before the run's own way, or NO_ROW if the run is further along the same way
} NextRun;

typedef struct {
    LaneRun from;
    RunSearchStep legs[MOST_LEGS];
    NextRun targets[MOST_TARGETS];
    uint32_t leg_count, target_count;
} RunSearch;

// Finds the nearest runs that follow, across any roads that have no stretch of their own.
void search_targets(RunSearch *search, const NetworkBuilder *builder, LaneRun from);
