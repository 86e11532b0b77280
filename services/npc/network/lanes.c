// Lays lanes along the stretches of road that are clear of junctions, sharp bends and other roads.
#include "common/city/roads.h"
#include "common/public/bodies.h"
#include "services/npc/network/builder.h"

#include <stdlib.h>

// Before another carriageway, a lane leaves room for half a car, a crossing and the arc of a turn.
#define JUNCTION_SLACK 4.2F
#define DEAD_END_ROOM 12.0F
// The same where the turning circle may not run past the end: at a barrier, or a road for the police only.
#define CLOSED_END_ROOM 22.0F
// A bend is sharp if the road turns by more than this cosine within this length.
#define SHARP_COSINE 0.6F
#define SHARP_LENGTH 6.0F
// Of the angle between two roads: no room is made to turn from one into the other if it is sharper.
#define SHARPEST_TURN_COSINE 0.65F

// Long lanes are cut, so that a driver has few cars to look through.
static const StretchSizes LANE_SIZES = {.shortest = 3, .longest = 250, .gap = QUEUE_PITCH};

static bool is_dead_end(const City *city, uint32_t junction) {
    uint32_t roads = 0;
    for (uint32_t i = city->first_exit[junction]; i < city->first_exit[junction + 1]; i++) {
        roads += road_carries_traffic(city, way_road(city->exits[i]));
    }
    return roads == 1;
}

// Cars swing out of their lanes in a sharp bend, so they take turns there as at a junction.
static void take_sharp_bends(Stretches *taken, const City *city, uint32_t road) {
    const RoadPoints *points = &city->points;
    uint32_t first = city->roads.first_point[road];
    float room = city->roads.half_width[road] + PATH_RADIUS;
    for (uint32_t point = first + 1; point + 1 < first + city->roads.point_count[road]; point++) {
        Vec2 in =
            vec_unit(vec(points->x[point] - points->x[point - 1], points->y[point] - points->y[point - 1]));
        float along = points->along[point];
        if (vec_dot(in, road_spot(city, road, along + SHARP_LENGTH).direction) < SHARP_COSINE) {
            stretches_add(taken, along - room, along + SHARP_LENGTH + room);
        }
    }
}

// How much of a way's start the junction takes. The sharper a turn into it, the longer its arc.
static float junction_room(const City *city, Way way, float outer) {
    uint32_t junction = way_start(city, way);
    if (is_dead_end(city, junction)) {
        uint32_t barrier = junction_barrier(city, junction);
        if (barrier != NO_ROW) {
            return CLOSED_END_ROOM + city->barriers.setback[barrier];
        }
        return junction_degree(city, junction) > 1 ? CLOSED_END_ROOM : DEAD_END_ROOM;
    }
    Vec2 direction = way_spot(city, way, SHARP_LENGTH).direction;
    float room = JUNCTION_SLACK;
    for (uint32_t i = city->first_exit[junction]; i < city->first_exit[junction + 1]; i++) {
        float cosine = vec_dot(direction, way_spot(city, city->exits[i], SHARP_LENGTH).direction);
        if (cosine < SHARPEST_TURN_COSINE && road_carries_traffic(city, way_road(city->exits[i]))) {
            room =
                float_max(room, (outer + PATH_RADIUS + 1) * sqrtf(float_max(1 + cosine, 0) / (1 - cosine)));
        }
    }
    return room;
}

static void find_stretches(NetworkBuilder *builder) {
    const City *city = builder->city;
    const Roads *roads = &city->roads;
    float widest = stretches_widest_road(city);
    Stretches taken = {0};
    for (uint32_t road = 0; road < roads->count; road++) {
        if (road_carries_traffic(city, road)) {
            float outer =
                (float)(roads->lanes_forward[road] + roads->lanes_backward[road] - 1) * LANE_WIDTH / 2;
            Clearance clearance = {{-outer, outer}, CAR_HALF_WIDTH, JUNCTION_SLACK, true};
            float length = roads->length[road];
            stretches_add(&taken, 0, junction_room(city, 2 * road, outer));
            stretches_add(&taken, length - junction_room(city, 2 * road + 1, outer), length);
            stretches_add_taken(&taken, city, road, &clearance, widest);
            take_sharp_bends(&taken, city, road);
            stretches_add_rest(&builder->network->stretches, &taken, length, &LANE_SIZES);
        }
        builder->network->first_stretch[road + 1] = (uint32_t)builder->network->stretches.count;
    }
    free(taken.items);
}

static void lay_lanes(NetworkBuilder *builder, LaneRun run) {
    const City *city = builder->city;
    RoadStretch span = run_span(builder, run);
    for (uint32_t lane = 0; lane < way_lanes(city, run.way); lane++) {
        builder_sketch_lane(builder, run.way, span.from, span.to, lane);
        float tightest = 0;
        NetworkPiece *piece = builder_add_piece(builder, way_road(run.way), &tightest);
        piece->room = (uint16_t)(1 + float_max(piece->path.length - 1, 0) / QUEUE_PITCH);
    }
}

static void lay_lanes_of_road(NetworkBuilder *builder, uint32_t road) {
    const uint32_t *first = &builder->network->first_stretch[road];
    for (uint32_t stretch = first[0]; stretch < first[1]; stretch++) {
        for (Way way = 2 * road; way <= 2 * road + 1; way++) {
            if (carries_traffic(builder->city, way)) {
                lay_lanes(builder, (LaneRun){way, stretch});
            }
        }
    }
}

void builder_lay_lanes(NetworkBuilder *builder) {
    Network *network = builder->network;
    find_stretches(builder);
    for (uint32_t road = 0; road < builder->city->roads.count; road++) {
        lay_lanes_of_road(builder, road);
        network->first_lane[road + 1] = network->piece_count;
    }
    network->lane_count = network->piece_count;
}
