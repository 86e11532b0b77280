// Lays the turns that join the lanes, and marks those that a car cannot take in one sweep.
#include "common/city/barriers.h"
#include "common/city/roads.h"
#include "common/memory.h"
#include "common/public/bodies.h"
#include "services/npc/network/targets.h"

#define STRAIGHT_COSINE 0.75F
#define TIGHTEST_SWEEP 4.25F
#define AWKWARD_SPEED 2.0F
#define WALL_ROOM (CAR_HALF_WIDTH + 0.2F)
enum { MOST_EXITS = 32 };

static void sketch_turn(NetworkBuilder *builder, const RunSearch *search, const NextRun *target,
                        uint32_t from_lane, uint32_t to_lane) {
    const float *lengths = builder->city->roads.length;
    Way first = search->from.way;
    float start = run_span(builder, search->from).to, end = run_span(builder, target->run).from;
    if (target->leg == NO_ROW) {
        builder_sketch_lane(builder, first, start, end, from_lane);
        return;
    }
    Way between[MOST_LEGS];
    uint32_t count = 0;
    for (uint32_t leg = target->leg; leg != 0; leg = search->legs[leg].previous) {
        between[count++] = search->legs[leg].way;
    }
    builder_sketch_lane(builder, first, start, lengths[way_road(first)], from_lane);
    while (count-- > 0) {
        builder_sketch_lane(builder, between[count], 0, lengths[way_road(between[count])], to_lane);
    }
    builder_sketch_lane(builder, target->run.way, 0, end, to_lane);
}

// A car's corners swing out of a bend, and the more so the tighter it is.
static bool grazes_a_wall(const Network *network, const Path *path, float tightest) {
    if (path->segments < 3 || !path_is_on_layer(path, 0)) {
        return false;
    }
    float room = WALL_ROOM + 2 * float_max(PATH_RADIUS - tightest, 0);
    const PathPoint *points = path_points(&network->points, path);
    for (uint32_t i = 1; i < path->segments; i++) {
        Vec2 here = points[i].position;
        Vec2 nose = vec_scale(vec_unit(vec_add(path_direction(&points[i - 1]), path_direction(&points[i]))),
                              CAR_HALF_LENGTH);
        bool underground =
            path->low_layer != path->high_layer && city_building_at(network->city, here) != NO_ROW;
        if (!underground &&
            (city_line_clearance(network->city, vec_sub(here, nose), vec_add(here, nose), room) < room ||
             (path->low_layer == path->high_layer &&
              city_line_clearance(network->city, here, points[i + 1].position, WALL_ROOM) < WALL_ROOM))) {
            return true;
        }
    }
    return false;
}

static bool grazes_a_barrier(const Network *network, const Path *path) {
    const float room = CAR_HALF_LENGTH + 0.2F;
    uint32_t segment = 0;
    for (int step = 0; (float)step < path->length && network->city->barriers.count > 0; step++) {
        segment = path_segment_at(&network->points, path, segment, (float)step);
        Vec2 here = path_position(&network->points, path, segment, (float)step, 0);
        for (int layer = (int)path->low_layer; layer <= path->high_layer; layer++) {
            if (city_barrier_clearance(network->city, here, layer, room) < room) {
                return true;
            }
        }
    }
    return false;
}

// Cars come to it at a crawl, and feel their way through.
static void make_awkward(NetworkPiece *turn) {
    turn->flags |= PIECE_AWKWARD;
    turn->entry_speed = AWKWARD_SPEED;
}

// Makes the sketch a turn.
static NetworkPiece *add_turn(NetworkBuilder *builder, uint32_t from, uint32_t to) {
    Network *network = builder->network;
    const PathPoints *points = &network->points;
    float tightest = 0;
    NetworkPiece *turn = builder_add_piece(builder, from, &tightest);
    turn->first_exit = to;

    network->pieces[from].exit_count++;
    float in = vec_dot(path_end_direction(points, &network->pieces[from].path),
                       path_start_direction(points, &turn->path));
    float out = vec_dot(path_end_direction(points, &turn->path),
                        path_start_direction(points, &network->pieces[to].path));
    if (float_min(in, out) < STRAIGHT_COSINE || tightest < TIGHTEST_SWEEP ||
        grazes_a_wall(network, &turn->path, tightest) || grazes_a_barrier(network, &turn->path)) {
        make_awkward(turn);
    }
    return turn;
}

// The lanes of the target that a car in `lane` may make for, as a range. Cars turn from the lane on that
// side, so that they cross no neighbour, unless `any_lane`.
static Rows lanes_for_turn(const NetworkBuilder *builder, LaneRun from, const NextRun *target, uint32_t lane,
                           bool any_lane) {
    const Network *network = builder->network;
    uint32_t last_in = way_lanes(builder->city, from.way) - 1,
             last_out = way_lanes(builder->city, target->run.way) - 1;
    Vec2 in = path_end_direction(&network->points, &network->pieces[run_first_lane(builder, from)].path);
    Vec2 out =
        path_start_direction(&network->points, &network->pieces[run_first_lane(builder, target->run)].path);
    uint32_t same = lane < last_out ? lane : last_out;
    if (any_lane || target->leg == NO_ROW || vec_dot(in, out) > STRAIGHT_COSINE) {
        return (Rows){same, (lane == last_in ? last_out : same) + 1};
    }
    bool kerb_side = (vec_cross(in, out) > 0) == (builder->city->facts.drives_on_left[0] != 0);
    if (kerb_side) {
        return (Rows){0, lane == 0 ? (last_out > 0 ? 2 : 1) : 0};
    }
    return (Rows){last_out > 0 ? last_out - 1 : 0, lane == last_in ? last_out + 1 : 0};
}

// Returns whether any of them can be taken in one sweep.
static bool lay_turns_to_targets(NetworkBuilder *builder, const RunSearch *search, uint32_t lane,
                                 bool any_lane) {
    uint32_t from = run_first_lane(builder, search->from) + lane;
    bool sweeps = false;
    for (const NextRun *target = search->targets; target < search->targets + search->target_count; target++) {
        Rows lanes = lanes_for_turn(builder, search->from, target, lane, any_lane);
        for (uint32_t to = lanes.first;
             to < lanes.end && builder->network->pieces[from].exit_count < MOST_EXITS; to++) {
            sketch_turn(builder, search, target, lane, to);
            sweeps |=
                !(add_turn(builder, from, run_first_lane(builder, target->run) + to)->flags & PIECE_AWKWARD);
        }
    }
    return sweeps;
}

static bool strays_onto_other_lanes(const Network *network, const Path *path, uint32_t road) {
    for (uint32_t i = 0; i <= path->segments; i++) {
        uint32_t near[MOST_TARGETS];
        Vec2 position = path_points(&network->points, path)[i].position;
        uint32_t count = roads_near(network->city, position, 2 * LANE_WIDTH, near, MOST_TARGETS);
        while (count-- > 0) {
            if (near[count] != road &&
                network->first_lane[near[count]] < network->first_lane[near[count] + 1]) {
                return true;
            }
        }
    }
    return false;
}

// A loop over the open ground at the end of the road, into the opposite lane.
static void lay_turning_circle(NetworkBuilder *builder, LaneRun run, uint32_t lane) {
    static const Vec2 HALF[] = {{2.5F, 0}, {9, 1}, {17, 1}}; // metres ahead, and whether swung out
    const Network *network = builder->network;
    LaneRun back = {way_reversed(run.way), run.stretch};
    uint32_t last = way_lanes(builder->city, back.way) - 1;
    uint32_t from = run_first_lane(builder, run) + lane,
             to = run_first_lane(builder, back) + (lane < last ? lane : last);
    Vec2 start = path_end(&network->points, &network->pieces[from].path);
    Vec2 end = path_start(&network->points, &network->pieces[to].path);
    Vec2 ahead = path_end_direction(&network->points, &network->pieces[from].path);
    Vec2 swing = vec_scale(vec_unit(vec_sub(end, start)),
                           float_max(PATH_RADIUS + 0.3F - vec_distance(start, end) / 2, 0));
    float along = run_span(builder, run).to;
    builder_sketch_lane(builder, run.way, along, along, lane);
    for (size_t i = 0; i < COUNT_OF(HALF); i++) {
        sketch_to(&builder->sketch, vec_along(vec_along(start, ahead, HALF[i].x), swing, -HALF[i].y));
    }
    for (size_t i = COUNT_OF(HALF); i-- > 0;) {
        sketch_to(&builder->sketch, vec_along(vec_along(end, ahead, HALF[i].x), swing, HALF[i].y));
    }
    sketch_to(&builder->sketch, end);
    NetworkPiece *turn = add_turn(builder, from, to);
    turn->flags |= PIECE_CIRCLE;
    bool has_parapets = !path_is_on_layer(&turn->path, 0);
    if (has_parapets || strays_onto_other_lanes(network, &turn->path, way_road(run.way))) {
        make_awkward(turn);
    }
}

static void lay_turns(NetworkBuilder *builder, LaneRun run) {
    RunSearch search;
    search_targets(&search, builder, run);
    for (uint32_t lane = 0; lane < way_lanes(builder->city, run.way); lane++) {
        builder->network->pieces[run_first_lane(builder, run) + lane].first_exit =
            builder->network->piece_count;
        bool sweeps = lay_turns_to_targets(builder, &search, lane, false) ||
                      lay_turns_to_targets(builder, &search, lane, true);
        if (!sweeps && carries_traffic(builder->city, way_reversed(run.way))) {
            lay_turning_circle(builder, run, lane);
        }
    }
}

// A junction's turns are looked at together, so they are kept together.
static void lay_turns_toward(NetworkBuilder *builder, uint32_t junction) {
    const City *city = builder->city;
    for (uint32_t i = city->first_exit[junction]; i < city->first_exit[junction + 1]; i++) {
        Way way = way_reversed(city->exits[i]);
        const uint32_t *first = &builder->network->first_stretch[way_road(way)];
        for (uint32_t stretch = first[0]; stretch < first[1] && carries_traffic(city, way); stretch++) {
            lay_turns(builder, (LaneRun){way, stretch});
        }
    }
}

void builder_lay_turns(NetworkBuilder *builder) {
    for (uint32_t junction = 0; junction < builder->city->junctions.count; junction++) {
        lay_turns_toward(builder, junction);
    }
}
