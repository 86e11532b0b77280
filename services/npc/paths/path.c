// Paths: searches that do not start from a known place.
#include "services/npc/paths/path.h"

#include "common/memory.h"

PathPlace path_nearest(const PathPoints *store, const Path *path, Vec2 position, float *distance) {
    const PathPoint *points = path_points(store, path);
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t segment = 0; segment < path->segments; segment++) {
        Vec2 from = points[segment].position, to = points[segment + 1].position;
        float squared =
            vec_distance_squared(position, vec_mix(from, to, segment_nearest_share(from, to, position)));
        if (squared < least) {
            least = squared;
            best = segment;
        }
    }
    *distance = sqrtf(least);
    return path_beside(points, best, position);
}

Path path_add_reversed(PathPoints *store, const Path *path) {
    Path reversed = *path;
    reversed.first_point = (uint32_t)store->count;
    store->items =
        memory_reserve(store->items, &store->capacity, store->count + path->segments + 1, sizeof(PathPoint));
    for (uint32_t i = 0; i <= path->segments; i++) {
        PathPoint point = path_points(store, path)[path->segments - i];
        point.along = path->length - point.along;
        store->items[store->count++] = point;
    }
    return reversed;
}

uint32_t totals_find(const double *totals, uint32_t count, double share, float *rest) {
    double wanted = share * totals[count - 1];
    uint32_t low = 0, high = count - 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (totals[middle] > wanted) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    double before = low > 0 ? totals[low - 1] : 0;
    *rest = totals[low] > before ? (float)((wanted - before) / (totals[low] - before)) : 0;
    return low;
}
