// On a ramp, a body has the layer of the road that best fits its place and heading.
#include "services/sim/layers.h"

#include "common/city/outline.h"
#include "common/city/roads.h"
#include "services/sim/scratch.h"

#include <stdlib.h>

enum { MOST_RIVALS = 32 };

// In metres: the side of a cell, how far a look goes, and how far beyond its roads' width a ramp begins.
#define LEVEL_CELL 64.0F
#define RAMP_LOOK 48.0F
#define RAMP_MARGIN 3.0F
// Roads that fork are told apart within this distance of their junction.
#define LONGEST_RAMP 60.0F
// A body that is this far beyond any deck's edge was never on it, and goes to the ground.
#define DECK_REACH 8.0F
// What counts against a road, in metres off it: lying square to the heading, each metre from its centre
// line, and being on another layer. A road that leads by CLEAR_LEAD has no rival.
#define CROSSWISE_COST 3.0F
#define OFFSET_COST 0.1F
#define CHANGE_COST 0.1F
#define CLEAR_LEAD 3.0F
// Covers the rounding in a run that is counted down step by step.
#define RUN_SHARE 0.9F

static float deck_half_width(const City *city, uint32_t road) {
    return city->roads.half_width[road] + PAVEMENT_WIDTH;
}

typedef struct {
    Vec2 position;
    uint32_t junction;
} BarredEnd;

static int compare_ends(const void *one, const void *other) {
    const BarredEnd *a = one, *b = other;
    if (a->position.x != b->position.x) {
        return a->position.x < b->position.x ? -1 : 1;
    }
    if (a->position.y != b->position.y) {
        return a->position.y < b->position.y ? -1 : 1;
    }
    return (a->junction > b->junction) - (a->junction < b->junction);
}

// For each junction, the one that has its ramp. People pass a barrier, so the ends that it parts share one.
static uint32_t *ramp_junctions(const City *city) {
    uint32_t *ramps = memory_zeroed(city->junctions.count, sizeof *ramps);
    for (uint32_t junction = 0; junction < city->junctions.count; junction++) {
        ramps[junction] = junction;
    }
    BarredEnd *ends = memory_zeroed(city->barriers.count + 1, sizeof *ends);
    for (uint32_t row = 0; row < city->barriers.count; row++) {
        uint32_t junction = city->barriers.junction[row];
        ends[row] = (BarredEnd){junction_position(city, junction), junction};
    }
    qsort(ends, city->barriers.count, sizeof *ends, compare_ends);
    for (uint32_t row = 1; row < city->barriers.count; row++) {
        if (vec_distance_squared(ends[row].position, ends[row - 1].position) == 0) {
            ramps[ends[row].junction] = ramps[ends[row - 1].junction];
        }
    }
    free(ends);
    return ramps;
}

static void list_exits(LayerIndex *levels, const City *city) {
    uint32_t *ramps = ramp_junctions(city), way_count = 2 * city->roads.count;
    levels->first_exit = memory_zeroed(city->junctions.count + 1, sizeof *levels->first_exit);
    levels->exits = memory_zeroed(way_count, sizeof *levels->exits);
    for (Way way = 0; way < way_count; way++) {
        levels->first_exit[ramps[way_start(city, way)]]++;
    }
    for (uint32_t junction = 0; junction < city->junctions.count; junction++) {
        levels->first_exit[junction + 1] += levels->first_exit[junction];
    }
    for (Way way = way_count; way-- > 0;) {
        levels->exits[--levels->first_exit[ramps[way_start(city, way)]]] = way;
    }
    free(ramps);
}

static float ramp_radius(const LayerIndex *levels, uint32_t junction) {
    const City *city = levels->city;
    float widest = 0;
    bool mixed = false;
    for (uint32_t exit = levels->first_exit[junction]; exit < levels->first_exit[junction + 1]; exit++) {
        uint32_t road = way_road(levels->exits[exit]);
        mixed |= city->roads.layer[road] !=
                 city->roads.layer[way_road(levels->exits[levels->first_exit[junction]])];
        widest = float_max(widest, deck_half_width(city, road));
    }
    return mixed ? widest + RAMP_MARGIN : 0;
}

static bool ramp_patch(const void *source, uint32_t junction, Patch *patch) {
    const LayerIndex *levels = source;
    *patch = patch_around(junction_position(levels->city, junction), levels->radii[junction] + RAMP_LOOK);
    return levels->radii[junction] > 0;
}

static bool deck_patch(const void *source, uint32_t point, Patch *patch) {
    const City *city = source;
    const RoadPoints *points = &city->points;
    uint32_t road = points->road[point];
    if (city->roads.layer[road] == 0 || point + 1 == points->count || points->road[point + 1] != road) {
        return false;
    }
    *patch = (Patch){road_point_position(points, point), road_point_position(points, point + 1),
                     deck_half_width(city, road) + DECK_REACH, false};
    return true;
}

void levels_open(LayerIndex *levels, const City *city) {
    for (uint32_t road = 0; road < city->roads.count; road++) {
        levels->any |= city->roads.layer[road] != 0;
    }
    if (!levels->any) {
        return;
    }
    levels->city = city;
    list_exits(levels, city);
    levels->radii = memory_zeroed(city->junctions.count, sizeof(float));
    for (uint32_t junction = 0; junction < city->junctions.count; junction++) {
        levels->radii[junction] = ramp_radius(levels, junction);
    }
    cells_build(&levels->ramps, levels, city->junctions.count, ramp_patch, LEVEL_CELL);
    cells_build(&levels->decks, city, city->points.count, deck_patch, LEVEL_CELL / 4);
}

void levels_close(LayerIndex *levels) {
    free(levels->radii);
    free(levels->first_exit);
    free(levels->exits);
    cells_free(&levels->ramps);
    cells_free(&levels->decks);
}

void layers_check(SimWorld *world, Rows rows, ImpactFindings *findings) {
    const f32 *runs = world->hints.level_run;
    const u32 *modes = world->shop->steps.mode;
    for (uint32_t row = rows.first; world->shop->levels.any && row < rows.end; row++) {
        if (runs[row] <= 0 && !(modes[row] & MODE_HELD)) {
            key_list_add(&findings->unlevel, row);
        }
    }
}

void layers_note_jolt(SimWorld *world, uint32_t row) {
    SimScratch *shop = world->shop;
    if (shop->levels.any && world->hints.level_run[row] > 0 && !(shop->steps.mode[row] & MODE_HELD)) {
        key_list_add(&shop->findings[0].unlevel, row);
    }
}

// How a body lies on a road.
typedef struct {
    float beyond_edge, cost;
} Fit;

// Only the first `length` metres of the way count.
static Fit fit_on(const SimWorld *world, uint32_t row, Way way, float length) {
    const City *city = world->frame->city;
    Vec2 position = body_position(&world->bodies, row), heading = body_heading(&world->bodies, row);
    const RoadPoints *points = &city->points;
    uint32_t road = way_road(way), first = city->roads.first_point[road],
             count = city->roads.point_count[road];
    float least = INFINITY, covered = 0;
    Vec2 span = heading;
    for (uint32_t index = 0; index + 1 < count && covered < length; index++) {
        uint32_t point = first + (way_is_backward(way) ? count - 2 - index : index);
        Vec2 from = road_point_position(points, point), to = road_point_position(points, point + 1);
        float squared = point_to_segment_squared(position, from, to);
        span = squared < least ? vec_sub(to, from) : span;
        least = float_min(least, squared);
        covered += points->along[point + 1] - points->along[point];
    }
    float distance = sqrtf(least), crosswise = fabsf(vec_cross(vec_unit(span), heading));
    return (Fit){distance - deck_half_width(city, road),
                 float_max(distance - city->roads.half_width[road], 0) + OFFSET_COST * distance +
                     CROSSWISE_COST * crosswise};
}

// The best of a ramp's roads on the body's own layer, and of those on any other that it is on.
typedef struct {
    float own_cost, other_cost;
    bool is_on_own;
    int other_layer;
} Choice;

// A person who is behind the mouth of a ramp is not on it, whichever way they face. Its parapet would trap
// one who left a corner there.
static bool is_behind_mouth(const SimWorld *world, uint32_t junction, uint32_t row, Way way) {
    const City *city = world->frame->city;
    const LayerIndex *levels = &world->shop->levels;
    int layer = city->roads.layer[way_road(way)];
    Vec2 offset = vec_sub(body_position(&world->bodies, row), junction_position(city, junction));
    if (layer == 0 || body_is_car(&world->bodies, row) ||
        vec_dot(offset, way_first_direction(city, way)) >= 0) {
        return false;
    }
    bool meets_ground = false, goes_on = false;
    for (uint32_t exit = levels->first_exit[junction]; exit < levels->first_exit[junction + 1]; exit++) {
        int other = city->roads.layer[way_road(levels->exits[exit])];
        meets_ground |= other == 0;
        goes_on |= other == layer && levels->exits[exit] != way;
    }
    return meets_ground && !goes_on;
}

// A deck may fork again within the ramp. A body on such a branch is not coming down.
static float cost_of_branches(const SimWorld *world, uint32_t junction, uint32_t row, Way way) {
    const City *city = world->frame->city;
    i8 layer = city->roads.layer[way_road(way)];
    float least = INFINITY;
    if (layer == 0 || layer != world->bodies.layer[row] ||
        city->roads.length[way_road(way)] > world->shop->levels.radii[junction]) {
        return least;
    }
    uint32_t fork = way_end(city, way);
    for (const Way *exit = &city->exits[city->first_exit[fork]];
         exit < &city->exits[city->first_exit[fork + 1]]; exit++) {
        if (*exit != way_reversed(way) && city->roads.layer[way_road(*exit)] == layer) {
            least = float_min(least, fit_on(world, row, *exit, LONGEST_RAMP).cost);
        }
    }
    return least;
}

static Choice weigh_roads(const SimWorld *world, uint32_t junction, uint32_t row) {
    const City *city = world->frame->city;
    const LayerIndex *levels = &world->shop->levels;
    Choice choice = {.own_cost = INFINITY, .other_cost = INFINITY};
    for (uint32_t exit = levels->first_exit[junction]; exit < levels->first_exit[junction + 1]; exit++) {
        choice.own_cost =
            float_min(choice.own_cost, cost_of_branches(world, junction, row, levels->exits[exit]));
        if (is_behind_mouth(world, junction, row, levels->exits[exit])) {
            continue;
        }
        Fit fit = fit_on(world, row, levels->exits[exit], LONGEST_RAMP);
        i8 layer = city->roads.layer[way_road(levels->exits[exit])];
        if (layer == world->bodies.layer[row]) {
            choice.own_cost = float_min(choice.own_cost, fit.cost);
            choice.is_on_own |= fit.beyond_edge <= 0;
        } else if ((fit.beyond_edge <= 0 || layer == 0) && fit.cost < choice.other_cost) {
            choice.other_cost = fit.cost;
            choice.other_layer = (int)layer;
        }
    }
    return choice;
}

static bool is_on_ramp_of(const SimWorld *world, uint32_t row, uint32_t holder) {
    uint32_t ramp = world->motions.ramp[holder];
    return ramp != 0 && weigh_roads(world, ramp - 1, row).is_on_own;
}

bool layers_share_ramp(const SimWorld *world, uint32_t one, uint32_t other) {
    return is_on_ramp_of(world, one, other) || is_on_ramp_of(world, other, one);
}

typedef struct {
    const SimWorld *world;
    uint32_t row;
    Vec2 position;
    int layer;
    uint32_t found; // a junction or a road's point, or NO_ROW
    float least;    // the distance to it, or how far beyond its edge
    float run;
} LayerQuery;

// A body that better fits some other road of its layer is only passing under the ramp, or by it.
static bool is_arriving(const LayerQuery *look, uint32_t junction) {
    const City *city = look->world->frame->city;
    float cost = weigh_roads(look->world, junction, look->row).own_cost;
    uint32_t roads[MOST_RIVALS];
    uint32_t count = cost == INFINITY ? 0 : roads_near(city, look->position, DECK_REACH, roads, MOST_RIVALS);
    for (uint32_t index = 0; index < count; index++) {
        if (city->roads.layer[roads[index]] == look->layer) {
            Fit rival = fit_on(look->world, look->row, 2 * roads[index], INFINITY);
            if (rival.beyond_edge <= 0 && rival.cost + CHANGE_COST < cost) {
                return false;
            }
        }
    }
    return cost < INFINITY;
}

static inline bool try_ramp(uint32_t junction, void *context) {
    LayerQuery *look = context;
    const City *city = look->world->frame->city;
    float distance = vec_distance(look->position, junction_position(city, junction));
    float outside = distance - look->world->shop->levels.radii[junction];
    look->run = float_min(look->run, outside);
    if (outside <= 0 && distance < look->least &&
        (look->world->motions.ramp[look->row] == junction + 1 || is_arriving(look, junction))) {
        look->least = distance;
        look->found = junction;
    }
    return true;
}

static inline bool try_deck(uint32_t point, void *context) {
    LayerQuery *look = context;
    const City *city = look->world->frame->city;
    uint32_t road = city->points.road[point];
    if (city->roads.layer[road] == look->layer) {
        float squared = point_to_segment_squared(look->position, road_point_position(&city->points, point),
                                                 road_point_position(&city->points, point + 1));
        float beyond_edge = sqrtf(squared) - deck_half_width(city, road);
        look->found = beyond_edge < look->least ? point : look->found;
        look->least = float_min(look->least, beyond_edge);
    }
    return true;
}

static LayerQuery look_from(const SimWorld *world, uint32_t row, float least) {
    return (LayerQuery){world, row,      body_position(&world->bodies, row), world->bodies.layer[row], NO_ROW,
                        least, RAMP_LOOK};
}

static void change_layer(SimWorld *world, uint32_t row, int layer) {
    if (places_clear_of_obstacles(world->frame->city, world_box(world, row), layer)) {
        world->bodies.layer[row] = (i8)layer;
    }
}

// Returns how far the body can go before it may be on a ramp.
static float follow_ramp(SimWorld *world, uint32_t row) {
    LayerQuery look = look_from(world, row, INFINITY);
    cells_visit(&world->shop->levels.ramps, patch_around(look.position, 0), try_ramp, &look);
    u32 *ramp = &world->motions.ramp[row];
    *ramp = look.found == NO_ROW ? *ramp : look.found + 1;
    if (*ramp == 0) {
        return look.run;
    }
    Choice choice = weigh_roads(world, *ramp - 1, row);
    if (choice.other_cost + CHANGE_COST < choice.own_cost) {
        change_layer(world, row, choice.other_layer);
    }
    float distance = vec_distance(look.position, junction_position(world->frame->city, *ramp - 1));
    bool decided =
        !choice.is_on_own || choice.other_cost > choice.own_cost + CLEAR_LEAD || distance > LONGEST_RAMP;
    *ramp = look.found == NO_ROW && decided ? 0 : *ramp;
    return 0;
}

static void meet_parapet(SimWorld *world, uint32_t row, LayerQuery deck) {
    Bodies *bodies = &world->bodies;
    const RoadPoints *points = &world->frame->city->points;
    Vec2 from = road_point_position(points, deck.found), to = road_point_position(points, deck.found + 1);
    Vec2 outward =
        vec_unit(vec_sub(deck.position, vec_mix(from, to, segment_nearest_share(from, to, deck.position))));
    float speed = float_max(vec_dot(body_velocity(bodies, row), outward), 0);
    bodies->x[row] -= outward.x * deck.least;
    bodies->y[row] -= outward.y * deck.least;
    bodies->vx[row] -= outward.x * speed;
    bodies->vy[row] -= outward.y * speed;
}

static bool has_road_on(const LayerIndex *levels, uint32_t junction, int layer) {
    bool has = false;
    for (uint32_t exit = levels->first_exit[junction]; exit < levels->first_exit[junction + 1]; exit++) {
        has |= levels->city->roads.layer[way_road(levels->exits[exit])] == layer;
    }
    return has;
}

// Just past a ramp, a body that has cut the corner onto the next road's carriageway takes that road's layer.
static inline bool try_way_off(uint32_t junction, void *context) {
    LayerQuery *look = context;
    const City *city = look->world->frame->city;
    const LayerIndex *levels = &look->world->shop->levels;
    float reach = levels->radii[junction] + DECK_REACH;
    if (vec_distance(look->position, junction_position(city, junction)) > reach ||
        !has_road_on(levels, junction, look->layer)) {
        return true;
    }
    for (uint32_t exit = levels->first_exit[junction]; exit < levels->first_exit[junction + 1]; exit++) {
        int layer = (int)city->roads.layer[way_road(levels->exits[exit])];
        RoadSpot spot;
        if (layer != look->layer && road_nearest(city, look->position, layer, reach, &spot) &&
            spot.distance < city->roads.half_width[spot.road]) {
            look->found = spot.road;
        }
    }
    return look->found == NO_ROW;
}

static bool leave_deck(SimWorld *world, uint32_t row) {
    LayerQuery look = look_from(world, row, 0);
    cells_visit(&world->shop->levels.ramps, patch_around(look.position, 0), try_way_off, &look);
    if (look.found != NO_ROW) {
        change_layer(world, row, (int)world->frame->city->roads.layer[look.found]);
    }
    return world->bodies.layer[row] != look.layer;
}

// Returns how far the body can go before it may be at the edge.
static float keep_on_deck(SimWorld *world, uint32_t row) {
    LayerQuery look = look_from(world, row, DECK_REACH);
    cells_visit(&world->shop->levels.decks, patch_around(look.position, 0), try_deck, &look);
    if (look.found == NO_ROW) {
        change_layer(world, row, 0);
    } else if (look.least > 0 && !leave_deck(world, row)) {
        meet_parapet(world, row, look);
    }
    return -look.least;
}

void layers_settle(SimWorld *world) {
    for (uint32_t thread = 0; thread < world->shop->threads; thread++) {
        const KeyList *rows = &world->shop->findings[thread].unlevel;
        for (size_t index = 0; index < rows->count; index++) {
            uint32_t row = (uint32_t)rows->items[index];
            float run = follow_ramp(world, row);
            if (world->bodies.layer[row] != 0) {
                run = float_min(run, keep_on_deck(world, row));
            }
            world->hints.level_run[row] = run * RUN_SHARE;
        }
    }
}
