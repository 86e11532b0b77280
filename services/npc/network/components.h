// Groups the lanes into components: sets of lanes that all lead to each other.
#pragma once

#include "services/npc/network/network.h"

typedef struct {
    uint32_t *of_lane;  // a component is numbered by one of its lanes
    float *loop_length; // by component: of its lanes, or 0 if a car cannot go round them
    uint32_t *order;    // the lanes, by component. A turn leads only to its own component or an earlier one
    float longest;      // of the loops
} Components;

// Turns that have any of the `banned` flags do not count.
Components components_find(const Network *network, uint8_t banned);
void components_free(Components *components);
