// Compiles a draft into a city: splits its roads at junctions, and marks where traffic and walkers may go.
#include "orchestrator/inputs/maps/compile.h"

#include "common/city/index.h"
#include "common/city/outline.h"
#include "common/city/roads.h"
#include "common/city/walls.h"
#include "common/memory.h"
#include "orchestrator/inputs/maps/barriers.h"
#include "orchestrator/inputs/maps/network.h"
#include "orchestrator/inputs/maps/sites.h"

#include <stdlib.h>

// Shorter roads lie mostly within their junctions, where pavements cross other roads anyway.
#define SHORTEST_FLANKED_ROAD 25.0F
// Half the width of a flanking road, but for the very widest.
#define FLANK_REACH (2 * LANE_WIDTH)

typedef struct {
    const Draft *draft;
    City *city;
    uint32_t *site;     // by point
    uint8_t *arms;      // by site: 2 or more where there is a junction
    uint32_t *junction; // by site: one more than its junction, once it has one
    bool *is_barred;    // by site
} Splitter;

static uint8_t lanes_backward(RoadStyle style) {
    if (style.oneway) {
        return 0;
    }
    return style.lanes_backward ? style.lanes_backward : style.lanes;
}

float road_style_half_width(RoadStyle style) {
    return (float)(style.lanes + lanes_backward(style)) * (LANE_WIDTH / 2);
}

RoadStyle road_style_of(const City *city, uint32_t road) {
    RoadsRow row = roads_get(&city->roads, road);
    float limit_backward = way_limit(city, way_reversed(2 * road));
    return (RoadStyle){.limit = row.limit,
                       .lanes = row.lanes_forward,
                       .oneway = row.lanes_backward == 0,
                       .layer = row.layer,
                       .rank = row.rank,
                       .limit_backward = limit_backward == row.limit ? 0 : limit_backward,
                       .lanes_backward = row.lanes_backward == row.lanes_forward ? 0 : row.lanes_backward,
                       .police_only = road_is_police_only(city, road)};
}

// At a barrier, each road gets a junction of its own.
static uint32_t junction_at(Splitter *splitter, uint32_t point) {
    uint32_t site = splitter->site[point];
    uint32_t *junction = &splitter->junction[site];
    if (!*junction || splitter->is_barred[site]) {
        Vec2 position = splitter->draft->points[point];
        *junction = 1 + junctions_add(&splitter->city->junctions, (JunctionsRow){position.x, position.y});
    }
    if (splitter->is_barred[site]) {
        barriers_add(&splitter->city->barriers, (BarriersRow){.junction = *junction - 1});
    }
    return *junction - 1;
}

static void add_rules(City *city, uint32_t road, RoadStyle style) {
    float limit_backward = style.oneway || style.limit_backward == 0 ? style.limit : style.limit_backward;
    if (limit_backward != style.limit || style.police_only) {
        road_rules_add(&city->road_rules, (RoadRulesRow){road, limit_backward, style.police_only});
    }
}

static void add_road(Splitter *splitter, uint32_t first, uint32_t last, RoadStyle style) {
    City *city = splitter->city;
    const Vec2 *points = splitter->draft->points;
    RoadsRow road = {.first_point = city->points.count,
                     .point_count = last - first + 1,
                     .limit = style.limit,
                     .half_width = road_style_half_width(style),
                     .lanes_forward = style.lanes,
                     .lanes_backward = lanes_backward(style),
                     .layer = style.layer,
                     .rank = style.rank};
    road.from = junction_at(splitter, first);
    road.to = junction_at(splitter, last);
    for (uint32_t point = first; point <= last; point++) {
        road.length += point > first ? vec_distance(points[point - 1], points[point]) : 0;
        road_points_add(&city->points,
                        (RoadPointsRow){points[point].x, points[point].y, road.length, city->roads.count});
    }
    add_rules(city, roads_add(&city->roads, road), style);
}

static void split_road(Splitter *splitter, DraftRoad road) {
    uint32_t first = road.first_point;
    for (uint32_t point = first + 1; point < road.first_point + road.point_count; point++) {
        if (splitter->arms[splitter->site[point]] < 2) {
            continue;
        }
        // A loop is halved, so that a road's two junctions always differ.
        if (splitter->site[point] == splitter->site[first]) {
            add_road(splitter, first, (first + point) / 2, road.style);
            first = (first + point) / 2;
        }
        add_road(splitter, first, point, road.style);
        first = point;
    }
}

uint32_t *draft_sites(const Draft *draft, uint32_t barrier_count) {
    Vec2 *points = memory_zeroed(draft->point_count + barrier_count, sizeof *points);
    for (size_t point = 0; point < draft->point_count; point++) {
        points[point] = draft->points[point];
    }
    for (uint32_t barrier = 0; barrier < barrier_count; barrier++) {
        points[draft->point_count + barrier] = city_point(&draft->barriers, barrier);
    }
    uint32_t *sites = sites_number(points, draft->point_count + barrier_count);
    free(points);
    return sites;
}

static void split_roads(const Draft *draft, uint32_t barrier_count, City *city) {
    size_t count = draft->point_count + barrier_count;
    Splitter splitter = {.draft = draft, .city = city, .site = draft_sites(draft, barrier_count)};
    splitter.arms = memory_zeroed(count, sizeof *splitter.arms);
    splitter.junction = memory_zeroed(count, sizeof *splitter.junction);
    splitter.is_barred = memory_zeroed(count, sizeof *splitter.is_barred);
    for (size_t barrier = draft->point_count; barrier < count; barrier++) {
        splitter.is_barred[splitter.site[barrier]] = true;
        splitter.arms[splitter.site[barrier]] = 2;
    }
    for (size_t point = 0; point < draft->point_count; point++) {
        uint8_t *arms = &splitter.arms[splitter.site[point]];
        *arms += *arms < 2;
    }
    for (size_t row = 0; row < draft->road_count; row++) {
        const DraftRoad *road = &draft->roads[row];
        splitter.arms[splitter.site[road->first_point]] = 2;
        splitter.arms[splitter.site[road->first_point + road->point_count - 1]] = 2;
    }
    for (size_t road = 0; road < draft->road_count; road++) {
        split_road(&splitter, draft->roads[road]);
    }
    free(splitter.site);
    free(splitter.arms);
    free(splitter.junction);
    free(splitter.is_barred);
}

static void copy_rings(const Draft *draft, const Rings *from, Rings *to, CityPoints *corners) {
    for (uint32_t row = 0; row < from->count; row++) {
        RingsRow ring = rings_get(from, row);
        rings_add(to, (RingsRow){ring.building, corners->count, ring.corner_count});
        for (uint32_t corner = 0; corner < ring.corner_count; corner++) {
            city_points_add(corners, city_points_get(&draft->corners, ring.first_corner + corner));
        }
    }
}

Bounds draft_road_bounds(const Draft *draft) {
    Bounds bounds = NO_BOUNDS;
    for (size_t point = 0; point < draft->point_count; point++) {
        bounds = bounds_with(bounds, draft->points[point]);
    }
    return bounds;
}

static void add_facts(const Draft *draft, City *city) {
    Bounds bounds = draft_road_bounds(draft);
    for (uint32_t corner = 0; corner < city->corners.count; corner++) {
        bounds = bounds_with(bounds, city_point(&city->corners, corner));
    }
    bounds = bounds_are_empty(bounds) ? (Bounds){0} : bounds;
    city_facts_add(&city->facts, (CityFactsRow){bounds.low.x, bounds.low.y, bounds.high.x, bounds.high.y,
                                                draft->drives_on_left, draft->from_osm});
}

static bool lay_out(const Draft *draft, uint32_t barrier_count, City *city, Error *error) {
    city_init(city);
    split_roads(draft, barrier_count, city);
    copy_rings(draft, &draft->rings, &city->rings, &city->corners);
    add_facts(draft, city);
    copy_rings(draft, &draft->parks, &city->parks, &city->corners);
    table_copy(&city->garages.table, &draft->garages.table);
    table_copy(&city->spawns.table, &draft->spawns.table);
    return city_open(city, error);
}

bool compile_layout(const Draft *draft, City *city, Error *error) {
    return lay_out(draft, 0, city, error);
}

bool compile_check_span(const Draft *draft, Error *error) {
    Vec2 size = bounds_size(draft_road_bounds(draft));
    float span = float_max(size.x, size.y);
    return !(span > MAX_MAP_SPAN) ||
           fail(error, EXIT_USAGE, "the roads are %.6g km across; the limit is %.0f km", span / 1000,
                MAX_MAP_SPAN / 1000);
}

void compile_mark_traffic(City *city) {
    NetworkParts parts = network_parts(city, true);
    for (uint32_t road = 0; road < city->roads.count; road++) {
        if (parts.of_junction[city->roads.from[road]] == parts.longest &&
            parts.of_junction[city->roads.to[road]] == parts.longest && !road_is_police_only(city, road)) {
            city->roads.flags[road] |= ROAD_CONNECTED;
        }
    }
    network_parts_free(&parts);
}

float road_wall_clearance(const City *city, uint32_t road, float reach) {
    uint32_t first = city->roads.first_point[road];
    for (uint32_t point = first + 1; point < first + city->roads.point_count[road]; point++) {
        reach = city_line_clearance(city, road_point_position(&city->points, point - 1),
                                    road_point_position(&city->points, point), reach);
    }
    return city_building_at(city, road_point_position(&city->points, first)) == NO_ROW ? reach : 0;
}

typedef struct {
    const City *city;
    uint32_t road;
    Vec2 walker;
} Footing;

static inline bool is_off_segment(uint32_t segment, void *context) {
    const Footing *footing = context;
    const RoadPoints *points = &footing->city->points;
    const Roads *roads = &footing->city->roads;
    uint32_t road = points->road[segment];
    return road == footing->road || roads->layer[road] != 0 ||
           point_to_segment_squared(footing->walker, road_point_position(points, segment),
                                    road_point_position(points, segment + 1)) >=
               roads->half_width[road] * roads->half_width[road];
}

static bool is_pavement_on_road(const City *city, uint32_t road, float side, float share) {
    RoadSpot spot = road_spot(city, road, share * city->roads.length[road]);
    float offset = side * (city->roads.half_width[road] + PAVEMENT_WIDTH / 2);
    Footing footing = {city, road, vec_along(spot.position, vec_left(spot.direction), offset)};
    return !cells_visit(&city->index->segments, patch_around(footing.walker, FLANK_REACH), is_off_segment,
                        &footing);
}

// Whether a side's pavement would mostly lie on another road, as between the halves of a dual carriageway.
static bool is_flanked(const City *city, uint32_t road, float side) {
    bool early = is_pavement_on_road(city, road, side, 0.3F);
    return early == is_pavement_on_road(city, road, side, 0.7F) ? early
                                                                : is_pavement_on_road(city, road, side, 0.5F);
}

static bool has_pavements(const City *city, uint32_t road) {
    RoadsRow row = roads_get(&city->roads, road);
    float reach = row.half_width + PAVEMENT_WIDTH;
    return row.layer == 0 && row.rank != RANK_HIGHWAY && road_wall_clearance(city, road, reach) >= reach &&
           (row.length < SHORTEST_FLANKED_ROAD || !(is_flanked(city, road, 1) || is_flanked(city, road, -1)));
}

static bool check_junctions(const City *city, Error *error) {
    for (uint32_t junction = 0; junction < city->junctions.count; junction++) {
        if (junction_degree(city, junction) > MAX_JUNCTION_ROADS) {
            Vec2 place = junction_position(city, junction);
            return fail(error, EXIT_USAGE, "%u roads meet at (%g, %g); the limit is %d at one junction",
                        junction_degree(city, junction), place.x, place.y, MAX_JUNCTION_ROADS);
        }
    }
    return true;
}

bool draft_compile(const Draft *draft, City *city, Error *error) {
    city_init(city);
    if (!compile_check_span(draft, error) || !lay_out(draft, draft->barriers.count, city, error) ||
        !check_junctions(city, error)) {
        return false;
    }
    if (city->barriers.count > 0) {
        barriers_place(city);
        if (!city_open(city, error)) {
            return false;
        }
    }
    compile_mark_traffic(city);
    for (uint32_t road = 0; road < city->roads.count; road++) {
        city->roads.flags[road] |= has_pavements(city, road) ? ROAD_PAVEMENT : 0;
    }
    return true;
}
