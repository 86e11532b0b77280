// The directions of ways, and finding the one that a car is on.
#include "common/driving/ways.h"

// Among roads this near, the one that fits the heading is chosen rather than the nearest.
#define CHOICE_REACH 12.0F
// What counts against a road, in metres: lying square to the heading, and being on another layer.
#define SQUARE_PENALTY 7.0F
#define LAYER_PENALTY 9.0F
enum { CHOICE_ROOM = 16 };

Vec2 way_last_direction(const City *city, Way way) {
    return vec_scale(way_first_direction(city, way_reversed(way)), -1);
}

Way way_straight_on(const City *city, Way way) {
    uint32_t junction = way_end(city, way);
    Vec2 arriving = way_last_direction(city, way);
    Way best = way_reversed(way);
    float straightest = -2;
    for (uint32_t exit = city->first_exit[junction]; exit < city->first_exit[junction + 1]; exit++) {
        Way next = city->exits[exit];
        float straightness =
            next == way_reversed(way) ? -2 : vec_dot(arriving, way_first_direction(city, next));
        if (straightness > straightest) {
            straightest = straightness;
            best = next;
        }
    }
    return best;
}

static RoadSpot nearest_spot_of(const City *city, uint32_t road, Vec2 point) {
    uint32_t first = city->roads.first_point[road], last = first + city->roads.point_count[road] - 1;
    float nearest = INFINITY, along = 0;
    for (uint32_t from = first; from < last; from++) {
        Vec2 a = road_point(city, from), b = road_point(city, from + 1);
        float share = segment_nearest_share(a, b, point);
        float squared = vec_distance_squared(vec_mix(a, b, share), point);
        if (squared < nearest) {
            nearest = squared;
            along =
                city->points.along[from] + share * (city->points.along[from + 1] - city->points.along[from]);
        }
    }
    RoadSpot spot = road_spot(city, road, along);
    spot.distance = sqrtf(nearest);
    return spot;
}

bool road_spot_near(const City *city, Vec2 point, int layer, float reach, RoadSpot *spot) {
    return road_nearest(city, point, layer, float_min(reach, CHOICE_REACH), spot) ||
           (layer != 0 && road_nearest(city, point, ANY_LAYER, float_min(reach, CHOICE_REACH), spot)) ||
           road_nearest(city, point, 0, reach, spot);
}

static bool best_fitting_spot(const City *city, Vec2 point, int layer, Vec2 heading, float reach,
                              RoadSpot *best) {
    uint32_t roads[CHOICE_ROOM];
    uint32_t count = roads_near(city, point, reach, roads, CHOICE_ROOM);
    float lowest = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        RoadSpot spot = nearest_spot_of(city, roads[i], point);
        float beyond_kerb = spot.distance - city->roads.half_width[roads[i]];
        bool on_layer = city->roads.layer[roads[i]] == layer;
        if (!on_layer && beyond_kerb > 0) {
            continue;
        }
        float misfit = spot.distance + 2 * float_max(beyond_kerb, 0) + (on_layer ? 0 : LAYER_PENALTY) +
                       SQUARE_PENALTY * (1 - fabsf(vec_dot(spot.direction, heading)));
        if (misfit < lowest) {
            lowest = misfit;
            *best = spot;
        }
    }
    return lowest < INFINITY;
}

bool way_place_near(const City *city, Vec2 point, int layer, Vec2 heading, float reach, WayPlace *place) {
    RoadSpot spot = {0};
    if (!best_fitting_spot(city, point, layer, heading, float_min(reach, CHOICE_REACH), &spot) &&
        !road_spot_near(city, point, layer, reach, &spot)) {
        return false;
    }
    Way way = 2 * spot.road + (vec_dot(spot.direction, heading) < 0);
    *place = (WayPlace){way, way_travelled(city, way, spot.along)};
    return true;
}

bool way_off_layer(const City *city, Vec2 point, int layer, Vec2 heading, float reach, Way *way) {
    uint32_t roads[CHOICE_ROOM];
    uint32_t count = roads_near(city, point, reach, roads, CHOICE_ROOM);
    float most = -INFINITY;
    for (uint32_t i = 0; i < 2 * count; i++) {
        Way offer = 2 * roads[i / 2] + i % 2;
        uint32_t junction = way_start(city, offer);
        float distance = vec_distance(junction_position(city, junction), point);
        float fit = vec_dot(way_first_direction(city, offer), heading) - distance / reach;
        if (city->roads.layer[way_road(offer)] != layer && fit > most && distance < reach &&
            junction_is_on_layer(city, junction, layer)) {
            most = fit;
            *way = offer;
        }
    }
    return most > -INFINITY;
}

bool way_layer_goes_on(const City *city, Way way) {
    uint32_t junction = way_start(city, way), count = 0;
    for (uint32_t exit = city->first_exit[junction]; exit < city->first_exit[junction + 1]; exit++) {
        count += city->roads.layer[way_road(city->exits[exit])] == city->roads.layer[way_road(way)];
    }
    return count > 1;
}

bool junction_is_on_layer(const City *city, uint32_t junction, int layer) {
    bool is_on = false;
    for (uint32_t exit = city->first_exit[junction]; exit < city->first_exit[junction + 1]; exit++) {
        is_on |= city->roads.layer[way_road(city->exits[exit])] == layer;
    }
    return is_on;
}
