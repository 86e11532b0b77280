// Tries each segment of road against those that share a cell with it.
#include "orchestrator/maps/crossings.h"

#include "common/city/index.h"

typedef struct {
    const City *city;
    uint32_t segment;
    Crossing *crossings;
    size_t count, room;
} Search;

static bool is_listed(const Search *search, Vec2 position) {
    for (size_t place = 0; place < search->count; place++) {
        if (vec_distance_squared(search->crossings[place].position, position) < 1) {
            return true;
        }
    }
    return false;
}

static bool try_segment(uint32_t other, void *context) {
    Search *search = context;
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

size_t crossings_find(const City *city, Crossing *crossings, size_t room) {
    const RoadPoints *points = &city->points;
    Search search = {.city = city, .crossings = crossings, .room = room};
    for (; search.segment + 1 < points->count && search.count < room; search.segment++) {
        if (points->road[search.segment] == points->road[search.segment + 1]) {
            Patch line = {.from = road_point_position(points, search.segment),
                          .to = road_point_position(points, search.segment + 1)};
            cells_visit(&city->index->segments, line, try_segment, &search);
        }
    }
    return search.count;
}
