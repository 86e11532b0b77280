// Turns ways into roads, and finds the barriers on them.
#include "common/memory.h"
#include "orchestrator/inputs/maps/osm/duplicates.h"
#include "orchestrator/inputs/maps/osm/survey.h"
#include "orchestrator/inputs/maps/sites.h"

#include <stdlib.h>

#define LAYER_NUDGE 0.02
// How far into a side road its barrier goes. The compiler then moves the line clear of the main road.
#define MOUTH_DEPTH 1.0F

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

// What meets at a barrier's node.
typedef struct {
    uint8_t arms[RANK_HIGHWAY + 1]; // by rank, up to 2
    bool has_closed_road;
} Meeting;

// By node; all zeros for one that is no barrier.
static Meeting *find_meetings(const Survey *survey) {
    const Extract *extract = survey->extract;
    Meeting *meetings = memory_zeroed(extract->node_count, sizeof *meetings);
    for (const OsmWay *way = extract->ways; way < extract->ways + extract->way_count; way++) {
        for (uint32_t step = 0; (way->uses & (USE_ROAD | USE_CLOSED_ROAD)) && step < way->node_count;
             step++) {
            uint32_t node = survey_node(survey, way, step);
            if (node == NO_ROW || !(extract->nodes[node].uses & USE_BARRIER)) {
                continue;
            }
            if (way->uses & USE_CLOSED_ROAD) {
                meetings[node].has_closed_road = true;
            } else {
                uint8_t *arms = &meetings[node].arms[way->style.rank];
                *arms = *arms > 0 || (step > 0 && step + 1 < way->node_count) ? 2 : 1;
            }
        }
    }
    return meetings;
}

// A side road's gate is often mapped on the node that it shares with the main road, which it does not close.
// Gives that main road's rank, or -1 if there is none.
static int rank_passing(Meeting meeting) {
    bool has_side_road = meeting.has_closed_road;
    int passing = -1;
    for (int rank = 0; rank <= RANK_HIGHWAY; rank++) {
        passing = has_side_road && meeting.arms[rank] == 2 ? rank : passing;
        has_side_road |= meeting.arms[rank] > 0;
    }
    return passing;
}

static Vec2 add_barrier(const Survey *survey, Vec2 position) {
    city_points_add(&survey->draft->barriers, (CityPointsRow){position.x, position.y});
    return position;
}

static Vec2 add_barrier_in_mouth(const Survey *survey, uint32_t junction, uint32_t next) {
    Vec2 from = survey->positions[junction], to = survey->positions[next];
    Vec2 position = vec_mix(from, to, MOUTH_DEPTH / float_max(vec_distance(from, to), 3 * MOUTH_DEPTH));
    return add_barrier(survey, to_centimetres(position.x, position.y));
}

static void place_road_nodes(Survey *survey, const Meeting *meetings) {
    RoadNode *nodes = memory_zeroed(survey->extract->node_count, sizeof *nodes);
    size_t count = list_road_nodes(survey, nodes);
    part_layers(survey, nodes, count);
    for (size_t row = 0; row < count; row++) {
        uint32_t node = nodes[row].node;
        if ((survey->extract->nodes[node].uses & USE_BARRIER) && rank_passing(meetings[node]) < 0) {
            add_barrier(survey, survey->positions[node]);
        }
    }
    free(nodes);
}

static bool is_barred_mouth(const Survey *survey, const Meeting *meetings, const OsmWay *way, uint32_t node) {
    return (survey->extract->nodes[node].uses & USE_BARRIER) &&
           way->style.rank < rank_passing(meetings[node]);
}

static void add_way(const Survey *survey, const Meeting *meetings, const OsmWay *way, Vec2 *points) {
    uint32_t last = NO_ROW;
    size_t count = 0;
    bool is_whole = true;
    for (uint32_t step = 0; step < way->node_count; step++) {
        uint32_t node =
            survey_node(survey, way, way->uses & USE_REVERSED ? way->node_count - 1 - step : step);
        if (node != NO_ROW) {
            if (count > 0 && is_barred_mouth(survey, meetings, way, last)) {
                points[count++] = add_barrier_in_mouth(survey, last, node);
            }
            if (count > 0 && is_barred_mouth(survey, meetings, way, node)) {
                points[count++] = add_barrier_in_mouth(survey, node, last);
            }
            points[count++] = survey->positions[node];
            last = node;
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
    Meeting *meetings = find_meetings(survey);
    place_road_nodes(survey, meetings);
    for (const OsmWay *way = extract->ways; way < extract->ways + extract->way_count; way++) {
        left_out->closed_roads += (way->uses & USE_CLOSED_ROAD) != 0;
        left_out->road_areas += (way->uses & USE_ROAD_AREA) != 0;
        left_out->unknown_limits += (way->uses & USE_UNKNOWN_LIMIT) != 0;
        if (way->uses & USE_ROAD) {
            points = memory_reserve(points, &room, 3 * (size_t)way->node_count + 1, sizeof *points);
            add_way(survey, meetings, way, points);
        }
    }
    free(points);
    free(meetings);
    duplicates_merge(survey->draft);
}
