// A draft: a map as it is drawn, generated or imported, before it is compiled into a city.
#pragma once

#include "common/city/city.h"

#define DEFAULT_ROAD_LIMIT 15.0F
// Roads may span this far from west to east, and from south to north.
#define MAX_MAP_SPAN 64000.0F
// The traffic compares every two turns of a junction, which beyond this would take minutes.
enum { MAX_JUNCTION_ROADS = 100 };

typedef struct {
    float limit;
    uint8_t lanes; // each way, or in all if the road is one-way; 1 to MAX_LANES
    bool oneway;   // in the order of the points
    int8_t layer;
    uint8_t rank; // a RoadRank
    // Against the order of the points, on a two-way road. 0 means as `limit` and `lanes`.
    float limit_backward;
    uint8_t lanes_backward;
    bool police_only; // closed to traffic
} RoadStyle;

// By RoadRank; ends with NULL.
extern const char *const RANK_NAMES[];

#define DEFAULT_ROAD_STYLE ((RoadStyle){.limit = DEFAULT_ROAD_LIMIT, .lanes = 1, .rank = RANK_STREET})

// Roads join where they share a point.
typedef struct {
    uint32_t first_point, point_count;
    RoadStyle style;
} DraftRoad;

// What an import did not keep as it was: the JSON field, and its words.
#define OMISSIONS(X)                                                             \
    X(deleted_objects, "objects marked as deleted")                              \
    X(closed_roads, "roads closed to cars")                                      \
    X(road_areas, "squares mapped as areas")                                     \
    X(incomplete_roads, "roads that lack nodes, kept only where they have them") \
    X(duplicate_roads, "roads mapped twice, kept once")                          \
    X(unknown_limits, "roads with a speed limit that is not understood")         \
    X(isolated_roads, "scraps of road that lead nowhere else")                   \
    X(incomplete_buildings, "buildings that lack nodes or do not close")         \
    X(open_buildings, "roofs and other buildings with no walls on the ground")   \
    X(distant_buildings, "buildings far beyond the roads")                       \
    X(cut_buildings, "buildings cut back from a road")                           \
    X(covered_buildings, "buildings of which a road left nothing")               \
    X(unreachable_places, "garages and spawns with no road near")

#define OMISSION_FIELD(name, words) uint32_t name;
typedef struct {
    OMISSIONS(OMISSION_FIELD)
} LeftOut;

typedef struct {
    DraftRoad *roads;
    size_t road_count, road_capacity;
    Vec2 *points;
    size_t point_count, point_capacity;
    Rings rings, parks; // as in a city: each building is one outline, then its holes
    CityPoints corners;
    Garages garages;   // add with garages_add
    CityPoints spawns; // add with city_points_add
    // Add with city_points_add. Each closes to cars the roads that have exactly that point; with none, it is
    // ignored.
    CityPoints barriers;
    bool drives_on_left, from_osm;
    LeftOut left_out;
} Draft;

void draft_init(Draft *draft);
void draft_free(Draft *draft);

// Each copies the points, and drops any that repeats the one before. It is false, and adds nothing, if what
// remains has no length (a road) or no area. An outline may run either way round, and may end where it began.
bool draft_add_road(Draft *draft, const Vec2 *points, size_t count, RoadStyle style);
bool draft_add_building(Draft *draft, const Vec2 *outline, size_t count);
// A courtyard in the last building added.
bool draft_add_hole(Draft *draft, const Vec2 *outline, size_t count);
bool draft_add_park(Draft *draft, const Vec2 *outline, size_t count);

// Makes and opens the city, moving no point and cutting nothing. `city` need not be initialised; the caller
// frees it, also after a failure. Fails past MAX_MAP_SPAN or MAX_JUNCTION_ROADS, or on a value that city_open
// refuses.
bool draft_compile(const Draft *draft, City *city, Error *error);

// Positive if the outline runs anticlockwise.
double outline_area(const Vec2 *outline, size_t count);

// Imported points are rounded, so that they print briefly and read back the same.
static inline Vec2 to_centimetres(double x, double y) {
    return vec((float)(floor(x * 100 + 0.5) / 100), (float)(floor(y * 100 + 0.5) / 100));
}
