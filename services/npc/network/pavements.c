// Lays the walks beside a city's roads, and the links that join them.
#include "services/npc/network/pavements.h"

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
enum { MOST_LINKS = 4, MOST_CANDIDATES = 16 };

static const StretchSizes WALK_SIZES = {.shortest = 3, .longest = 400, .gap = 1};
static const float SEARCH_REACHES[] = {12, 60, 300};

typedef struct {
    Pavements *pavements;
    const Network *network;
    const City *city;
    size_t walk_capacity, link_capacity, cut_capacity;
    uint32_t cut_count;
    float widest;
    Stretches taken, clear;
    Sketch sketch;
} PavementBuilder;

static bool layers_meet(const Path *a, const Path *b) {
    return a->low_layer <= b->high_layer && b->low_layer <= a->high_layer;
}

// A straight part of a pavement.
typedef struct {
    PavementBuilder *builder;
    LinePart part;
    int layer;
} PavementPart;

static bool take_by_turn(uint32_t index, void *context) {
    const PavementPart *pavement = context;
    const Network *network = pavement->builder->network;
    const Path *turn = &network->pieces[index].path;
    const PathPoint *points = path_points(&network->points, turn);
    for (uint32_t i = 0; i < turn->segments && path_is_on_layer(turn, pavement->layer); i++) {
        RoadStretch near =
            stretch_near(&pavement->part, points[i].position, points[i + 1].position, TRAFFIC_ROOM);
        if (near.from <= near.to) {
            stretches_add(&pavement->builder->taken, near.from, near.to);
        }
    }
    return true;
}

// Cars cut corners, and swing wide at the end of a road.
static void take_by_turns(PavementBuilder *builder, uint32_t road, float offset) {
    const City *city = builder->city;
    for (LinePart part = {0}; road_next_part(city, road, &part);) {
        PavementPart pavement = {builder, part, city->roads.layer[road]};
        Vec2 start = pavement.part.start = vec_along(part.start, vec_left(part.direction), offset);
        path_index_visit(&builder->network->turn_index,
                         area_around(start, vec_along(start, part.direction, part.length), TRAFFIC_ROOM),
                         take_by_turn, &pavement);
    }
}

// Cars can stop wherever one lane ends and the next begins, so a long road has its crossings there.
static void break_for_crossings(PavementBuilder *builder, uint32_t road) {
    const Network *network = builder->network;
    for (uint32_t i = network->first_stretch[road]; i + 1 < network->first_stretch[road + 1]; i++) {
        float middle = (network->stretches.items[i].to + network->stretches.items[i + 1].from) / 2;
        stretches_add(&builder->taken, middle - WALK_SIZES.gap / 2, middle + WALK_SIZES.gap / 2);
    }
}

static void add_walk(PavementBuilder *builder, Path path) {
    Pavements *pavements = builder->pavements;
    pavements->walks = memory_reserve(pavements->walks, &builder->walk_capacity, pavements->walk_count + 2,
                                      sizeof(PavementWalk));
    pavements->walks[pavements->walk_count++] = (PavementWalk){.path = path};
}

static void lay_walks(PavementBuilder *builder, uint32_t road, float offset) {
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
    Bounds bounds = area_around(a, b, TRAFFIC_ROOM);
    for (uint32_t i = path->segments; i-- > 0;) {
        if (!bounds_overlap(bounds, bounds_with((Bounds){points[i].position, points[i].position},
                                                points[i + 1].position))) {
            continue;
        }
        LinePart part = {points[i].position, path_direction(&points[i]), points[i].along,
                         .length = points[i + 1].along - points[i].along};
        RoadStretch near = stretch_near(&part, a, b, TRAFFIC_ROOM);
        if (near.from <= near.to) {
            return near.to + TAIL_ROOM;
        }
    }
    return 0;
}

// A link that is being tried.
typedef struct {
    PavementBuilder *builder;
    const Path *walk;
    Vec2 from, to;
} LinkTrial;

static float piece_clear_after(const LinkTrial *trial, uint32_t piece) {
    const Network *network = trial->builder->network;
    const Path *path = &network->pieces[piece].path;
    return layers_meet(path, trial->walk) ? clear_after(network, path, trial->from, trial->to) : 0;
}

static bool misses_lane(uint32_t lane, void *trial) {
    return piece_clear_after(trial, lane) == 0;
}

static bool add_cut(uint32_t turn, void *context) {
    const LinkTrial *trial = context;
    PavementBuilder *builder = trial->builder;
    Pavements *pavements = builder->pavements;
    float until = piece_clear_after(trial, turn);
    if (until > 0) {
        pavements->cuts =
            memory_reserve(pavements->cuts, &builder->cut_capacity, builder->cut_count + 1, sizeof(Conflict));
        pavements->cuts[builder->cut_count++] = (Conflict){turn, until};
    }
    return true;
}

static void try_link(PavementBuilder *builder, uint32_t from, uint32_t to) {
    Pavements *pavements = builder->pavements;
    const Path *walk = &pavements->walks[from].path;
    LinkTrial trial = {builder, walk, path_end(&pavements->points, walk),
                       path_start(&pavements->points, &pavements->walks[to].path)};
    Bounds area = area_around(trial.from, trial.to, TRAFFIC_ROOM);
    bool walled = trial.walk->low_layer == 0 &&
                  city_line_clearance(builder->city, trial.from, trial.to, WALL_ROOM) < WALL_ROOM;
    if (walled || !path_index_visit(&builder->network->lane_index, area, misses_lane, &trial)) {
        return;
    }
    pavements->links = memory_reserve(pavements->links, &builder->link_capacity, pavements->link_count + 2,
                                      sizeof(PavementLink));
    pavements->links[pavements->link_count++] = (PavementLink){from, to, builder->cut_count};
    path_index_visit(&builder->network->turn_index, area, add_cut, &trial);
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
} LinkCandidate;

// The shortest links from a walk, in rising order of length.
typedef struct {
    const Pavements *pavements;
    uint32_t from, count;
    LinkCandidate list[MOST_CANDIDATES + 1];
} LinkCandidates;

static bool offer_link(uint32_t to, void *context) {
    LinkCandidates *candidates = context;
    float length = link_length(candidates->pavements, candidates->from, to);
    if (length <= LINK_REACH) {
        uint32_t place = candidates->count;
        for (; place > 0 && candidates->list[place - 1].length > length; place--) {
            candidates->list[place] = candidates->list[place - 1];
        }
        candidates->list[place] = (LinkCandidate){to, length};
        candidates->count += candidates->count < MOST_CANDIDATES;
    }
    return true;
}

static void lay_links(PavementBuilder *builder, uint32_t from) {
    Pavements *pavements = builder->pavements;
    LinkCandidates candidates = {.pavements = pavements, .from = from};
    Vec2 end = path_end(&pavements->points, &pavements->walks[from].path);
    path_index_visit(&pavements->index, area_around(end, end, LINK_REACH), offer_link, &candidates);
    uint32_t first = pavements->walks[from].first_link = pavements->link_count;
    for (uint32_t i = 0; i < candidates.count && pavements->link_count < first + MOST_LINKS; i++) {
        try_link(builder, from, candidates.list[i].walk);
    }
}

static const Path *walk_path(const void *pavements, uint32_t walk) {
    return &((const Pavements *)pavements)->walks[walk].path;
}

void pavements_build(Pavements *pavements, const Network *network) {
    const City *city = network->city;
    *pavements = (Pavements){.city = city,
                             .walks = memory_zeroed(1, sizeof(PavementWalk)),
                             .links = memory_zeroed(1, sizeof(PavementLink))};
    PavementBuilder builder = {pavements, network, city, .widest = stretches_widest_road(city)};
    for (uint32_t road = 0; road < city->roads.count; road++) {
        if (city->roads.flags[road] & ROAD_PAVEMENT) {
            float offset = city->roads.half_width[road] + PAVEMENT_WIDTH / 2;
            lay_walks(&builder, road, offset);
            lay_walks(&builder, road, -offset);
        }
    }
    path_index_build(&pavements->index, &pavements->points, pavements, pavements->walk_count, walk_path);
    pavements->totals = memory_zeroed(pavements->walk_count + 1, sizeof(double));
    double total = 0;
    for (uint32_t walk = 0; walk < pavements->walk_count; walk++) {
        lay_links(&builder, walk);
        pavements->totals[walk] = total += pavements->walks[walk].path.length;
    }
    pavements->walks[pavements->walk_count] = (PavementWalk){.first_link = pavements->link_count};
    pavements->links[pavements->link_count] = (PavementLink){.first_cut = builder.cut_count};
    free(builder.taken.items);
    free(builder.clear.items);
    free(builder.sketch.corners);
}

void pavements_free(Pavements *pavements) {
    free(pavements->points.items);
    free(pavements->walks);
    path_index_free(&pavements->index);
    free(pavements->links);
    free(pavements->cuts);
    free(pavements->totals);
}

typedef struct {
    const Pavements *pavements;
    Vec2 position;
    int layer;
    float least;
    uint32_t best;
} WalkSearch;

static bool consider_walk(uint32_t walk, void *context) {
    WalkSearch *search = context;
    const Path *path = &search->pavements->walks[walk].path;
    if (walk < walk_reversed(walk) && path_is_on_layer(path, search->layer)) {
        float distance = 0;
        path_nearest(&search->pavements->points, path, search->position, &distance);
        search->best = distance < search->least ? walk : search->best;
        search->least = float_min(search->least, distance);
    }
    return true;
}

static uint32_t nearest_within(const Pavements *pavements, Vec2 position, int layer, float reach) {
    WalkSearch search = {pavements, position, layer, reach, NO_ROW};
    path_index_visit(&pavements->index, area_around(position, position, reach), consider_walk, &search);
    return search.best;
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
