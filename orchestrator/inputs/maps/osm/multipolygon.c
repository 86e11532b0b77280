// Walks along a multipolygon's edges, and makes a ring each time that the walk meets itself.
#include "orchestrator/inputs/maps/osm/multipolygon.h"

#include "common/memory.h"
#include "orchestrator/inputs/maps/sites.h"

#include <stdlib.h>

// Edge e has the ends 2e and 2e + 1.
typedef struct {
    size_t end_count;
    Vec2 *points;        // by end
    uint32_t *sites;     // by end
    uint32_t *next_end;  // by end: another at the same site, or NO_ROW
    uint32_t *first_end; // by site
    bool *is_used;       // by edge
    uint32_t *ring;      // by edge: one more than its ring, if it has one
    uint32_t *path;      // the ends from which the walk set out, less those that are in rings
    uint32_t *step;      // by site: one more than its place in the path, if it is on it
} EdgeWalk;

typedef struct {
    uint64_t sites;
    uint32_t edge;
} EdgeKey;

static int compare_keys(const void *one, const void *other) {
    const EdgeKey *a = one, *b = other;
    return a->sites != b->sites ? (a->sites > b->sites) - (a->sites < b->sites)
                                : (a->edge > b->edge) - (a->edge < b->edge);
}

static void drop_shared_edges(EdgeWalk *walk) {
    size_t count = walk->end_count / 2;
    EdgeKey *keys = memory_zeroed(count, sizeof *keys);
    for (size_t edge = 0; edge < count; edge++) {
        uint64_t from = walk->sites[2 * edge], to = walk->sites[2 * edge + 1];
        keys[edge] = (EdgeKey){from < to ? from << 32 | to : to << 32 | from, (uint32_t)edge};
        walk->is_used[edge] = from == to;
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t row = 1; row < count; row++) {
        if (keys[row].sites == keys[row - 1].sites && !walk->is_used[keys[row - 1].edge]) {
            walk->is_used[keys[row].edge] = walk->is_used[keys[row - 1].edge] = true;
        }
    }
    free(keys);
}

static EdgeWalk walk_start(const MemberEdge *edges, size_t count) {
    EdgeWalk walk = {.end_count = 2 * count,
                     .points = memory_zeroed(2 * count, sizeof(Vec2)),
                     .next_end = memory_zeroed(2 * count, sizeof(uint32_t)),
                     .first_end = memory_zeroed(2 * count, sizeof(uint32_t)),
                     .is_used = memory_zeroed(count, sizeof(bool)),
                     .ring = memory_zeroed(count, sizeof(uint32_t)),
                     .path = memory_zeroed(count, sizeof(uint32_t)),
                     .step = memory_zeroed(2 * count, sizeof(uint32_t))};
    for (size_t end = 0; end < walk.end_count; end++) {
        walk.points[end] = edges[end / 2].ends[end % 2];
        walk.first_end[end] = NO_ROW;
    }
    walk.sites = sites_number(walk.points, walk.end_count);
    for (uint32_t end = 0; end < walk.end_count; end++) {
        walk.next_end[end] = walk.first_end[walk.sites[end]];
        walk.first_end[walk.sites[end]] = end;
    }
    drop_shared_edges(&walk);
    return walk;
}

static void walk_free(EdgeWalk *walk) {
    free(walk->points);
    free(walk->sites);
    free(walk->next_end);
    free(walk->first_end);
    free(walk->is_used);
    free(walk->ring);
    free(walk->path);
    free(walk->step);
}

// Keeps to the same way if it can, so that rings that touch do not cross. NO_ROW if no edge leads on.
static uint32_t end_to_leave_by(EdgeWalk *walk, uint32_t arrival) {
    uint32_t site = walk->sites[arrival], onward = arrival % 2 ? arrival + 1 : arrival - 1;
    if (onward < walk->end_count && walk->sites[onward] == site && !walk->is_used[onward / 2]) {
        return onward;
    }
    uint32_t *end = &walk->first_end[site];
    while (*end != NO_ROW && walk->is_used[*end / 2]) {
        *end = walk->next_end[*end];
    }
    return *end;
}

static void add_ring(EdgeWalk *walk, uint32_t first_step, uint32_t step_count, Shape *shape) {
    for (const uint32_t *end = walk->path + first_step; end < walk->path + step_count; end++) {
        shape_add_point(shape, (Point){walk->points[*end].x, walk->points[*end].y});
        walk->step[walk->sites[*end]] = 0;
        walk->ring[*end / 2] = (uint32_t)shape->ring_count + 1;
    }
    shape_close_ring(shape);
}

// Whether the walk comes back to where it began.
static bool walk_from(EdgeWalk *walk, uint32_t end, Shape *shape) {
    for (uint32_t length = 0; end != NO_ROW; end = end_to_leave_by(walk, end ^ 1)) {
        walk->is_used[end / 2] = true;
        walk->path[length++] = end;
        walk->step[walk->sites[end]] = length;
        uint32_t met = walk->step[walk->sites[end ^ 1]];
        if (met) {
            add_ring(walk, met - 1, length, shape);
            length = met - 1;
        }
        if (length == 0) {
            return true;
        }
    }
    return false;
}

bool multipolygon_join(const MemberEdge *edges, size_t count, Shape *shape, bool *is_on_outline) {
    EdgeWalk walk = walk_start(edges, count);
    bool ok = true;
    for (uint32_t edge = 0; ok && edge < count; edge++) {
        ok = walk.is_used[edge] || (walk_from(&walk, 2 * edge, shape) && shape->ring_count <= MOST_RINGS);
    }
    if (ok) {
        shape_orient_by_depth(shape);
    }
    bool is_hole[MOST_RINGS];
    for (size_t ring = 0; ok && ring < shape->ring_count; ring++) {
        is_hole[ring] = shape_ring_area(shape, ring) < 0;
    }
    for (size_t edge = 0; ok && edge < count; edge++) {
        is_on_outline[edges[edge].member] |= walk.ring[edge] && !is_hole[walk.ring[edge] - 1];
    }
    walk_free(&walk);
    return ok;
}
