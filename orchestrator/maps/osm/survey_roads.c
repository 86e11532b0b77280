// Turns ways into roads, and finds the barriers on them.
#include "common/memory.h"
#include "orchestrator/maps/osm/duplicates.h"
#include "orchestrator/maps/osm/survey.h"
#include "orchestrator/maps/sites.h"

#include <stdlib.h>

#define LAYER_NUDGE 0.02

typedef struct {
    uint32_t node;
    int8_t layer;
} RoadNode;

// Lists each node of a road once, with the layer of the first road that has it.
static size_t list_road_nodes(const Survey *survey, RoadNode *nodes) {
    const Extract *extract = survey->extract;
    bool *listed = memory_zeroed(extract->node_count, sizeof *listed);
    size_t count = 0;
    for (const OsmWay *way = extract->ways; way < extract->ways + extract->way_count; way++) {
        for (uint32_t step = 0; (way->uses & USE_ROAD) && step < way->node_count; step++) {
            uint32_t node = survey_node(survey, way, step);
            if (node != NO_ROW && !listed[node]) {
                listed[node] = true;
                nodes[count++] = (RoadNode){node, way->style.layer};
            }
        }
    }
    free(listed);
    return count;
}

// A draft joins roads that share a point, but a bridge's node may lie right above one of the road below.
static void part_layers(Survey *survey, const RoadNode *nodes, size_t count) {
    Vec2 *points = memory_zeroed(count, sizeof *points);
    for (size_t row = 0; row < count; row++) {
        points[row] = survey->positions[nodes[row].node];
    }
    uint32_t *sites = sites_number(points, count);
    int8_t *layers = memory_zeroed(count, sizeof *layers); // by site, of its first node
    for (size_t row = 0, site_count = 0; row < count; row++) {
        if (sites[row] == site_count) {
            layers[site_count++] = nodes[row].layer;
        }
        double nudge = LAYER_NUDGE * (nodes[row].layer - layers[sites[row]]);
        survey->positions[nodes[row].node] = to_centimetres(points[row].x + nudge, points[row].y + nudge);
    }
    free(layers);
    free(sites);
    free(points);
}

static void place_road_nodes(Survey *survey) {
    RoadNode *nodes = memory_zeroed(survey->extract->node_count, sizeof *nodes);
    size_t count = list_road_nodes(survey, nodes);
    part_layers(survey, nodes, count);
    for (size_t row = 0; row < count; row++) {
        if (survey->extract->nodes[nodes[row].node].uses & USE_BARRIER) {
            Vec2 position = survey->positions[nodes[row].node];
            city_points_add(&survey->draft->barriers, (CityPointsRow){position.x, position.y});
        }
    }
    free(nodes);
}

static void add_way(const Survey *survey, const OsmWay *way, Vec2 *points) {
    size_t count = 0;
    bool is_whole = true;
    for (uint32_t step = 0; step < way->node_count; step++) {
        uint32_t node =
            survey_node(survey, way, way->uses & USE_REVERSED ? way->node_count - 1 - step : step);
        if (node != NO_ROW) {
            points[count++] = survey->positions[node];
            continue;
        }
        draft_add_road(survey->draft, points, count, way->style);
        count = 0;
        is_whole = false;
    }
    draft_add_road(survey->draft, points, count, way->style);
    survey->draft->left_out.incomplete_roads += !is_whole;
}

void survey_roads(Survey *survey) {
    const Extract *extract = survey->extract;
    LeftOut *left_out = &survey->draft->left_out;
    Vec2 *points = NULL;
    size_t room = 0;
    place_road_nodes(survey);
    for (const OsmWay *way = extract->ways; way < extract->ways + extract->way_count; way++) {
        left_out->closed_roads += (way->uses & USE_CLOSED_ROAD) != 0;
        left_out->road_areas += (way->uses & USE_ROAD_AREA) != 0;
        left_out->unknown_limits += (way->uses & USE_UNKNOWN_LIMIT) != 0;
        if (way->uses & USE_ROAD) {
            points = memory_reserve(points, &room, way->node_count + 1, sizeof *points);
            add_way(survey, way, points);
        }
    }
    free(points);
    duplicates_merge(survey->draft);
}
