// Fits the circles, and scans them.
#include "services/police/road_circles.h"

#include "common/base/vectors.h"
#include "common/city/roads.h"
#include "common/memory.h"

#include <stdlib.h>

#define ROUNDING_SLACK 1.0F

RoadCircles road_circles_open(const City *city) {
    uint32_t count = city->roads.count;
    RoadCircles circles = {count, memory_zeroed(count, sizeof(float)), memory_zeroed(count, sizeof(float)),
                           memory_zeroed(count, sizeof(float))};
    for (uint32_t road = 0; road < count; road++) {
        Vec2 middle = road_spot(city, road, city->roads.length[road] / 2).position;
        circles.x[road] = middle.x;
        circles.y[road] = middle.y;
        circles.radius[road] = city->roads.length[road] / 2 + city->roads.half_width[road] + ROUNDING_SLACK;
    }
    return circles;
}

void road_circles_close(RoadCircles *circles) {
    free(circles->x);
    free(circles->y);
    free(circles->radius);
}

VECTORISED static void mark_in_ring(RoadCircles circles, Vec2 centre, float inner, float outer,
                                    uint32_t *marks) {
    INDEPENDENT_ROWS
    for (size_t road = 0; road < circles.count; road++) {
        float distance = vec_distance(vec(circles.x[road], circles.y[road]), centre);
        marks[road] = (distance + circles.radius[road] >= inner) & (distance - circles.radius[road] <= outer);
    }
}

uint32_t road_circles_in_ring(const RoadCircles *circles, Vec2 centre, float inner, float outer,
                              uint32_t *roads) {
    mark_in_ring(*circles, centre, inner, outer, roads);
    uint32_t count = 0;
    for (uint32_t road = 0; road < circles->count; road++) {
        if (roads[road]) {
            roads[count++] = road;
        }
    }
    return count;
}
