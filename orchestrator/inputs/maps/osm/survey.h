// A survey: an extract's roads, buildings and places in metres, as the file has them.
#pragma once

#include "orchestrator/inputs/maps/osm/extract.h"

typedef struct {
    const Extract *extract;
    Vec2 *positions; // by node
    Draft *draft;    // takes what is found, and counts what is left out
} Survey;

// Call this first: the others leave out what is far from the roads.
void survey_roads(Survey *survey);
void survey_buildings(const Survey *survey);
// Garages and spawns, where they are mapped, which may be indoors.
void survey_places(const Survey *survey);

// The row of a way's node, or NO_ROW if the file lacks it.
static inline uint32_t survey_node(const Survey *survey, const OsmWay *way, uint32_t node) {
    return (uint32_t)survey->extract->way_nodes[way->first_node + node];
}
