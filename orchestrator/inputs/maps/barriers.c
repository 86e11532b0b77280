// A barrier's line spans its road and pavements, and goes on to a building nearby. It keeps off other roads:
// bollards are often mapped at the very mouth of a side street, so it moves along its road until it is clear.
#include "orchestrator/inputs/maps/barriers.h"

#include "common/city/index.h"
#include "common/city/outline.h"
#include "common/city/roads.h"
#include "common/city/walls.h"
#include "common/memory.h"
#include "orchestrator/inputs/maps/compile.h"
#include "orchestrator/inputs/maps/sites.h"

#include <stdlib.h>
#include <string.h>

#define STEP 0.5F
#define WIDEST_GAP 8.0F      // between a pavement and a building, that a barrier closes
#define ROAD_CLEARANCE 0.75F // kept beyond another road's kerb, for the corners of cars that turn
#define WIDEST_HALF (MAX_LANES * LANE_WIDTH)
#define STRAIGHT_COSINE 0.85F
enum { MOST_STEPS = 40 };

static void insert_point(Draft *draft, size_t road, uint32_t point, Vec2 position) {
    draft->points =
        memory_reserve(draft->points, &draft->point_capacity, draft->point_count + 1, sizeof position);
    memmove(draft->points + point + 1, draft->points + point,
            (draft->point_count++ - point) * sizeof position);
    draft->points[point] = position;
    draft->roads[road].point_count++;
    for (size_t other = 0; other < draft->road_count; other++) {
        draft->roads[other].first_point += draft->roads[other].first_point >= point;
    }
}

static bool fit_to_road(Draft *draft, uint32_t barrier) {
    Vec2 at = city_point(&draft->barriers, barrier);
    float least = INFINITY;
    size_t nearest_road = 0;
    uint32_t segment = NO_ROW;
    for (size_t row = 0; row < draft->road_count; row++) {
        DraftRoad road = draft->roads[row];
        float half_width = road_style_half_width(road.style);
        for (uint32_t point = road.first_point; point + 1 < road.first_point + road.point_count; point++) {
            float squared = point_to_segment_squared(at, draft->points[point], draft->points[point + 1]);
            if (squared < least && squared <= half_width * half_width) {
                least = squared;
                nearest_road = row;
                segment = point;
            }
        }
    }
    if (segment == NO_ROW) {
        return false;
    }
    Vec2 from = draft->points[segment], to = draft->points[segment + 1];
    at = vec_mix(from, to, segment_nearest_share(from, to, at));
    Vec2 end = vec_distance(at, from) < vec_distance(at, to) ? from : to;
    if (vec_distance(at, end) < STEP) {
        at = end;
    } else {
        insert_point(draft, nearest_road, segment + 1, at);
    }
    city_points_set(&draft->barriers, barrier, (CityPointsRow){at.x, at.y});
    return true;
}

uint32_t barriers_fit_to_roads(Draft *draft) {
    uint32_t count = draft->barriers.count, *sites = draft_sites(draft, count), road_sites = 0;
    size_t point_count = draft->point_count;
    for (size_t point = 0; point < point_count; point++) {
        road_sites += sites[point] == road_sites;
    }
    uint32_t barrier = 0;
    while (barrier < count && (sites[point_count + barrier] < road_sites || fit_to_road(draft, barrier))) {
        barrier++;
    }
    free(sites);
    return barrier < count ? barrier : NO_ROW;
}

// The road that a line is to cross, and the one that it continues as, or the same again.
typedef struct {
    const City *city;
    Way way, onward;
    Vec2 point; // that is being tried
} CrossedRoad;

static inline bool is_off_segment(uint32_t segment, void *context) {
    const CrossedRoad *crossing = context;
    const RoadPoints *points = &crossing->city->points;
    const Roads *roads = &crossing->city->roads;
    uint32_t road = points->road[segment], own = way_road(crossing->way);
    float clearance = roads->half_width[road] + ROAD_CLEARANCE;
    return road == own || road == way_road(crossing->onward) || roads->layer[road] != roads->layer[own] ||
           point_to_segment_squared(crossing->point, road_point_position(points, segment),
                                    road_point_position(points, segment + 1)) >= clearance * clearance;
}

// How far from the spot, up to `most`, a line to one side stays off other roads.
static float free_length(CrossedRoad crossing, RoadSpot spot, float side, float most) {
    for (int step = 0; (float)step * STEP < most + STEP; step++) {
        crossing.point =
            vec_along(spot.position, vec_left(spot.direction), side * float_min((float)step * STEP, most));
        if (!cells_visit(&crossing.city->index->segments,
                         patch_around(crossing.point, WIDEST_HALF + ROAD_CLEARANCE), is_off_segment,
                         &crossing)) {
            return float_max((float)(step - 1) * STEP, 0);
        }
    }
    return most;
}

static float half_width_of(CrossedRoad crossing) {
    const float *half_widths = crossing.city->roads.half_width;
    return float_max(half_widths[way_road(crossing.way)], half_widths[way_road(crossing.onward)]);
}

static Vec2 line_end(CrossedRoad crossing, RoadSpot spot, float side) {
    Vec2 across = vec_scale(vec_left(spot.direction), side);
    float length = half_width_of(crossing) + PAVEMENT_WIDTH;
    WallHit hit;
    if (crossing.city->roads.layer[spot.road] == 0 &&
        city_first_wall(crossing.city, spot.position, vec_along(spot.position, across, length + WIDEST_GAP),
                        &hit)) {
        length = hit.share * (length + WIDEST_GAP);
    }
    return vec_along(spot.position, across, free_length(crossing, spot, side, length));
}

typedef struct {
    CrossedRoad crossing;
    float setback;
    float cover; // the share of the carriageway that a line there can span
} BarrierLine;

// The nearest place on any of the roads at which the line spans the carriageway, or else the most of it.
static BarrierLine best_placement(const CrossedRoad *crossings, int count) {
    BarrierLine best = {.crossing = crossings[0]};
    for (int step = 0; step <= MOST_STEPS && best.cover < 1; step++) {
        for (const CrossedRoad *crossing = crossings; crossing < crossings + count; crossing++) {
            float setback = (float)step * STEP, half = half_width_of(*crossing);
            if (setback > crossing->city->roads.length[way_road(crossing->way)]) {
                continue;
            }
            RoadSpot spot = way_spot(crossing->city, crossing->way, setback);
            float cover =
                (free_length(*crossing, spot, 1, half) + free_length(*crossing, spot, -1, half)) / (2 * half);
            if (cover > best.cover) {
                best = (BarrierLine){*crossing, setback, cover};
            }
        }
    }
    return best;
}

static Way way_from(const City *city, uint32_t barrier) {
    return city->exits[city->first_exit[city->barriers.junction[barrier]]];
}

static void set_line(City *city, uint32_t row, BarrierLine placement) {
    CrossedRoad crossing = placement.crossing;
    RoadSpot spot = way_spot(city, crossing.way, placement.setback);
    Vec2 from = line_end(crossing, spot, 1), to = line_end(crossing, spot, -1);
    barriers_set(&city->barriers, row,
                 (BarriersRow){city->barriers.junction[row],
                               crossing.way == way_from(city, row) ? placement.setback : 0, from.x, from.y,
                               to.x, to.y, city->roads.layer[spot.road]});
}

// Two roads of one layer that run on into each other share a line.
static bool share_line(City *city, uint32_t row, uint32_t other_row) {
    Way one = way_from(city, row), other = way_from(city, other_row);
    if (city->roads.layer[way_road(one)] != city->roads.layer[way_road(other)] ||
        vec_dot(way_spot(city, one, 0).direction, way_spot(city, other, 0).direction) > -STRAIGHT_COSINE) {
        return false;
    }
    const CrossedRoad crossings[] = {{.city = city, .way = one, .onward = other},
                                     {.city = city, .way = other, .onward = one}};
    BarrierLine placement = best_placement(crossings, 2);
    set_line(city, row, placement);
    set_line(city, other_row, placement);
    return true;
}

void barriers_place(City *city) {
    uint32_t count = city->barriers.count;
    Vec2 *points = memory_zeroed(count, sizeof *points);
    for (uint32_t row = 0; row < count; row++) {
        points[row] = junction_position(city, city->barriers.junction[row]);
    }
    uint32_t *sites = sites_number(points, count);
    struct {
        uint32_t count, rows[2];
    } *ends = memory_zeroed(count, sizeof *ends); // by site
    for (uint32_t row = 0; row < count; row++) {
        ends[sites[row]].rows[ends[sites[row]].count++ % 2] = row;
    }
    for (uint32_t row = 0; row < count; row++) {
        const uint32_t *pair = ends[sites[row]].rows;
        if (ends[sites[row]].count != 2 || !share_line(city, pair[0], pair[1])) {
            Way way = way_from(city, row);
            set_line(city, row, best_placement(&(CrossedRoad){.city = city, .way = way, .onward = way}, 1));
        }
    }
    free(ends);
    free(sites);
    free(points);
}
