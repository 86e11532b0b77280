// Lays the walks beside a city's roads, and the links that join them.
#include "services/npc/people/pavements.h"

#include "common/city/roads.h"
#include "common/city/walls.h"
#include "common/memory.h"
#include "services/npc/paths/sketch.h"

#include <stdlib.h>

// How far a pedestrian's line stays from another road's kerb, from the line of a car's centre, and from
// walls.
#define KERB_ROOM 0.7F
#define TRAFFIC_ROOM 2.1F
#define WALL_ROOM 0.6F
// How far past a crossing a car's centre must be for its tail to be clear.
#define TAIL_ROOM 1.5F
#define END_ROOM 0.5F
#define LINK_REACH 30.0F
// A link longer than this goes straight on, or square to the road.
#define CORNER_REACH 6.0F
#define STRAIGHT_ON_COSINE 0.9F
#define SQUARE_COSINE 0.4F
enum { MOST_ROADS = 64, MOST_LINKS = 4, MOST_CANDIDATES = 16 };

static const StretchSizes WALK_SIZES = {.shortest = 3, .longest = 400, .gap = 1};
static const float SEARCH_REACHES[] = {12, 60, 300};

typedef struct {
    Pavements *pavements;
    const Network *network;
    const City *city;
    size_t walk_capacity, link_capacity, cut_capacity;
    uint32_t cut_count;
    uint32_t trials, *tried; // by piece: the last trial that looked at it
    float widest;
    Stretches taken, clear;
    Sketch sketch;
} Builder;

static bool layers_meet(const Path *a, const Path *b) {
    return a->low_layer <= b->high_layer && b->low_layer <= a->high_layer;
}

static void take_by_turn(Builder *builder, const Part *part, const Path *turn) {
    const PathPoint *points = path_points(&builder->network->points, turn);
    Vec2 end = vec_along(part->start, part->direction, part->length);
    Vec2 nearest = vec_mix(part->start, end, segment_nearest_share(part->start, end, points->position));
    if (vec_distance(nearest, points->position) > turn->length + TRAFFIC_ROOM) {
        return;
    }
    for (uint32_t i = 0; i < turn->segments; i++) {
        Stretch near = stretch_near(part, points[i].position, points[i + 1].position, TRAFFIC_ROOM);
        if (near.from <= near.to) {
            stretches_add(&builder->taken, near.from, near.to);
        }
    }
}

// Cars cut corners, and swing wide at the end of a road.
static void take_by_turns(Builder *builder, uint32_t road, float offset) {
    const Network *network = builder->network;
    const RoadPoints *points = &builder->city->points;
    uint32_t first = builder->city->roads.first_point[road];
    for (uint32_t point = first; point + 1 < first + builder->city->roads.point_count[road]; point++) {
        Vec2 start = road_point_position(points, point);
        Vec2 direction = vec_unit(vec_sub(road_point_position(points, point + 1), start));
        Part part = {vec_along(start, vec_left(direction), offset), direction, points->along[point],
                     points->along[point + 1] - points->along[point]};
        for (uint32_t i = network->first_near_turn[road]; i < network->first_near_turn[road + 1]; i++) {
            const Path *turn = &network->pieces[network->near_turns[i]].path;
            if (path_is_on_layer(turn, builder->city->roads.layer[road])) {
                take_by_turn(builder, &part, turn);
            }
        }
    }
}

// Cars can stop wherever one lane ends and the next begins, so a long road has its crossings there.
static void break_for_crossings(Builder *builder, uint32_t road) {
    const Network *network = builder->network;
    for (uint32_t i = network->first_stretch[road]; i + 1 < network->first_stretch[road + 1]; i++) {
        float middle = (network->stretches.items[i].to + network->stretches.items[i + 1].from) / 2;
        stretches_add(&builder->taken, middle - WALK_SIZES.gap / 2, middle + WALK_SIZES.gap / 2);
    }
}

static void add_walk(Builder *builder, Path path) {
    Pavements *pavements = builder->pavements;
    pavements->walks =
        memory_reserve(pavements->walks, &builder->walk_capacity, pavements->walk_count + 2, sizeof(Walk));
    pavements->walks[pavements->walk_count++] = (Walk){.path = path};
}

static void lay_walks(Builder *builder, uint32_t road, float offset) {
    const City *city = builder->city;
    float length = city->roads.length[road];
    Clearance clearance = {.offsets = {offset, offset}, .margin = KERB_ROOM};
    stretches_add(&builder->taken, 0, END_ROOM);
    stretches_add(&builder->taken, length - END_ROOM, length);
    stretches_add_taken(&builder->taken, city, road, &clearance, builder->widest);
    take_by_turns(builder, road, offset);
    break_for_crossings(builder, road);
    builder->clear.count = 0;
    stretches_add_rest(&builder->clear, &builder->taken, length, &WALK_SIZES);
    for (size_t i = 0; i < builder->clear.count; i++) {
        sketch_along(&builder->sketch, city, 2 * road, builder->clear.items[i].from,
                     builder->clear.items[i].to, offset);
        Path path = sketch_finish_for_people(&builder->sketch, &builder->pavements->points);
        add_walk(builder, path);
        add_walk(builder, path_add_reversed(&builder->pavements->points, &path));
    }
}

// How far along the path a car is clear of the line from `a` to `b` for good; 0 if it never comes near.
static float clear_after(const Network *network, const Path *path, Vec2 a, Vec2 b) {
    const PathPoint *points = path_points(&network->points, path);
    Bounds bounds = bounds_grown(bounds_with((Bounds){a, a}, b), TRAFFIC_ROOM);
    for (uint32_t i = path->segments; i-- > 0;) {
        if (!bounds_overlap(bounds, bounds_with((Bounds){points[i].position, points[i].position},
                                                points[i + 1].position))) {
            continue;
        }
        Part part = {points[i].position, path_direction(&points[i]), points[i].along,
                     points[i + 1].along - points[i].along};
        Stretch near = stretch_near(&part, a, b, TRAFFIC_ROOM);
        if (near.from <= near.to) {
            return near.to + TAIL_ROOM;
        }
    }
    return 0;
}

// A link that is being tried, and the roads near it.
typedef struct {
    Link link;
    const Path *walk;
    Vec2 from, to;
    uint32_t roads[MOST_ROADS], road_count;
} Trial;

static bool cuts_a_lane(const Network *network, const Trial *trial) {
    for (const uint32_t *road = trial->roads; road < trial->roads + trial->road_count; road++) {
        for (uint32_t lane = network->first_lane[*road]; lane < network->first_lane[*road + 1]; lane++) {
            const Path *path = &network->pieces[lane].path;
            if (layers_meet(path, trial->walk) && clear_after(network, path, trial->from, trial->to) > 0) {
                return true;
            }
        }
    }
    return false;
}

static void add_cut(Builder *builder, const Trial *trial, uint32_t turn) {
    Pavements *pavements = builder->pavements;
    if (builder->tried[turn] == builder->trials) {
        return;
    }
    builder->tried[turn] = builder->trials;
    const Path *path = &builder->network->pieces[turn].path;
    float until =
        layers_meet(path, trial->walk) ? clear_after(builder->network, path, trial->from, trial->to) : 0;
    if (until > 0) {
        pavements->cuts =
            memory_reserve(pavements->cuts, &builder->cut_capacity, builder->cut_count + 1, sizeof(Conflict));
        pavements->cuts[builder->cut_count++] = (Conflict){turn, until};
    }
}

static void try_link(Builder *builder, uint32_t from, uint32_t to) {
    Pavements *pavements = builder->pavements;
    const Network *network = builder->network;
    Trial trial = {.link = {from, to, builder->cut_count}, .walk = &pavements->walks[from].path};
    trial.from = path_end(&pavements->points, trial.walk);
    trial.to = path_start(&pavements->points, &pavements->walks[to].path);
    float reach = vec_distance(trial.from, trial.to) / 2 + builder->widest + TRAFFIC_ROOM;
    trial.road_count =
        roads_near(builder->city, vec_mix(trial.from, trial.to, 0.5F), reach, trial.roads, MOST_ROADS);
    bool walled = trial.walk->low_layer == 0 &&
                  city_line_clearance(builder->city, trial.from, trial.to, WALL_ROOM) < WALL_ROOM;
    if (walled || cuts_a_lane(network, &trial)) {
        return;
    }
    builder->trials++;
    for (const uint32_t *road = trial.roads; road < trial.roads + trial.road_count; road++) {
        for (uint32_t i = network->first_near_turn[*road]; i < network->first_near_turn[*road + 1]; i++) {
            add_cut(builder, &trial, network->near_turns[i]);
        }
    }
    pavements->links =
        memory_reserve(pavements->links, &builder->link_capacity, pavements->link_count + 2, sizeof(Link));
    pavements->links[pavements->link_count++] = trial.link;
}

// The length of the link, or infinity if a person would not take it.
static float link_length(const Pavements *pavements, uint32_t from, uint32_t to) {
    const PathPoints *points = &pavements->points;
    const Path *before = &pavements->walks[from].path, *after = &pavements->walks[to].path;
    Vec2 span = vec_sub(path_start(points, after), path_end(points, before));
    float length = vec_length(span);
    if (length > LINK_REACH || to == walk_reversed(from) || !layers_meet(before, after)) {
        return INFINITY;
    }
    float in = vec_dot(path_end_direction(points, before), vec_unit(span));
    float out = vec_dot(path_start_direction(points, after), vec_unit(span));
    bool shapely = length < CORNER_REACH || in > STRAIGHT_ON_COSINE || fabsf(in) < SQUARE_COSINE;
    return length < 1 || (shapely && float_min(in, out) > -SQUARE_COSINE) ? length : INFINITY;
}

typedef struct {
    uint32_t walk;
    float length;
} Candidate;

// Keeps the list in rising order of length. It has room for one more than the most.
static void offer(Candidate *list, uint32_t *count, Candidate candidate) {
    uint32_t place = *count;
    for (; place > 0 && list[place - 1].length > candidate.length; place--) {
        list[place] = list[place - 1];
    }
    list[place] = candidate;
    *count += *count < MOST_CANDIDATES;
}

static void lay_links(Builder *builder, uint32_t from) {
    Pavements *pavements = builder->pavements;
    uint32_t roads[MOST_ROADS], count = 0;
    Candidate candidates[MOST_CANDIDATES + 1];
    Vec2 end = path_end(&pavements->points, &pavements->walks[from].path);
    for (uint32_t i = roads_near(builder->city, end, LINK_REACH, roads, MOST_ROADS); i-- > 0;) {
        for (uint32_t to = pavements->first_walk[roads[i]]; to < pavements->first_walk[roads[i] + 1]; to++) {
            float length = link_length(pavements, from, to);
            if (length <= LINK_REACH) {
                offer(candidates, &count, (Candidate){to, length});
            }
        }
    }
    uint32_t first = pavements->walks[from].first_link = pavements->link_count;
    for (uint32_t i = 0; i < count && pavements->link_count < first + MOST_LINKS; i++) {
        try_link(builder, from, candidates[i].walk);
    }
}

void pavements_build(Pavements *pavements, const Network *network) {
    const City *city = network->city;
    *pavements = (Pavements){.city = city,
                             .walks = memory_zeroed(1, sizeof(Walk)),
                             .links = memory_zeroed(1, sizeof(Link)),
                             .first_walk = memory_zeroed(city->roads.count + 1, sizeof(uint32_t))};
    Builder builder = {pavements, network, city,
                       .tried = memory_zeroed(network->piece_count + 1, sizeof(uint32_t)),
                       .widest = stretches_widest_road(city)};
    for (uint32_t road = 0; road < city->roads.count; road++) {
        if (city->roads.flags[road] & ROAD_PAVEMENT) {
            float offset = city->roads.half_width[road] + PAVEMENT_WIDTH / 2;
            lay_walks(&builder, road, offset);
            lay_walks(&builder, road, -offset);
        }
        pavements->first_walk[road + 1] = pavements->walk_count;
    }
    pavements->totals = memory_zeroed(pavements->walk_count + 1, sizeof(double));
    double total = 0;
    for (uint32_t walk = 0; walk < pavements->walk_count; walk++) {
        lay_links(&builder, walk);
        pavements->totals[walk] = total += pavements->walks[walk].path.length;
    }
    pavements->walks[pavements->walk_count] = (Walk){.first_link = pavements->link_count};
    pavements->links[pavements->link_count] = (Link){.first_cut = builder.cut_count};
    free(builder.tried);
    free(builder.taken.items);
    free(builder.clear.items);
    free(builder.sketch.corners);
}

void pavements_free(Pavements *pavements) {
    free(pavements->points.items);
    free(pavements->walks);
    free(pavements->first_walk);
    free(pavements->links);
    free(pavements->cuts);
    free(pavements->totals);
}

static uint32_t nearest_within(const Pavements *pavements, Vec2 position, int layer, float reach) {
    uint32_t roads[MOST_ROADS], best = NO_ROW;
    float least = reach;
    for (uint32_t i = roads_near(pavements->city, position, reach, roads, MOST_ROADS); i-- > 0;) {
        for (uint32_t walk = pavements->first_walk[roads[i]]; walk < pavements->first_walk[roads[i] + 1];
             walk += 2) {
            float distance = 0;
            path_nearest(&pavements->points, &pavements->walks[walk].path, position, &distance);
            if (distance < least && path_is_on_layer(&pavements->walks[walk].path, layer)) {
                least = distance;
                best = walk;
            }
        }
    }
    return best;
}

uint32_t pavements_nearest(const Pavements *pavements, Vec2 position, Vec2 heading, int layer,
                           PathPlace *place) {
    uint32_t walk = NO_ROW;
    for (size_t i = 0; i < COUNT_OF(SEARCH_REACHES) && walk == NO_ROW; i++) {
        walk = nearest_within(pavements, position, layer, SEARCH_REACHES[i]);
    }
    if (walk == NO_ROW) {
        return NO_ROW;
    }
    float distance = 0;
    *place = path_nearest(&pavements->points, &pavements->walks[walk].path, position, &distance);
    if (vec_dot(place->direction, heading) < 0) {
        walk = walk_reversed(walk);
        *place = path_nearest(&pavements->points, &pavements->walks[walk].path, position, &distance);
    }
    return walk;
}
