// Questions about a city's roads.
#include "common/city/roads.h"

#include "common/city/index.h"
#include "common/city/outline.h"
#include "common/memory.h"

#include <string.h>

// Most points asked about are on a road, so the search starts about a carriageway wide.
#define FIRST_SEARCH_RADIUS 8.0F
#define WIDEST_SEARCH_RADIUS (16 * MAX_COORDINATE)
// Directions are taken over this much road, so that a kink in the last metre does not count as a turn.
#define DIRECTION_SPAN 6.0F

// The first point of the segment that holds `along`.
static uint32_t segment_at(const City *city, uint32_t road, float along) {
    uint32_t point = city->roads.first_point[road];
    for (uint32_t left = city->roads.point_count[road] - 1; left > 1;) {
        uint32_t half = left / 2;
        point += city->points.along[point + half] <= along ? half : 0;
        left -= half;
    }
    return point;
}

RoadSpot road_spot(const City *city, uint32_t road, float along) {
    along = float_clamp(along, 0, city->roads.length[road]);
    uint32_t point = segment_at(city, road, along);
    Vec2 from = road_point_position(&city->points, point);
    Vec2 to = road_point_position(&city->points, point + 1);
    Vec2 direction = vec_unit(vec_sub(to, from));
    Vec2 position = along < city->points.along[point + 1]
                        ? vec_along(from, direction, along - city->points.along[point])
                        : to;
    return (RoadSpot){.road = road, .along = along, .position = position, .direction = direction};
}

RoadSpot way_spot(const City *city, Way way, float travelled) {
    uint32_t road = way_road(way);
    if (!way_is_backward(way)) {
        return road_spot(city, road, travelled);
    }
    RoadSpot spot = road_spot(city, road, city->roads.length[road] - travelled);
    spot.direction = vec_scale(spot.direction, -1);
    return spot;
}

void city_list_directions(City *city) {
    Vec2 *directions = city->index->first_directions =
        memory_zeroed(2 * (size_t)city->roads.count, sizeof(Vec2));
    for (Way way = 0; way < 2 * city->roads.count; way++) {
        float span = float_min(DIRECTION_SPAN, city->roads.length[way_road(way)] / 2);
        directions[way] = vec_unit(
            vec_sub(way_spot(city, way, span).position, junction_position(city, way_start(city, way))));
    }
}

Vec2 way_first_direction(const City *city, Way way) {
    return city->index->first_directions[way];
}

float way_lane_offset(const City *city, Way way, uint32_t lane) {
    float from_kerb = ((float)lane + 0.5F) * LANE_WIDTH;
    float toward_kerb = city->roads.half_width[way_road(way)] - from_kerb;
    return city->facts.drives_on_left[0] ? toward_kerb : -toward_kerb;
}

typedef struct {
    const City *city;
    Vec2 point;
    int layer;
    float squared; // the distance to beat
    uint32_t segment;
    uint32_t flags; // that the road must have
} NearestRoad;

static inline float segment_distance_squared(const RoadPoints *points, uint32_t segment, Vec2 point) {
    return point_to_segment_squared(point, road_point_position(points, segment),
                                    road_point_position(points, segment + 1));
}

static inline bool try_segment(uint32_t segment, void *context) {
    NearestRoad *nearest = context;
    const City *city = nearest->city;
    float squared = segment_distance_squared(&city->points, segment, nearest->point);
    if ((squared < nearest->squared || (squared == nearest->squared && segment < nearest->segment)) &&
        (nearest->layer == ANY_LAYER || nearest->layer == city->roads.layer[city->points.road[segment]]) &&
        (!nearest->flags || (city->roads.flags[city->points.road[segment]] & nearest->flags))) {
        nearest->squared = squared;
        nearest->segment = segment;
    }
    return true;
}

static RoadSpot spot_found(const NearestRoad *nearest) {
    const RoadPoints *points = &nearest->city->points;
    uint32_t segment = nearest->segment;
    Vec2 from = road_point_position(points, segment);
    Vec2 to = road_point_position(points, segment + 1);
    float share = segment_nearest_share(from, to, nearest->point);
    float along = points->along[segment] + share * (points->along[segment + 1] - points->along[segment]);
    return (RoadSpot){.road = points->road[segment],
                      .along = float_min(along, points->along[segment + 1]),
                      .position = share < 1 ? vec_mix(from, to, share) : to,
                      .direction = vec_unit(vec_sub(to, from)),
                      .distance = sqrtf(nearest->squared)};
}

static inline bool find_nearest(const City *city, Vec2 point, int layer, uint32_t flags, float reach,
                                RoadSpot *spot) {
    reach = float_clamp(reach, 0, WIDEST_SEARCH_RADIUS);
    NearestRoad nearest = {city, point, layer, reach * reach, NO_ROW, flags};
    float radius = float_min(reach, FIRST_SEARCH_RADIUS);
    for (;;) {
        cells_visit(&city->index->segments, patch_around(point, radius), try_segment, &nearest);
        if (nearest.squared <= radius * radius) {
            break;
        }
        // Anything nearer than the best so far lies within its distance; the extra covers rounding.
        radius = nearest.segment == NO_ROW ? float_min(reach, 3 * radius) : 1.001F * sqrtf(nearest.squared);
    }
    if (nearest.segment == NO_ROW) {
        return false;
    }
    *spot = spot_found(&nearest);
    return true;
}

bool road_nearest(const City *city, Vec2 point, int layer, float reach, RoadSpot *spot) {
    return find_nearest(city, point, layer, 0, reach, spot);
}

bool road_nearest_with(const City *city, Vec2 point, uint32_t flags, float reach, RoadSpot *spot) {
    return find_nearest(city, point, 0, flags, reach, spot);
}

typedef struct {
    const RoadPoints *points;
    Vec2 point;
    float reach;
    uint32_t *roads;
    uint32_t count, room;
} RoadList;

// Keeps the list in rising order, and the lowest roads if it is full.
static inline bool list_road(uint32_t segment, void *context) {
    RoadList *list = context;
    if (!(segment_distance_squared(list->points, segment, list->point) <= list->reach * list->reach)) {
        return true;
    }
    uint32_t road = list->points->road[segment];
    uint32_t place = 0;
    for (uint32_t end = list->count; place < end;) {
        uint32_t middle = (place + end) / 2;
        if (list->roads[middle] < road) {
            place = middle + 1;
        } else {
            end = middle;
        }
    }
    if (place < list->room && (place == list->count || list->roads[place] != road)) {
        list->count += list->count < list->room;
        memmove(list->roads + place + 1, list->roads + place, (list->count - 1 - place) * sizeof road);
        list->roads[place] = road;
    }
    return true;
}

uint32_t roads_near(const City *city, Vec2 point, float reach, uint32_t *roads, uint32_t room) {
    RoadList list = {&city->points, point, reach, roads, 0, room};
    cells_visit(&city->index->segments, patch_around(point, reach), list_road, &list);
    return list.count;
}

int road_layer_at(const City *city, Vec2 point) {
    RoadSpot spot;
    const int layers[] = {0, ANY_LAYER};
    for (int i = 0; i < 2; i++) {
        if (road_nearest(city, point, layers[i], MAX_LANES * LANE_WIDTH, &spot) &&
            spot.distance <= city->roads.half_width[spot.road]) {
            return city->roads.layer[spot.road];
        }
    }
    return 0;
}
