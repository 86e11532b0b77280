// Lays the lanes along a city's roads, and the turns that join them.
#include "services/npc/traffic/network.h"

#include "common/city/roads.h"
#include "common/city/walls.h"
#include "common/memory.h"
#include "common/public/bodies.h"
#include "services/npc/paths/sketch.h"
#include "services/npc/paths/stretches.h"

#include <stdlib.h>

// Before another carriageway, a lane leaves room for half a car, a crossing and the arc of a turn.
#define JUNCTION_SLACK 4.2F
#define DEAD_END_ROOM 12.0F
// A bend is sharp if the road turns by more than this cosine within this length.
#define SHARP_COSINE 0.6F
#define SHARP_LENGTH 6.0F
#define STRAIGHT_COSINE 0.75F
// Of the angle between two roads: no room is made to turn from one into the other if it is sharper.
#define SHARPEST_TURN_COSINE 0.65F
#define TIGHTEST_SWEEP 4.25F
#define AWKWARD_SPEED 2.0F
#define WALL_ROOM (CAR_HALF_WIDTH + 0.2F)
enum { MOST_LEGS = 96, MOST_TARGETS = 8, MOST_EXITS = 32 };

// Long lanes are cut, so that a driver has few cars to look through.
static const StretchSizes LANE_SIZES = {.shortest = 3, .longest = 250, .gap = QUEUE_PITCH};

typedef struct {
    Network *network;
    const City *city;
    size_t piece_capacity;
    Sketch sketch;
} Builder;

// A stretch of a road, taken in one direction.
typedef struct {
    Way way;
    uint32_t stretch;
} Run;

// A step in the search for the runs that follow one.
typedef struct {
    Way way;
    uint32_t previous; // NO_ROW for the way that the search starts on
    float distance;    // to the way's end
    bool done;
} Leg;

typedef struct {
    Run run;
    uint32_t leg; // the last before the run's own way, or NO_ROW if the run is further along the same way
} Target;

typedef struct {
    Run from;
    Leg legs[MOST_LEGS];
    Target targets[MOST_TARGETS];
    uint32_t leg_count, target_count;
} Search;

static bool carries_traffic(const City *city, Way way) {
    return city->roads.flags[way_road(way)] & ROAD_TRAFFIC && way_lanes(city, way) > 0;
}

static bool is_dead_end(const City *city, uint32_t junction) {
    uint32_t roads = 0;
    for (uint32_t i = city->first_exit[junction]; i < city->first_exit[junction + 1]; i++) {
        roads += (city->roads.flags[way_road(city->exits[i])] & ROAD_TRAFFIC) != 0;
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
        return DEAD_END_ROOM;
    }
    Vec2 direction = way_spot(city, way, SHARP_LENGTH).direction;
    float room = JUNCTION_SLACK;
    for (uint32_t i = city->first_exit[junction]; i < city->first_exit[junction + 1]; i++) {
        float cosine = vec_dot(direction, way_spot(city, city->exits[i], SHARP_LENGTH).direction);
        if (cosine < SHARPEST_TURN_COSINE && city->roads.flags[way_road(city->exits[i])] & ROAD_TRAFFIC) {
            room =
                float_max(room, (outer + PATH_RADIUS + 1) * sqrtf(float_max(1 + cosine, 0) / (1 - cosine)));
        }
    }
    return room;
}

static void find_stretches(Builder *builder) {
    const City *city = builder->city;
    const Roads *roads = &city->roads;
    float widest = stretches_widest_road(city);
    Stretches taken = {0};
    for (uint32_t road = 0; road < roads->count; road++) {
        if (roads->flags[road] & ROAD_TRAFFIC) {
            float outer =
                (float)(roads->lanes_forward[road] + roads->lanes_backward[road] - 1) * LANE_WIDTH / 2;
            Clearance clearance = {{-outer, outer}, CAR_HALF_WIDTH, JUNCTION_SLACK, ROAD_TRAFFIC};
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

// The run's stretch, counted from the start of its way.
static Stretch run_span(const Builder *builder, Run run) {
    Stretch stretch = builder->network->stretches.items[run.stretch];
    float length = builder->city->roads.length[way_road(run.way)];
    return way_is_backward(run.way) ? (Stretch){length - stretch.to, length - stretch.from} : stretch;
}

static uint32_t run_first_lane(const Builder *builder, Run run) {
    uint32_t road = way_road(run.way);
    uint32_t forward = builder->city->roads.lanes_forward[road];
    uint32_t all = forward + builder->city->roads.lanes_backward[road];
    return builder->network->first_lane[road] + (run.stretch - builder->network->first_stretch[road]) * all +
           (way_is_backward(run.way) ? forward : 0);
}

static Piece *add_piece(Builder *builder, uint32_t source, float *tightest) {
    Network *network = builder->network;
    network->pieces =
        memory_reserve(network->pieces, &builder->piece_capacity, network->piece_count + 1, sizeof(Piece));
    Piece *piece = &network->pieces[network->piece_count++];
    *piece = (Piece){.limit = builder->sketch.limit, .source = source};
    piece->path = sketch_finish_for_cars(&builder->sketch, &network->points, tightest);
    piece->entry_speed = path_points(&network->points, &piece->path)->speed;
    return piece;
}

static void sketch_lane(Builder *builder, Way way, float from, float to, uint32_t lane) {
    uint32_t last = way_lanes(builder->city, way) - 1;
    sketch_along(&builder->sketch, builder->city, way, from, to,
                 way_lane_offset(builder->city, way, lane < last ? lane : last));
}

static void lay_lanes(Builder *builder, Run run) {
    const City *city = builder->city;
    Stretch span = run_span(builder, run);
    for (uint32_t lane = 0; lane < way_lanes(city, run.way); lane++) {
        sketch_lane(builder, run.way, span.from, span.to, lane);
        float tightest = 0;
        Piece *piece = add_piece(builder, way_road(run.way), &tightest);
        piece->room = (uint16_t)(1 + float_max(piece->path.length - 1, 0) / QUEUE_PITCH);
    }
}

static bool search_has_way(const Search *search, Way way) {
    for (uint32_t i = 1; i < search->leg_count; i++) {
        if (search->legs[i].way == way) {
            return true;
        }
    }
    for (uint32_t i = 0; i < search->target_count; i++) {
        if (search->targets[i].run.way == way) {
            return true;
        }
    }
    return false;
}

static bool search_came_through(const Search *search, const City *city, uint32_t leg, uint32_t junction) {
    for (; leg != NO_ROW; leg = search->legs[leg].previous) {
        if (way_end(city, search->legs[leg].way) == junction) {
            return true;
        }
    }
    return false;
}

static void search_from_leg(Search *search, const Builder *builder, uint32_t leg) {
    const City *city = builder->city;
    uint32_t junction = way_end(city, search->legs[leg].way);
    for (uint32_t i = city->first_exit[junction]; i < city->first_exit[junction + 1]; i++) {
        Way way = city->exits[i];
        if (!carries_traffic(city, way) || way == way_reversed(search->legs[leg].way) ||
            search_has_way(search, way)) {
            continue;
        }
        uint32_t first = builder->network->first_stretch[way_road(way)],
                 end = builder->network->first_stretch[way_road(way) + 1];
        if (first < end && search->target_count < MOST_TARGETS) {
            search->targets[search->target_count++] =
                (Target){{way, way_is_backward(way) ? end - 1 : first}, leg};
        } else if (first == end && search->leg_count < MOST_LEGS &&
                   !search_came_through(search, city, leg, way_end(city, way))) {
            float distance = search->legs[leg].distance + city->roads.length[way_road(way)];
            search->legs[search->leg_count++] = (Leg){way, leg, distance, false};
        }
    }
}

// Finds the nearest runs that follow, across any roads that have no stretch of their own.
static void search_targets(Search *search, const Builder *builder, Run from) {
    search->from = from;
    search->legs[0] = (Leg){from.way, NO_ROW, 0, false};
    search->leg_count = 1;
    search->target_count = 0;
    uint32_t road = way_road(from.way),
             next = way_is_backward(from.way) ? from.stretch - 1 : from.stretch + 1;
    if (next >= builder->network->first_stretch[road] && next < builder->network->first_stretch[road + 1]) {
        search->targets[search->target_count++] = (Target){{from.way, next}, NO_ROW};
        return;
    }
    for (uint32_t nearest = 0; nearest != NO_ROW;) {
        search->legs[nearest].done = true;
        search_from_leg(search, builder, nearest);
        nearest = NO_ROW;
        for (uint32_t i = 0; i < search->leg_count; i++) {
            if (!search->legs[i].done &&
                (nearest == NO_ROW || search->legs[i].distance < search->legs[nearest].distance)) {
                nearest = i;
            }
        }
    }
}

static void sketch_turn(Builder *builder, const Search *search, const Target *target, uint32_t from_lane,
                        uint32_t to_lane) {
    const float *lengths = builder->city->roads.length;
    Way first = search->from.way;
    float start = run_span(builder, search->from).to, end = run_span(builder, target->run).from;
    if (target->leg == NO_ROW) {
        sketch_lane(builder, first, start, end, from_lane);
        return;
    }
    Way between[MOST_LEGS];
    uint32_t count = 0;
    for (uint32_t leg = target->leg; leg != 0; leg = search->legs[leg].previous) {
        between[count++] = search->legs[leg].way;
    }
    sketch_lane(builder, first, start, lengths[way_road(first)], from_lane);
    while (count-- > 0) {
        sketch_lane(builder, between[count], 0, lengths[way_road(between[count])], to_lane);
    }
    sketch_lane(builder, target->run.way, 0, end, to_lane);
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

// Cars come to it at a crawl, and feel their way through.
static void make_awkward(Piece *turn) {
    turn->flags |= PIECE_AWKWARD;
    turn->entry_speed = AWKWARD_SPEED;
}

// Makes the sketch a turn.
static Piece *add_turn(Builder *builder, uint32_t from, uint32_t to) {
    Network *network = builder->network;
    const PathPoints *points = &network->points;
    float tightest = 0;
    Piece *turn = add_piece(builder, from, &tightest);
    turn->first_exit = to;

    network->pieces[from].exit_count++;
    float in = vec_dot(path_end_direction(points, &network->pieces[from].path),
                       path_start_direction(points, &turn->path));
    float out = vec_dot(path_end_direction(points, &turn->path),
                        path_start_direction(points, &network->pieces[to].path));
    if (float_min(in, out) < STRAIGHT_COSINE || tightest < TIGHTEST_SWEEP ||
        grazes_a_wall(network, &turn->path, tightest)) {
        make_awkward(turn);
    }
    return turn;
}

// The lanes of the target that a car in `lane` may make for, as a range. Cars turn from the lane on that
// side, so that they cross no neighbour, unless `any_lane`.
static Rows lanes_for_turn(const Builder *builder, Run from, const Target *target, uint32_t lane,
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
static bool lay_turns_to_targets(Builder *builder, const Search *search, uint32_t lane, bool any_lane) {
    uint32_t from = run_first_lane(builder, search->from) + lane;
    bool sweeps = false;
    for (const Target *target = search->targets; target < search->targets + search->target_count; target++) {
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
static void lay_turning_circle(Builder *builder, Run run, uint32_t lane) {
    static const Vec2 HALF[] = {{2.5F, 0}, {9, 1}, {17, 1}}; // metres ahead, and whether swung out
    const Network *network = builder->network;
    Run back = {way_reversed(run.way), run.stretch};
    uint32_t last = way_lanes(builder->city, back.way) - 1;
    uint32_t from = run_first_lane(builder, run) + lane,
             to = run_first_lane(builder, back) + (lane < last ? lane : last);
    Vec2 start = path_end(&network->points, &network->pieces[from].path);
    Vec2 end = path_start(&network->points, &network->pieces[to].path);
    Vec2 ahead = path_end_direction(&network->points, &network->pieces[from].path);
    Vec2 swing = vec_scale(vec_unit(vec_sub(end, start)),
                           float_max(PATH_RADIUS + 0.3F - vec_distance(start, end) / 2, 0));
    float along = run_span(builder, run).to;
    sketch_lane(builder, run.way, along, along, lane);
    for (size_t i = 0; i < COUNT_OF(HALF); i++) {
        sketch_to(&builder->sketch, vec_along(vec_along(start, ahead, HALF[i].x), swing, -HALF[i].y));
    }
    for (size_t i = COUNT_OF(HALF); i-- > 0;) {
        sketch_to(&builder->sketch, vec_along(vec_along(end, ahead, HALF[i].x), swing, HALF[i].y));
    }
    sketch_to(&builder->sketch, end);
    Piece *turn = add_turn(builder, from, to);
    turn->flags |= PIECE_CIRCLE;
    bool has_parapets = !path_is_on_layer(&turn->path, 0);
    if (has_parapets || strays_onto_other_lanes(network, &turn->path, way_road(run.way))) {
        make_awkward(turn);
    }
}

static void lay_turns(Builder *builder, Run run) {
    Search search;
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

static void lay_lanes_of_road(Builder *builder, uint32_t road) {
    const uint32_t *first = &builder->network->first_stretch[road];
    for (uint32_t stretch = first[0]; stretch < first[1]; stretch++) {
        for (Way way = 2 * road; way <= 2 * road + 1; way++) {
            if (carries_traffic(builder->city, way)) {
                lay_lanes(builder, (Run){way, stretch});
            }
        }
    }
}

// A junction's turns are looked at together, so they are kept together.
static void lay_turns_toward(Builder *builder, uint32_t junction) {
    const City *city = builder->city;
    for (uint32_t i = city->first_exit[junction]; i < city->first_exit[junction + 1]; i++) {
        Way way = way_reversed(city->exits[i]);
        const uint32_t *first = &builder->network->first_stretch[way_road(way)];
        for (uint32_t stretch = first[0]; stretch < first[1] && carries_traffic(city, way); stretch++) {
            lay_turns(builder, (Run){way, stretch});
        }
    }
}

void network_lay_pieces(Network *network) {
    uint32_t roads = network->city->roads.count;
    Builder builder = {.network = network, .city = network->city};
    network->first_stretch = memory_zeroed(roads + 1, sizeof(uint32_t));
    network->first_lane = memory_zeroed(roads + 1, sizeof(uint32_t));
    find_stretches(&builder);
    for (uint32_t road = 0; road < roads; road++) {
        lay_lanes_of_road(&builder, road);
        network->first_lane[road + 1] = network->piece_count;
    }
    network->lane_count = network->piece_count;
    for (uint32_t junction = 0; junction < network->city->junctions.count; junction++) {
        lay_turns_toward(&builder, junction);
    }
    free(builder.sketch.corners);
}

void network_build(Network *network, const City *city) {
    *network = (Network){.city = city};
    network_lay_pieces(network);
    network_plan_circulation(network);
    network_find_conflicts(network);
    network_index_turns(network);
}

void network_free(Network *network) {
    free(network->points.items);
    free(network->pieces);
    free(network->first_lane);
    free(network->first_conflict);
    free(network->conflicts);
    free(network->stretches.items);
    free(network->first_stretch);
    free(network->first_near_turn);
    free(network->near_turns);
    free(network->lane_totals);
}
