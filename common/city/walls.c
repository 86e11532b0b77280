// Questions about a city's buildings: sight, shelter and collisions.
#include "common/city/walls.h"

#include "common/city/index.h"
#include "common/city/outline.h"

#define WIDEST_SLANT 24.0F

static inline Wall wall_from(const City *city, uint32_t corner) {
    WallLink link = city->index->links[corner];
    return (Wall){city_point(&city->corners, corner), city_point(&city->corners, link.next_corner),
                  link.building};
}

static inline Wall wall_listed(const City *city, uint32_t entry) {
    WallEnds ends = city->index->listed_walls[entry];
    return (Wall){ends.from, ends.to, city->index->listed_buildings[entry]};
}

bool city_is_surely_clear(const City *city, Vec2 from, Vec2 to, float reach) {
    // The bitmap costs by the row, so a long, slanting line is quicker to try against the walls.
    return float_min(fabsf(to.x - from.x), fabsf(to.y - from.y)) < WIDEST_SLANT &&
           wall_bits_are_clear(&city->index->wall_bits, from, to, reach);
}

// The two walls of a corner work out its side of the line alike, so no line slips between them.
static inline bool wall_crosses(WallEnds wall, Vec2 from, Vec2 span, float *share) {
    float first_side = vec_cross(span, vec_sub(wall.from, from));
    float second_side = vec_cross(span, vec_sub(wall.to, from));
    if (first_side * second_side > 0 || first_side == second_side) {
        return false;
    }
    *share = vec_cross(vec_sub(wall.from, from), vec_sub(wall.to, wall.from)) / (second_side - first_side);
    return *share >= 0 && *share <= 1;
}

typedef struct {
    const WallEnds *walls;
    Vec2 from, span;
    float share;
    uint32_t corner;
    WallEnds *cover;
} WallRay;

SWEEP bool ray_passes(const Cells *cells, uint32_t tile, uint32_t first, uint32_t last, void *context) {
    WallRay *ray = context;
    const uint32_t *starts = cells->starts + cells->tiles[tile];
    for (uint32_t entry = starts[first], end = starts[last + 1]; entry < end; entry++) {
        float share;
        if (wall_crosses(ray->walls[entry], ray->from, ray->span, &share)) {
            *ray->cover = ray->walls[entry];
            return false;
        }
    }
    return true;
}

// Rounding can make a far wall that is in line seem to cross, though no sweep would come to it.
static inline bool boxes_meet(WallEnds wall, Vec2 from, Vec2 to) {
    return bounds_overlap(bounds_with((Bounds){wall.from, wall.from}, wall.to),
                          bounds_with((Bounds){from, from}, to));
}

bool city_line_is_clear_of(const City *city, Vec2 from, Vec2 to, WallEnds *cover) {
    WallRay ray = {
        .walls = city->index->listed_walls, .from = from, .span = vec_sub(to, from), .cover = cover};
    return !(wall_crosses(*cover, from, ray.span, &ray.share) && boxes_meet(*cover, from, to)) &&
           (city_is_surely_clear(city, from, to, 0) ||
            cells_sweep(&city->index->walls, (Patch){.from = from, .to = to}, ray_passes, &ray));
}

bool city_line_is_clear(const City *city, Vec2 from, Vec2 to) {
    return city_line_is_clear_of(city, from, to, &(WallEnds){0});
}

SWEEP bool shorten_ray(const Cells *cells, uint32_t tile, uint32_t first, uint32_t last, void *context) {
    WallRay *ray = context;
    const uint32_t *starts = cells->starts + cells->tiles[tile];
    for (uint32_t entry = starts[first], end = starts[last + 1]; entry < end; entry++) {
        float share;
        if (wall_crosses(ray->walls[entry], ray->from, ray->span, &share) &&
            (share < ray->share || (share == ray->share && cells->items[entry] < ray->corner))) {
            ray->share = share;
            ray->corner = cells->items[entry];
        }
    }
    return true;
}

bool city_first_wall(const City *city, Vec2 from, Vec2 to, WallHit *hit) {
    if (city_is_surely_clear(city, from, to, 0)) {
        return false;
    }
    WallRay ray = {city->index->listed_walls, from, vec_sub(to, from), 1, NO_ROW, NULL};
    cells_sweep(&city->index->walls, (Patch){.from = from, .to = to}, shorten_ray, &ray);
    if (ray.corner == NO_ROW) {
        return false;
    }
    *hit = (WallHit){wall_from(city, ray.corner), ray.share};
    return true;
}

typedef struct {
    const WallEnds *walls;
    Vec2 apex, near, far; // the last two are from the apex
    Vec2 across;          // a unit vector, square to `far`
    float margin;
} Triangle;

// Whether they lie apart along a unit vector. The wall is measured from the apex.
static inline bool is_apart(const Triangle *triangle, WallEnds wall, Vec2 axis) {
    float near = vec_dot(axis, triangle->near), far = vec_dot(axis, triangle->far);
    float from = vec_dot(axis, wall.from), to = vec_dot(axis, wall.to);
    return float_min(from, to) > float_max(float_max(near, far), 0) + triangle->margin ||
           float_max(from, to) < float_min(float_min(near, far), 0) - triangle->margin;
}

static bool is_apart_at_last(const Triangle *triangle, WallEnds wall) {
    return is_apart(triangle, wall, vec_left(triangle->across)) ||
           is_apart(triangle, wall, vec_left(vec_unit(triangle->near))) ||
           is_apart(triangle, wall, vec_left(vec_unit(vec_sub(triangle->far, triangle->near)))) ||
           is_apart(triangle, wall, vec_left(vec_unit(vec_sub(wall.to, wall.from))));
}

SWEEP bool misses_triangle(const Cells *cells, uint32_t tile, uint32_t first, uint32_t last, void *context) {
    const Triangle *triangle = context;
    const uint32_t *starts = cells->starts + cells->tiles[tile];
    for (uint32_t entry = starts[first], end = starts[last + 1]; entry < end; entry++) {
        WallEnds wall = {vec_sub(triangle->walls[entry].from, triangle->apex),
                         vec_sub(triangle->walls[entry].to, triangle->apex)};
        if (!is_apart(triangle, wall, triangle->across) && !is_apart_at_last(triangle, wall)) {
            return false;
        }
    }
    return true;
}

bool city_triangle_is_clear(const City *city, Vec2 apex, Vec2 near, Vec2 far, float margin) {
    if (vec_distance_squared(apex, near) > vec_distance_squared(apex, far)) {
        Vec2 nearer = far;
        far = near;
        near = nearer;
    }
    Triangle triangle = {city->index->listed_walls,
                         apex,
                         vec_sub(near, apex),
                         vec_sub(far, apex),
                         vec_left(vec_unit(vec_sub(far, apex))),
                         margin};
    Patch patch = {
        .from = apex, .to = far, .reach = sqrtf(point_to_segment_squared(near, apex, far)) + margin};
    return cells_sweep(&city->index->walls, patch, misses_triangle, &triangle);
}

bool city_can_see(const City *city, Vec2 from, int from_layer, Vec2 to, int to_layer) {
    return from_layer == to_layer && (from_layer < 0 || city_line_is_clear(city, from, to));
}

typedef struct {
    const City *city;
    Vec2 point;
    uint32_t building;
} Shelter;

static inline bool try_building(uint32_t first_ring, void *context) {
    Shelter *shelter = context;
    const Rings *rings = &shelter->city->rings;
    uint32_t last_ring = rings_end(rings, first_ring) - 1;
    uint32_t end = rings->first_corner[last_ring] + rings->corner_count[last_ring];
    bool inside = false;
    for (uint32_t corner = rings->first_corner[first_ring]; corner < end; corner++) {
        Wall wall = wall_from(shelter->city, corner);
        inside ^= edge_is_east_of(shelter->point, wall.from, wall.to);
    }
    if (inside && rings->building[first_ring] < shelter->building) {
        shelter->building = rings->building[first_ring];
    }
    return true;
}

uint32_t city_building_at(const City *city, Vec2 point) {
    Shelter shelter = {city, point, NO_ROW};
    cells_visit(&city->index->buildings, patch_around(point, 0), try_building, &shelter);
    return shelter.building;
}

typedef struct {
    const City *city;
    Vec2 point;
    float reach;
    Wall *walls;
    uint32_t count, room;
} WallList;

static inline bool is_listed(const WallList *list, Wall wall) {
    for (uint32_t place = list->count; place-- > 0;) {
        Wall other = list->walls[place];
        if (other.building == wall.building && vec_distance_squared(other.from, wall.from) == 0 &&
            vec_distance_squared(other.to, wall.to) == 0) {
            return true;
        }
    }
    return false;
}

static inline bool list_wall(uint32_t entry, void *context) {
    WallList *list = context;
    if (list->count == list->room) {
        return false;
    }
    Wall wall = wall_listed(list->city, entry);
    if (point_to_segment_squared(list->point, wall.from, wall.to) <= list->reach * list->reach &&
        !is_listed(list, wall)) {
        list->walls[list->count++] = wall;
    }
    return true;
}

uint32_t city_walls_near(const City *city, Vec2 point, float reach, Wall *walls, uint32_t room) {
    WallList list = {city, point, reach, walls, 0, room};
    cells_visit_entries(&city->index->walls, patch_around(point, reach), list_wall, &list);
    return list.count;
}

typedef struct {
    const City *city;
    Vec2 from, to;
    float squared;
} Gap;

static inline bool narrow_to_point(uint32_t entry, void *context) {
    Gap *gap = context;
    WallEnds wall = gap->city->index->listed_walls[entry];
    gap->squared = float_min(point_to_segment_squared(gap->from, wall.from, wall.to), gap->squared);
    return true;
}

float city_clearance(const City *city, Vec2 point, float reach) {
    if (city_is_surely_clear(city, point, point, reach)) {
        return reach;
    }
    Gap gap = {city, point, point, reach * reach};
    cells_visit_entries(&city->index->walls, patch_around(point, reach), narrow_to_point, &gap);
    return gap.squared < reach * reach ? sqrtf(gap.squared) : reach;
}

static inline bool narrow_to_line(uint32_t entry, void *context) {
    Gap *gap = context;
    WallEnds wall = gap->city->index->listed_walls[entry];
    float share;
    if (wall_crosses(wall, gap->from, vec_sub(gap->to, gap->from), &share)) {
        gap->squared = 0;
        return false;
    }
    // The wall's other end is the next wall's start, and is tried with that one.
    gap->squared = float_min(point_to_segment_squared(wall.from, gap->from, gap->to), gap->squared);
    gap->squared = float_min(point_to_segment_squared(gap->from, wall.from, wall.to), gap->squared);
    gap->squared = float_min(point_to_segment_squared(gap->to, wall.from, wall.to), gap->squared);
    return true;
}

float city_line_clearance(const City *city, Vec2 from, Vec2 to, float reach) {
    if (city_is_surely_clear(city, from, to, reach)) {
        return reach;
    }
    Gap gap = {city, from, to, reach * reach};
    cells_visit_entries(&city->index->walls, (Patch){.from = from, .to = to, .reach = reach}, narrow_to_line,
                        &gap);
    return gap.squared < reach * reach ? sqrtf(gap.squared) : reach;
}

typedef struct {
    const City *city;
    WallVisitor *visit;
    void *context;
} WallVisit;

static inline bool pass_wall_on(uint32_t entry, void *context) {
    const WallVisit *visit = context;
    visit->visit(wall_listed(visit->city, entry), visit->context);
    return true;
}

void city_visit_walls(const City *city, Vec2 from, Vec2 to, float reach, WallVisitor *visit, void *context) {
    if (city_is_surely_clear(city, from, to, reach)) {
        return;
    }
    cells_visit_entries(&city->index->walls, (Patch){.from = from, .to = to, .reach = reach}, pass_wall_on,
                        &(WallVisit){city, visit, context});
}

void city_fetch_line(const City *city, Vec2 from, Vec2 to) {
    wall_bits_fetch(&city->index->wall_bits, from, to);
}
