// What the steps that lay a network's pieces share.
#pragma once

#include "common/model/capacity.h"
#include "services/npc/network/network.h"
#include "services/npc/paths/sketch.h"

typedef struct {
    Network *network;
    const City *city;
    size_t piece_capacity;
    Sketch sketch;
} NetworkBuilder;

// A stretch of a road, taken in one direction.
typedef struct {
    Way way;
    uint32_t stretch;
} LaneRun;

// The steps, in order.
void builder_lay_lanes(NetworkBuilder *builder);
void builder_lay_turns(NetworkBuilder *builder);

// Goes on along a lane of a way, or along its last if it has fewer.
void builder_sketch_lane(NetworkBuilder *builder, Way way, float from, float to, uint32_t lane);
// Makes the sketch a piece, and gives its tightest radius. The pointer lasts until the next is added.
NetworkPiece *builder_add_piece(NetworkBuilder *builder, uint32_t source, float *tightest);

static inline bool carries_traffic(const City *city, Way way) {
    return way_lanes(city, way) > 0 && road_carries_traffic(city, way_road(way));
}

// The run's stretch, counted from the start of its way.
static inline RoadStretch run_span(const NetworkBuilder *builder, LaneRun run) {
    RoadStretch stretch = builder->network->stretches.items[run.stretch];
    float length = builder->city->roads.length[way_road(run.way)];
    return way_is_backward(run.way) ? (RoadStretch){length - stretch.to, length - stretch.from} : stretch;
}

static inline uint32_t run_first_lane(const NetworkBuilder *builder, LaneRun run) {
    uint32_t road = way_road(run.way);
    uint32_t forward = builder->city->roads.lanes_forward[road];
    uint32_t all = forward + builder->city->roads.lanes_backward[road];
    return builder->network->first_lane[road] + (run.stretch - builder->network->first_stretch[road]) * all +
           (way_is_backward(run.way) ? forward : 0);
}
