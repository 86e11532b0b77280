// Speed limits from tags, in metres a second.
#pragma once

#include "orchestrator/inputs/maps/osm/tags.h"

typedef struct {
    float forward, backward; // along the way's nodes, and against them
    bool has_unknown_value;
} Limits;

// `usual` is for a direction whose tags give no figure.
Limits limits_of(const Tags *tags, double usual);
