// Grows a tree of walks from the trail's end, from corner to corner, likeliest first. Every hidden place
// shows from one of its corners.
#include "services/police/nooks.h"

#include "common/city/roads.h"
#include "common/city/walls.h"
#include "common/driving/ways.h"
#include "common/public/bodies.h"
#include "common/random.h"

#define FIRST_REACH 12.0F // within which walls are sought from the trail's end
#define NEXT_REACH 5.0F   // and from a corner
#define STRAIGHT_RUN 50.0F
#define CORNER_GAP (PERSON_RADIUS + 0.05F)
#define SQUEEZE (PERSON_RADIUS - 0.05F)
#define SAME_CORNER 0.7F
#define SAME_NOOK 3.0F
#define AT_TRAILS_END 6.0F // where a step aside hides, so no two nooks are the same
#define RAMP_REACH 60.0F
#define PAST_THE_MOUTH 15.0F
#define PART_WAY 0.25F
#define PLAIN_VIEW 0.7F // of the reach of sight
#define ROAD_REACH 30.0F
// A walk's cost is its length, with more for each metre by a street, where it would have been seen, and for
// turning back.
#define STREET_COST 4.0F
#define TURNING_BACK_COST 30.0F
#define MOST_COST 100.0F
#define COST_WEIGHT 2.0F // against a metre that the searcher must go
#define WHIM 1.0F        // the most by which chance adds to a cost
enum { WHIMS = 16 };
enum { MOST_CORNERS = 160, MOST_NOOKS = 64, MOST_WALLS = 24, MOST_ROADS = 64, MOST_RAMPS = 4, ROOT = 0 };

typedef struct {
    Vec2 position;
    float walk, cost;
    uint32_t parent;
    bool is_by_a_street, is_settled;
    int layer;
} Corner;

typedef struct {
    const City *city;
    Vec2 heading;
    Corner corners[MOST_CORNERS + MOST_RAMPS];
    uint32_t nooks[MOST_NOOKS]; // of the corners
    uint32_t corner_count, nook_count;
} WalkTree;

static bool is_by_a_street(const City *city, Vec2 place) {
    RoadSpot spot;
    return road_nearest(city, place, 0, ROAD_REACH, &spot) &&
           spot.distance < city->roads.half_width[spot.road] + 2 * PAVEMENT_WIDTH &&
           city_line_is_clear(city, place, spot.position);
}

static uint32_t corner_at(const WalkTree *tree, Vec2 place) {
    uint32_t index = 0;
    while (index < tree->corner_count &&
           vec_distance_squared(tree->corners[index].position, place) > SAME_CORNER * SAME_CORNER) {
        index++;
    }
    return index;
}

// False if no one can walk straight there.
static bool offer(WalkTree *tree, uint32_t parent, Vec2 place) {
    const Corner *from = &tree->corners[parent];
    uint32_t index = corner_at(tree, place);
    bool is_new = index == tree->corner_count;
    if (index == MOST_CORNERS || (!is_new && tree->corners[index].is_settled)) {
        return true;
    }
    if (city_line_clearance(tree->city, from->position, place, SQUEEZE) < SQUEEZE) {
        return false;
    }
    Vec2 step = vec_sub(place, from->position);
    bool by_street = is_new ? is_by_a_street(tree->city, place) : tree->corners[index].is_by_a_street;
    float turn = parent == ROOT ? vec_length(tree->heading) - vec_dot(tree->heading, vec_unit(step)) : 0;
    float cost = from->cost + vec_length(step) * (by_street && from->is_by_a_street ? STREET_COST : 1) +
                 TURNING_BACK_COST * turn / 2;
    if (cost < (is_new ? MOST_COST : tree->corners[index].cost)) {
        tree->corners[index] =
            (Corner){place, from->walk + vec_length(step), cost, parent, by_street, false, 0};
        tree->corner_count += is_new;
    }
    return true;
}

// The place just beyond the end of a wall; at an inner corner, just short of it; and in a gap that narrows,
// part of the way there.
static void offer_end(WalkTree *tree, uint32_t parent, Vec2 end, Vec2 outward, Vec2 onward) {
    Vec2 beside = vec_along(end, outward, CORNER_GAP);
    float length = vec_dot(vec_sub(end, tree->corners[parent].position), onward);
    if (!offer(tree, parent, vec_along(beside, onward, CORNER_GAP)) &&
        !offer(tree, parent, vec_along(beside, onward, -CORNER_GAP)) && length > 2 * SAME_NOOK) {
        offer(tree, parent, vec_along(beside, onward, -(1 - PART_WAY) * length));
    }
}

static void branch_from(WalkTree *tree, uint32_t index) {
    Vec2 position = tree->corners[index].position;
    Wall walls[MOST_WALLS];
    uint32_t count =
        city_walls_near(tree->city, position, index == ROOT ? FIRST_REACH : NEXT_REACH, walls, MOST_WALLS);
    for (const Wall *wall = walls; wall < walls + count; wall++) {
        Vec2 along = vec_unit(vec_sub(wall->to, wall->from)), outward = vec_scale(vec_left(along), -1);
        if (vec_dot(outward, vec_sub(position, wall->from)) > 0) {
            // Both ends of a wall may show from places that its middle does not.
            if (vec_distance(wall->from, wall->to) > SAME_NOOK) {
                offer(tree, index, vec_along(vec_mix(wall->from, wall->to, 0.5F), outward, CORNER_GAP));
            }
            offer_end(tree, index, wall->to, outward, along);
            offer_end(tree, index, wall->from, outward, vec_scale(along, -1));
        }
    }
}

static bool shows_from(const WalkTree *tree, Vec2 eye, Vec2 place, float reach) {
    return vec_distance(eye, place) < reach && city_line_is_clear(tree->city, eye, place);
}

static bool is_a_new_nook(const WalkTree *tree, const Corner *corner) {
    bool is_new = !corner->is_by_a_street;
    for (uint32_t i = 0; i < tree->nook_count && is_new && corner->walk > AT_TRAILS_END; i++) {
        const Corner *other = &tree->corners[tree->nooks[i]];
        is_new = other->parent != corner->parent ||
                 !shows_from(tree, other->position, corner->position, SAME_NOOK);
    }
    return is_new;
}

static uint32_t cheapest_unsettled(const WalkTree *tree) {
    uint32_t best = NO_ROW;
    for (uint32_t i = 0; i < tree->corner_count; i++) {
        if (!tree->corners[i].is_settled &&
            (best == NO_ROW || tree->corners[i].cost < tree->corners[best].cost)) {
            best = i;
        }
    }
    return best;
}

// A straight run may cross a yard to walls that no corner is near.
static void offer_straight_run(WalkTree *tree) {
    Vec2 from = tree->corners[ROOT].position, to = vec_along(from, tree->heading, STRAIGHT_RUN);
    WallHit hit;
    if (city_first_wall(tree->city, from, to, &hit)) {
        offer(tree, ROOT, vec_along(vec_mix(from, to, hit.share), tree->heading, -2 * CORNER_GAP));
    }
}

// Another layer hides as a wall does. No walk goes on from there, so ramps join the tree last.
static void add_ramps(WalkTree *tree) {
    const City *city = tree->city;
    Vec2 from = tree->corners[ROOT].position;
    uint32_t roads[MOST_ROADS], end = tree->corner_count + MOST_RAMPS;
    uint32_t count = roads_near(city, from, RAMP_REACH, roads, MOST_ROADS);
    for (uint32_t i = 0; i < 2 * count && tree->corner_count < end; i++) {
        Way way = 2 * roads[i / 2] + i % 2;
        int layer = city->roads.layer[way_road(way)];
        float to_mouth = vec_distance(from, junction_position(city, way_start(city, way)));
        if (layer != 0 && to_mouth < RAMP_REACH && junction_is_on_layer(city, way_start(city, way), 0)) {
            float inward = float_min(PAST_THE_MOUTH, way_length(city, way) / 2), walk = to_mouth + inward;
            tree->nooks[tree->nook_count++] = tree->corner_count;
            tree->corners[tree->corner_count++] =
                (Corner){way_spot(city, way, inward).position, walk, walk, ROOT, .layer = layer};
        }
    }
}

static void grow(WalkTree *tree) {
    offer_straight_run(tree);
    for (uint32_t index = ROOT; index != NO_ROW && tree->nook_count < MOST_NOOKS - MOST_RAMPS;
         index = cheapest_unsettled(tree)) {
        tree->corners[index].is_settled = true;
        if (index != ROOT && is_a_new_nook(tree, &tree->corners[index])) {
            tree->nooks[tree->nook_count++] = index;
        }
        branch_from(tree, index);
    }
    add_ramps(tree);
}

static uint32_t corner_by(const WalkTree *tree, Vec2 searcher) {
    uint32_t best = ROOT;
    float least = INFINITY;
    for (uint32_t i = 0; i < tree->corner_count; i++) {
        if (tree->corners[i].layer == 0 && shows_from(tree, searcher, tree->corners[i].position, least)) {
            least = vec_distance(searcher, tree->corners[i].position);
            best = i;
        }
    }
    return best;
}

// Along the tree.
static float walk_between(const WalkTree *tree, uint32_t one, uint32_t other) {
    const Corner *corners = tree->corners;
    float both = corners[one].walk + corners[other].walk;
    while (one != other) {
        uint32_t *further = corners[one].walk > corners[other].walk ? &one : &other;
        *further = corners[*further].parent;
    }
    return both - 2 * corners[one].walk;
}

bool nooks_is_seen(const Searcher *searcher, Nook nook) {
    Eyesight eyes = searcher->eyes;
    eyes.reach *= PLAIN_VIEW;
    return eyesight_sees_place(&eyes, searcher->bodies, searcher->body, nook.position, nook.layer);
}

bool nooks_choose(ColdTrail trail, const Searcher *searcher, NookSet *done, Nook *nook) {
    if (*done == ALL_NOOKS) {
        return false;
    }
    const City *city = searcher->eyes.city;
    WalkTree tree = {.city = city, .heading = trail.heading, .corner_count = 1};
    tree.corners[ROOT] =
        (Corner){.position = trail.position, .is_by_a_street = is_by_a_street(city, trail.position)};
    grow(&tree);
    uint32_t here = corner_by(&tree, body_position(searcher->bodies, searcher->body));
    NookSet chosen = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < tree.nook_count; i++) {
        const Corner *corner = &tree.corners[tree.nooks[i]];
        NookSet bit = (NookSet)1 << i;
        if ((*done & bit) || nooks_is_seen(searcher, (Nook){corner->position, corner->layer})) {
            *done |= bit;
            continue;
        }
        float whim = 1 + WHIM * (float)(random_mix(trail.chance + i) % WHIMS) / WHIMS;
        float effort = walk_between(&tree, here, tree.nooks[i]) + COST_WEIGHT * whim * corner->cost;
        if (effort < least) {
            least = effort;
            chosen = bit;
            *nook = (Nook){corner->position, corner->layer};
        }
    }
    *done = chosen ? *done | chosen : ALL_NOOKS;
    return chosen != 0;
}
