// A world as the NPC service holds it: its three brains, and what they send the sim.
#pragma once

#include "services/npc/chaser/chaser.h"
#include "services/npc/population.h"

typedef struct {
    Controls controls;
    Requests requests;
    Chase chase;
    Traffic traffic;
    Crowd crowd;
    Street street;
    Population population;
} NpcWorld;
