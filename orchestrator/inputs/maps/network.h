// The parts of a road network, within each of which every junction can be reached from every other.
#pragma once

#include "common/city/city.h"

typedef struct {
    uint32_t *of_junction; // a part is numbered by one of its junctions
    double *length;        // by part: of the roads with both ends in it
    uint32_t longest;
} NetworkParts;

// The city must be open. With `obey_oneway`, the parts are those of traffic, which also keeps off the
// police's roads.
NetworkParts network_parts(const City *city, bool obey_oneway);
void network_parts_free(NetworkParts *parts);
