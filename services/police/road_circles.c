// Fits the circles, and scans them.
#include "services/police/road_circles.h"

#include "common/base/vectors.h"
#include "common/city/roads.h"
#include "common/memory.h"

#include <stdlib.h>

#define ROUNDING_SLACK 1.0F
enum { SCAN_ROADS = 32 };

RoadCircles road_circles_open(const City *city) {
    uint32_t count = city->roads.count;
    RoadCircles circles = {count, memory_zeroed(count, sizeof(float)), memory_zeroed(count, sizeof(float)),
                           memory_zeroed(count, sizeof(float)),
                           memory_zeroed(count / SCAN_ROADS + 1, sizeof(Bounds))};
    for (uint32_t road = 0; road < count; road++) {
        Vec2 middle = road_spot(city, road, city->roads.length[road] / 2).position;
        circles.x[road] = middle.x;
        circles.y[road] = middle.y;
        circles.radius[road] = city->roads.length[road] / 2 + city->roads.half_width[road] + ROUNDING_SLACK;
        Bounds *block = &circles.blocks[road / SCAN_ROADS];
        Bounds own = bounds_grown((Bounds){middle, middle}, circles.radius[road]);
        *block = road % SCAN_ROADS == 0 ? own : bounds_with(bounds_with(*block, own.low), own.high);
    }
    return circles;
}

void road_circles_close(RoadCircles *circles) {
    free(circles->x);
    free(circles->y);
    free(circles->radius);
    free(circles->blocks);
}

// A bit for each of `count` roads from `first` on.
VECTORISED static uint32_t bits_in_ring(const RoadCircles *circles, size_t first, uint32_t count, Vec2 centre,
                                        float inner, float outer) {
    const float *x = circles->x + first, *y = circles->y + first, *radius = circles->radius + first;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        float squared = vec_distance_squared(vec(x[i], y[i]), centre);
        float least = float_max(inner - radius[i], 0), most = outer + radius[i];
        bits |= (uint32_t)((squared >= least * least) & (squared <= most * most)) << i;
    }
    return bits;
}

uint32_t road_circles_in_ring(const RoadCircles *circles, Vec2 centre, float inner, float outer,
                              uint32_t *roads) {
    Bounds ring = bounds_grown((Bounds){centre, centre}, outer);
    uint32_t count = 0;
    for (uint32_t first = 0; first < circles->count; first += SCAN_ROADS) {
        if (!bounds_overlap(ring, circles->blocks[first / SCAN_ROADS])) {
            continue;
        }
        uint32_t length = circles->count - first < SCAN_ROADS ? circles->count - first : SCAN_ROADS;
        for (uint32_t bits = bits_in_ring(circles, first, length, centre, inner, outer); bits;
             bits &= bits - 1) {
            roads[count++] = first + (uint32_t)__builtin_ctz(bits);
        }
    }
    return count;
}
