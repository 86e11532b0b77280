// The compiled city: roads, junctions, buildings, garages and spawns, as tables that all worlds share.
#pragma once

#include "common/base/error.h"
#include "common/base/table.h"
#include "common/city/bounds.h"
#include "common/geometry.h"

#define LANE_WIDTH 3.5F
#define PAVEMENT_WIDTH 1.5F
// No point of a city is farther from the origin along either axis.
#define MAX_COORDINATE 1e6F
enum { MAX_LANES = 8 }; // in one direction

// One row. The bounds hold every road and building, but open ground goes on beyond them.
#define CITY_FACT_COLUMNS(X) \
    X(f32, min_x)            \
    X(f32, min_y)            \
    X(f32, max_x)            \
    X(f32, max_y)            \
    X(u8, drives_on_left)    \
    X(u8, from_osm)
DECLARE_TABLE(CityFacts, city_facts, CITY_FACT_COLUMNS);

// Where roads end or meet. Roads of different layers that share one are joined by a ramp there.
#define JUNCTION_COLUMNS(X) \
    X(f32, x)               \
    X(f32, y)
DECLARE_TABLE(Junctions, junctions, JUNCTION_COLUMNS);

typedef enum { RANK_ALLEY, RANK_STREET, RANK_AVENUE, RANK_HIGHWAY } RoadRank;

enum {
    ROAD_CONNECTED =
        1, // in the part where every road can be reached from every other, obeying one-way streets
    ROAD_PAVEMENT = 2, // has room to walk on both sides, just beyond its half width
};

// A road is a line of two or more points from one junction to another. Its carriageway, centred on
// that line, is free of buildings. A one-way road has no backward lanes. `limit` is the forward one: see
// way_limit.
#define ROAD_COLUMNS(X)   \
    X(u32, from)          \
    X(u32, to)            \
    X(u32, first_point)   \
    X(u32, point_count)   \
    X(f32, length)        \
    X(f32, limit)         \
    X(f32, half_width)    \
    X(u8, lanes_forward)  \
    X(u8, lanes_backward) \
    X(i8, layer)          \
    X(u8, rank)           \
    X(u8, flags)
DECLARE_TABLE(Roads, roads, ROAD_COLUMNS);

// For the few roads that need one, in rising order of road.
#define ROAD_RULE_COLUMNS(X) \
    X(u32, road)             \
    X(f32, limit_backward)   \
    X(u8, police_only) /* closed to traffic */
DECLARE_TABLE(RoadRules, road_rules, ROAD_RULE_COLUMNS);

// A barrier parts the roads that meet at it: each ends at a junction of its own, so no route leads through.
// A row is one such dead end, in rising order of junction, and the line that stops cars there. People, shots
// and sight pass the line. It has no length if it could stand nowhere but on another road.
#define BARRIER_COLUMNS(X)                                                \
    X(u32, junction)                                                      \
    X(f32, setback) /* how much of the road's end lies behind the line */ \
    X(f32, from_x)                                                        \
    X(f32, from_y)                                                        \
    X(f32, to_x)                                                          \
    X(f32, to_y)                                                          \
    X(i8, layer)
DECLARE_TABLE(Barriers, barriers, BARRIER_COLUMNS);

// No two consecutive points of a road are the same.
#define ROAD_POINT_COLUMNS(X)                 \
    X(f32, x)                                 \
    X(f32, y)                                 \
    X(f32, along) /* from the road's start */ \
    X(u32, road)
DECLARE_TABLE(RoadPoints, road_points, ROAD_POINT_COLUMNS);

// A closed outline. A building's rings are consecutive, and its inside is to the left of each: outer
// rings run anticlockwise and courtyards clockwise. Buildings stand on layer 0, and are numbered from 0.
// The corners are in the order of the rings, with those of the parks last.
#define RING_COLUMNS(X)  \
    X(u32, building)     \
    X(u32, first_corner) \
    X(u32, corner_count)
DECLARE_TABLE(Rings, rings, RING_COLUMNS);

#define CITY_POINT_COLUMNS(X) \
    X(f32, x)                 \
    X(f32, y)
DECLARE_TABLE(CityPoints, city_points, CITY_POINT_COLUMNS);

#define GARAGE_COLUMNS(X) \
    X(f32, x)             \
    X(f32, y)             \
    X(f32, radius)
DECLARE_TABLE(Garages, garages, GARAGE_COLUMNS);

typedef struct CityIndex CityIndex;

// A road in one direction: twice its row, plus 1 if it is taken from `to` to `from`.
typedef uint32_t Way;

typedef struct {
    CityFacts facts;
    Junctions junctions;
    Roads roads;
    RoadPoints points;
    Rings rings;
    CityPoints corners;
    Garages garages;
    CityPoints spawns;
    Rings parks; // for drawing only; `building` numbers the parks, and the corners are in `corners`
    RoadRules road_rules;
    Barriers barriers;

    // Made from the tables by city_open. The ways that leave junction j, wrong ways included, are
    // exits[first_exit[j]] up to exits[first_exit[j + 1]].
    uint32_t *first_exit;
    Way *exits;
    float *way_limits;
    CityIndex *index;
} City;

extern const TableSlot CITY_TABLES[];
extern const size_t CITY_TABLE_COUNT;
// The last so many are left out of a bundle when they are empty.
enum { OPTIONAL_CITY_TABLES = 2 };

// Makes a city with empty tables.
void city_init(City *city);
// Checks the tables, which may come from a file or a socket, and builds the indexes. The city is
// read-only from then on, and may be queried from any thread.
bool city_open(City *city, Error *error);
void city_free(City *city);

static inline uint32_t way_road(Way way) {
    return way >> 1;
}
static inline bool way_is_backward(Way way) {
    return way & 1;
}
static inline Way way_reversed(Way way) {
    return way ^ 1;
}
static inline uint32_t way_end(const City *city, Way way) {
    return way_is_backward(way) ? city->roads.from[way_road(way)] : city->roads.to[way_road(way)];
}
static inline uint32_t way_start(const City *city, Way way) {
    return way_end(city, way_reversed(way));
}
// 0 for the wrong way down a one-way street.
static inline uint32_t way_lanes(const City *city, Way way) {
    return way_is_backward(way) ? city->roads.lanes_backward[way_road(way)]
                                : city->roads.lanes_forward[way_road(way)];
}
// The speed limit in the direction of the way.
static inline float way_limit(const City *city, Way way) {
    return city->way_limits[way];
}
static inline bool road_is_police_only(const City *city, uint32_t road) {
    uint32_t row = table_find(&city->road_rules.table, road);
    return row != NO_ROW && city->road_rules.police_only[row];
}
// The row of the barrier that makes this junction a dead end, or NO_ROW.
static inline uint32_t junction_barrier(const City *city, uint32_t junction) {
    return table_find(&city->barriers.table, junction);
}
static inline Vec2 junction_position(const City *city, uint32_t junction) {
    return vec(city->junctions.x[junction], city->junctions.y[junction]);
}
static inline uint32_t junction_degree(const City *city, uint32_t junction) {
    return city->first_exit[junction + 1] - city->first_exit[junction];
}
static inline Vec2 road_point_position(const RoadPoints *points, uint32_t row) {
    return vec(points->x[row], points->y[row]);
}
static inline Vec2 city_point(const CityPoints *points, uint32_t row) {
    return vec(points->x[row], points->y[row]);
}
static inline Bounds city_bounds(const City *city) {
    const CityFacts *facts = &city->facts;
    return (Bounds){vec(facts->min_x[0], facts->min_y[0]), vec(facts->max_x[0], facts->max_y[0])};
}
// The row after the last ring of the building that `ring` belongs to.
static inline uint32_t rings_end(const Rings *rings, uint32_t ring) {
    uint32_t end = ring + 1;
    while (end < rings->count && rings->building[end] == rings->building[ring]) {
        end++;
    }
    return end;
}
