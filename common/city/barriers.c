// Questions about what stops a car: barriers, and on the ground the walls of buildings too.
#include "common/city/barriers.h"

#include "common/city/index.h"
#include "common/city/outline.h"

typedef struct {
    const Barriers *barriers;
    int layer;
    WallVisitor *visit;
    void *context;
} BarrierVisit;

static inline bool pass_sides_on(uint32_t row, void *context) {
    const BarrierVisit *visit = context;
    BarriersRow barrier = barriers_get(visit->barriers, row);
    if (barrier.layer == visit->layer) {
        Vec2 from = vec(barrier.from_x, barrier.from_y), to = vec(barrier.to_x, barrier.to_y);
        visit->visit((Wall){from, to, NO_ROW}, visit->context);
        visit->visit((Wall){to, from, NO_ROW}, visit->context);
    }
    return true;
}

static void visit_barriers(const City *city, Patch patch, int layer, WallVisitor *visit, void *context) {
    if (city->barriers.count > 0) {
        cells_visit(&city->index->barriers, patch, pass_sides_on,
                    &(BarrierVisit){&city->barriers, layer, visit, context});
    }
}

void city_visit_obstacles(const City *city, Vec2 from, Vec2 to, int layer, float reach, WallVisitor *visit,
                          void *context) {
    if (layer == 0) {
        city_visit_walls(city, from, to, reach, visit, context);
    }
    visit_barriers(city, (Patch){.from = from, .to = to, .reach = reach}, layer, visit, context);
}

typedef struct {
    Vec2 from, to;
    WallHit first;
} BarrierRay;

static void shorten_ray(Wall wall, void *context) {
    BarrierRay *ray = context;
    float share;
    if (vec_cross(vec_sub(wall.to, wall.from), vec_sub(ray->to, ray->from)) > 0 &&
        segments_cross(ray->from, ray->to, wall.from, wall.to, &share) && share < ray->first.share) {
        ray->first = (WallHit){wall, share};
    }
}

bool city_first_barrier(const City *city, Vec2 from, Vec2 to, int layer, WallHit *hit) {
    BarrierRay ray = {from, to, {.share = INFINITY}};
    visit_barriers(city, (Patch){.from = from, .to = to}, layer, shorten_ray, &ray);
    if (ray.first.share == INFINITY) {
        return false;
    }
    *hit = ray.first;
    return true;
}

bool city_first_obstacle(const City *city, Vec2 from, Vec2 to, int layer, WallHit *hit) {
    bool hits_wall = layer == 0 && city_first_wall(city, from, to, hit);
    WallHit barrier;
    if (!city_first_barrier(city, from, to, layer, &barrier)) {
        return hits_wall;
    }
    if (!hits_wall || barrier.share < hit->share) {
        *hit = barrier;
    }
    return true;
}

typedef struct {
    Vec2 point;
    float squared; // of the reach
    Wall *walls;
    uint32_t count, room;
} Near;

static void list_once(Wall wall, void *context) {
    Near *near = context;
    if (near->count == near->room ||
        point_to_segment_squared(near->point, wall.from, wall.to) > near->squared) {
        return;
    }
    for (const Wall *listed = near->walls; listed < near->walls + near->count; listed++) {
        if (vec_distance_squared(listed->from, wall.from) == 0 &&
            vec_distance_squared(listed->to, wall.to) == 0) {
            return;
        }
    }
    near->walls[near->count++] = wall;
}

uint32_t city_obstacles_near(const City *city, Vec2 point, int layer, float reach, Wall *walls,
                             uint32_t room) {
    Near near = {point, reach * reach, walls,
                 layer == 0 ? city_walls_near(city, point, reach, walls, room) : 0, room};
    visit_barriers(city, patch_around(point, reach), layer, list_once, &near);
    return near.count;
}

static void narrow_reach(Wall wall, void *context) {
    Near *near = context;
    near->squared = float_min(near->squared, point_to_segment_squared(near->point, wall.from, wall.to));
}

float city_barrier_clearance(const City *city, Vec2 point, int layer, float reach) {
    Near near = {.point = point, .squared = reach * reach};
    visit_barriers(city, patch_around(point, reach), layer, narrow_reach, &near);
    return near.squared < reach * reach ? sqrtf(near.squared) : reach;
}
