// Looks for a roof over a place.
#include "common/city/sky.h"

#include "common/city/roads.h"

enum { MOST_ROADS = 64 };

static bool lies_under(const City *city, uint32_t road, Vec2 point) {
    uint32_t first = city->roads.first_point[road];
    for (uint32_t row = first; row + 1 < first + city->roads.point_count[road]; row++) {
        Vec2 from = road_point_position(&city->points, row), to = road_point_position(&city->points, row + 1);
        if (vec_distance(vec_mix(from, to, segment_nearest_share(from, to, point)), point) <=
            city->roads.half_width[road]) {
            return true;
        }
    }
    return false;
}

SkyCover sky_cover(const City *city, Vec2 point, int layer) {
    if (layer < 0) {
        return SKY_TUNNEL;
    }
    const Garages *garages = &city->garages;
    for (uint32_t row = 0; layer == 0 && row < garages->count; row++) {
        if (vec_distance(vec(garages->x[row], garages->y[row]), point) <= garages->radius[row]) {
            return SKY_GARAGE;
        }
    }
    uint32_t roads[MOST_ROADS];
    uint32_t count = roads_near(city, point, MAX_LANES * LANE_WIDTH, roads, MOST_ROADS);
    for (uint32_t i = 0; i < count; i++) {
        if (city->roads.layer[roads[i]] > layer && lies_under(city, roads[i], point)) {
            return SKY_BRIDGE;
        }
    }
    return SKY_OPEN;
}
