// Lists spots by the roads, the walls and the open ground, thins them, and keeps those that can be reached.
#include "orchestrator/studies/probe/places.h"

#include "common/city/barriers.h"
#include "common/memory.h"
#include "common/public/bodies.h"
#include "common/random.h"

#include <stdlib.h>

enum { MOST_KEPT = 400, MOST_EXAMINED = 1200 }; // of each kind
enum { MOST_WALLS = 100000, OPEN_GROUND_ROWS = 24 };
#define STREET_SPACING 80.0F
#define WALL_SPACING 25.0F
#define SHORTEST_WALL 1.5F
#define OFF_THE_WALL 0.8F
#define WIDEST_GAP 4.5F
#define BEFORE_THE_END 4.0F
#define UP_THE_RAMP 15.0F
#define OPEN_MARGIN 60.0F
#define OPEN_CLEARANCE 6.0F
#define LONG_WALK 100.0F
#define WIDEST_HALF_ROAD (MAX_LANES * LANE_WIDTH)

#define PLACE_KIND_ROW(constant, name, words) {name, words},
static const struct { const char *name, *words; } KINDS[] = {PLACE_KINDS(PLACE_KIND_ROW)};

// No two places of a kind are kept in one square of this size.
static const float SQUARES[PLACE_KIND_COUNT] = {
    [AT_STREET] = 60, [AT_DEAD_END] = 10, [AT_BARRIER] = 2, [AT_RAMP] = 10, [AT_OTHER_LAYER] = 30,
    [AT_GARAGE] = 2,  [AT_OPEN] = 50,     [AT_WALL] = 30,   [AT_GAP] = 12,  [AT_YARD] = 15};

const char *place_kind_name(PlaceKind kind) {
    return KINDS[kind].name;
}

const char *place_kind_words(PlaceKind kind) {
    return KINDS[kind].words;
}

typedef struct {
    PlaceKind kind;
    Vec2 position, direction;
    uint32_t ring;
    Way way; // NO_ROW off the road
    float travelled;
    uint64_t square; // a hash, so that its order is a shuffle
    size_t number;
} Spot;

typedef struct {
    const Reach *reach;
    const City *city;
    uint64_t seed;
    Spot *items;
    size_t count, capacity;
} Spots;

static void add_spot(Spots *spots, Spot spot) {
    float size = SQUARES[spot.kind];
    spot.square = random_bits(spots->seed, spot.kind, (uint32_t)(int32_t)floorf(spot.position.x / size),
                              (uint32_t)(int32_t)floorf(spot.position.y / size));
    spot.number = spots->count;
    MEMORY_APPEND(spots->items, spots->count, spots->capacity, spot);
}

static void add_on_road(Spots *spots, PlaceKind kind, Way way, float travelled) {
    RoadSpot spot = way_spot(spots->city, way, travelled);
    add_spot(spots, (Spot){kind, spot.position, spot.direction, NO_ROW, way, .travelled = travelled});
}

static void add_off_road(Spots *spots, PlaceKind kind, Vec2 position, Vec2 direction, uint32_t ring) {
    add_spot(spots, (Spot){kind, position, direction, ring, .way = NO_ROW});
}

static bool meets_another_layer(const City *city, Way way) {
    uint32_t junction = way_start(city, way);
    for (uint32_t exit = city->first_exit[junction]; exit < city->first_exit[junction + 1]; exit++) {
        if (city->roads.layer[way_road(city->exits[exit])] != city->roads.layer[way_road(way)]) {
            return true;
        }
    }
    return false;
}

static void add_road_ends(Spots *spots, Way way) {
    const City *city = spots->city;
    float length = city->roads.length[way_road(way)];
    uint32_t end = way_end(city, way), barrier = junction_barrier(city, end);
    if (junction_degree(city, end) == 1) {
        float setback = barrier == NO_ROW ? 0 : city->barriers.setback[barrier];
        add_on_road(spots, barrier == NO_ROW ? AT_DEAD_END : AT_BARRIER, way,
                    float_max(length - setback - BEFORE_THE_END, 0));
    }
    if (city->roads.layer[way_road(way)] != 0 && meets_another_layer(city, way)) {
        add_on_road(spots, AT_RAMP, way, float_min(UP_THE_RAMP, length / 2));
    }
}

static void add_road(Spots *spots, uint32_t road) {
    const Roads *roads = &spots->city->roads;
    uint32_t count = (uint32_t)(roads->length[road] / STREET_SPACING) + 1;
    for (uint32_t index = 0; index < count; index++) {
        add_on_road(spots, roads->layer[road] == 0 ? AT_STREET : AT_OTHER_LAYER, 2 * road,
                    roads->length[road] * ((float)index + 0.5F) / (float)count);
    }
    add_road_ends(spots, 2 * road);
    add_road_ends(spots, 2 * road + 1);
}

static void add_by_wall(Spots *spots, Vec2 foot, Vec2 along, uint32_t ring) {
    const City *city = spots->city;
    Vec2 outward = vec_scale(vec_left(along), -1), near = vec_along(foot, outward, PERSON_RADIUS);
    if (city_building_at(city, near) != NO_ROW) {
        return;
    }
    WallHit hit;
    RoadSpot road;
    if (city_first_wall(city, near, vec_along(foot, outward, WIDEST_GAP), &hit)) {
        float width = PERSON_RADIUS + hit.share * (WIDEST_GAP - PERSON_RADIUS);
        add_off_road(spots, AT_GAP, vec_along(foot, outward, width / 2), along, ring);
    } else if (road_nearest(city, near, 0, FARTHEST_FROM_ROAD, &road)) {
        add_off_road(spots, city_line_is_clear(city, near, road.position) ? AT_WALL : AT_YARD,
                     vec_along(foot, outward, OFF_THE_WALL), along, ring);
    }
}

static void add_ring(Spots *spots, uint32_t ring) {
    const City *city = spots->city;
    uint32_t first = city->rings.first_corner[ring], corners = city->rings.corner_count[ring];
    for (uint32_t corner = 0; corner < corners; corner++) {
        Vec2 from = city_point(&city->corners, first + corner);
        Vec2 to = city_point(&city->corners, first + (corner + 1) % corners);
        float length = vec_distance(from, to);
        uint32_t count = length < SHORTEST_WALL ? 0 : (uint32_t)(length / WALL_SPACING) + 1;
        for (uint32_t index = 0; index < count; index++) {
            add_by_wall(spots, vec_mix(from, to, ((float)index + 0.5F) / (float)count),
                        vec_unit(vec_sub(to, from)), ring);
        }
    }
}

static void add_open_ground(Spots *spots) {
    Bounds bounds = bounds_grown(city_bounds(spots->city), OPEN_MARGIN);
    Vec2 step = vec_scale(bounds_size(bounds), 1.0F / OPEN_GROUND_ROWS);
    for (int row = 0; row < OPEN_GROUND_ROWS; row++) {
        for (int column = 0; column < OPEN_GROUND_ROWS; column++) {
            Vec2 point =
                vec_add(bounds.low, vec(step.x * ((float)column + 0.5F), step.y * ((float)row + 0.5F)));
            RoadSpot road;
            if (city_clearance(spots->city, point, OPEN_CLEARANCE) >= OPEN_CLEARANCE &&
                road_nearest(spots->city, point, 0, FARTHEST_FROM_ROAD, &road) &&
                road.distance > spots->city->roads.half_width[road.road] + OPEN_CLEARANCE) {
                add_off_road(spots, city_line_is_clear(spots->city, point, road.position) ? AT_OPEN : AT_YARD,
                             point, road.direction, NO_ROW);
            }
        }
    }
}

static void list_spots(Spots *spots) {
    const City *city = spots->city;
    for (uint32_t road = 0; road < city->roads.count; road++) {
        if (spots->reach->roads[ON_FOOT][road]) {
            add_road(spots, road);
        }
    }
    for (uint32_t row = 0; row < city->garages.count; row++) {
        add_off_road(spots, AT_GARAGE, vec(city->garages.x[row], city->garages.y[row]), vec(1, 0), NO_ROW);
    }
    for (uint32_t ring = 0; ring < city->rings.count; ring++) {
        if (random_below(spots->seed, PLACE_KIND_COUNT, ring, 0, city->corners.count) < MOST_WALLS) {
            add_ring(spots, ring);
        }
    }
    add_open_ground(spots);
}

static int compare_spots(const void *first, const void *second) {
    const Spot *a = first, *b = second;
    if (a->square != b->square) {
        return a->square < b->square ? -1 : 1;
    }
    return (a->number > b->number) - (a->number < b->number);
}

// Whether a player who starts there is on this layer: the ground's road comes first, and then any.
static bool starts_on_layer(const City *city, Vec2 point, int layer) {
    const int layers[] = {0, ANY_LAYER};
    for (size_t index = 0; index < COUNT_OF(layers); index++) {
        RoadSpot road;
        if (road_nearest(city, point, layers[index], WIDEST_HALF_ROAD, &road) &&
            road.distance <= city->roads.half_width[road.road]) {
            return city->roads.layer[road.road] == layer;
        }
    }
    return layer == 0;
}

static bool find_ways(const Reach *reach, ProbePlace *place) {
    RoadSpot road, drive_road;
    ProbeTrack drive;
    if (!reach_find_way(reach, place->kind == AT_GARAGE ? BY_CAR : ON_FOOT, place->position, place->direction,
                        &road, &place->path)) {
        return false;
    }
    place->way = 2 * road.road;
    place->travelled = road.along;
    place->is_drivable =
        reach_find_way(reach, BY_CAR, place->position, place->direction, &drive_road, &drive);
    return true;
}

static float seclusion_of(const City *city, const ProbePlace *place) {
    if (place->is_on_road) {
        uint32_t road = way_road(place->way);
        return 0.5F * (float)!place->is_drivable + 0.25F * (float)(city->roads.layer[road] != 0) +
               0.25F * (float)!(city->roads.flags[road] & ROAD_CONNECTED);
    }
    float corners = (float)(place->path.count - 2), walk = track_length(&place->path);
    return 0.3F * (float)!place->is_drivable + 0.3F * corners / (corners + 1) +
           0.4F * walk / (walk + LONG_WALK);
}

static bool examine(const Reach *reach, const Spot *spot, ProbePlace *place) {
    const City *city = reach->city;
    bool is_on_road = spot->way != NO_ROW;
    *place = (ProbePlace){spot->kind,       spot->position,
                          spot->direction,  spot->ring,
                          is_on_road,       is_on_road && reach->roads[BY_CAR][way_road(spot->way)],
                          .way = spot->way, .travelled = spot->travelled};
    if (city_building_at(city, spot->position) != NO_ROW ||
        !starts_on_layer(city, spot->position, is_on_road ? city->roads.layer[way_road(spot->way)] : 0) ||
        !(is_on_road || find_ways(reach, place))) {
        return false;
    }
    place->seclusion = seclusion_of(city, place);
    return true;
}

ProbePlaces places_propose(const Reach *reach, uint64_t seed) {
    Spots spots = {reach, reach->city, .seed = seed};
    ProbePlaces places = {0};
    list_spots(&spots);
    if (spots.count > 0) {
        qsort(spots.items, spots.count, sizeof *spots.items, compare_spots);
    }
    uint32_t kept[PLACE_KIND_COUNT] = {0}, examined[PLACE_KIND_COUNT] = {0};
    const Spot *last_kept = NULL;
    for (size_t index = 0; index < spots.count; index++) {
        const Spot *spot = &spots.items[index];
        if ((last_kept && last_kept->square == spot->square) || kept[spot->kind] == MOST_KEPT ||
            examined[spot->kind]++ >= MOST_EXAMINED) {
            continue;
        }
        places.items = memory_reserve(places.items, &places.capacity, places.count + 1, sizeof *places.items);
        if (examine(reach, spot, &places.items[places.count])) {
            places.count++;
            kept[spot->kind]++;
            last_kept = spot;
        }
    }
    free(spots.items);
    return places;
}
