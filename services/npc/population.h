// Keeps the counts of cars and pedestrians that the setup asks for. After the first tick, bodies come and go
// only out of every player's sight.
#pragma once

#include "common/sight.h"
#include "services/npc/people/crowd.h"
#include "services/npc/traffic/traffic.h"

// It holds no state: only settings and caches.
typedef struct {
    SightSettings sight;
    PlayerView view;
    RowList entered_lanes; // where cars have been asked for in this round
} Population;

void population_keep_up(Population *population, Street *street, const Traffic *traffic, const Crowd *crowd,
                        Requests *requests);
void population_free(Population *population);
