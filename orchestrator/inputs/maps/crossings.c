// Tries each segment of road against those that share a cell with it.
#include "orchestrator/inputs/maps/crossings.h"

#include "common/city/index.h"

#define WIDEST_CELL 32.0F
#define NARROWEST_CELL 0.125F
#define SEGMENTS_ACROSS_CELL 16

typedef struct {
    const City *city;
    uint32_t segment;
    Crossing *crossings;
    size_t count, room;
} CrossingSearch;

static bool is_listed(const CrossingSearch *search, Vec2 position) {
    for (size_t place = 0; place < search->count; place++) {
        if (vec_distance_squared(search->crossings[place].position, position) < 1) {
            return true;
        }
    }
    return false;
}

static bool try_segment(uint32_t other, void *context) {
    CrossingSearch *search = context;
    const RoadPoints *points = &search->city->points;
    const int8_t *layers = search->city->roads.layer;
    if (other <= search->segment || layers[points->road[other]] != layers[points->road[search->segment]]) {
        return true;
    }
    Vec2 a = road_point_position(points, search->segment);
    Vec2 b = road_point_position(points, search->segment + 1);
    Vec2 c = road_point_position(points, other);
    Vec2 d = road_point_position(points, other + 1);
    bool joined = vec_distance_squared(a, c) == 0 || vec_distance_squared(a, d) == 0 ||
                  vec_distance_squared(b, c) == 0 || vec_distance_squared(b, d) == 0;
    float share;
    if (!joined && segments_cross(a, b, c, d, &share) && !is_listed(search, vec_mix(a, b, share))) {
        search->crossings[search->count++] = (Crossing){vec_mix(a, b, share), {search->segment, other}};
    }
    return search->count < search->room;
}

// The city's own cells would each hold thousands of the segments of a finely drawn road.
static float cell_side(const City *city) {
    double length = 0;
    for (uint32_t road = 0; road < city->roads.count; road++) {
        length += city->roads.length[road];
    }
    return float_clamp((float)(SEGMENTS_ACROSS_CELL * length / (city->points.count + 1)), NARROWEST_CELL,
                       WIDEST_CELL);
}

size_t crossings_find(const City *city, Crossing *crossings, size_t room) {
    const RoadPoints *points = &city->points;
    CrossingSearch search = {.city = city, .crossings = crossings, .room = room};
    Cells cells;
    cells_build(&cells, city, points->count, city_segment_patch, cell_side(city));
    for (; search.segment + 1 < points->count && search.count < room; search.segment++) {
        Patch line;
        if (city_segment_patch(city, search.segment, &line)) {
            cells_visit(&cells, line, try_segment, &search);
        }
    }
    cells_free(&cells);
    return search.count;
}
