// Adding roads and outlines to a draft.
#include "orchestrator/inputs/maps/draft.h"

#include "common/memory.h"

#include <stdlib.h>

// Points nearer than this count as a repeat.
#define SHORTEST_EDGE 0.001F

const char *const RANK_NAMES[] = {"alley", "street", "avenue", "highway", NULL};

static const TableSlot DRAFT_TABLES[] = {
    TABLE_SLOT(Draft, rings, rings),         TABLE_SLOT(Draft, parks, rings),
    TABLE_SLOT(Draft, corners, city_points), TABLE_SLOT(Draft, garages, garages),
    TABLE_SLOT(Draft, spawns, city_points),  TABLE_SLOT(Draft, barriers, city_points),
};

void draft_init(Draft *draft) {
    *draft = (Draft){0};
    tables_init(draft, DRAFT_TABLES, COUNT_OF(DRAFT_TABLES));
}

void draft_free(Draft *draft) {
    free(draft->roads);
    free(draft->points);
    tables_free(draft, DRAFT_TABLES, COUNT_OF(DRAFT_TABLES));
    draft_init(draft);
}

static bool repeats(Vec2 a, Vec2 b) {
    return vec_distance_squared(a, b) < SHORTEST_EDGE * SHORTEST_EDGE;
}

bool draft_add_road(Draft *draft, const Vec2 *points, size_t count, RoadStyle style) {
    size_t first = draft->point_count;
    size_t end = first;
    draft->points = memory_reserve(draft->points, &draft->point_capacity, first + count, sizeof *points);
    for (size_t point = 0; point < count; point++) {
        if (end == first || !repeats(draft->points[end - 1], points[point])) {
            draft->points[end++] = points[point];
        }
    }
    if (end - first < 2) {
        return false;
    }
    draft->point_count = end;
    MEMORY_APPEND(draft->roads, draft->road_count, draft->road_capacity,
                  (DraftRoad){(uint32_t)first, (uint32_t)(end - first), style});
    return true;
}

double outline_area(const Vec2 *outline, size_t count) {
    double twice = 0;
    for (size_t corner = 2; corner < count; corner++) {
        Vec2 a = vec_sub(outline[corner - 1], outline[0]);
        Vec2 b = vec_sub(outline[corner], outline[0]);
        twice += (double)a.x * b.y - (double)a.y * b.x;
    }
    return twice / 2;
}

static bool add_ring(Draft *draft, Rings *rings, bool is_hole, const Vec2 *outline, size_t count) {
    while (count > 1 && repeats(outline[count - 1], outline[0])) {
        count--;
    }
    double area = outline_area(outline, count);
    bool reversed = (area < 0) != is_hole;
    CityPoints *corners = &draft->corners;
    uint32_t first = corners->count;
    for (size_t step = 0; step < count; step++) {
        Vec2 corner = outline[reversed ? count - 1 - step : step];
        if (corners->count == first || !repeats(city_point(corners, corners->count - 1), corner)) {
            city_points_add(corners, (CityPointsRow){corner.x, corner.y});
        }
    }
    if (area == 0 || corners->count - first < 3) {
        table_resize(&corners->table, first);
        return false;
    }
    uint32_t number = rings->count ? rings->building[rings->count - 1] + !is_hole : 0;
    rings_add(rings, (RingsRow){number, first, corners->count - first});
    return true;
}

bool draft_add_building(Draft *draft, const Vec2 *outline, size_t count) {
    return add_ring(draft, &draft->rings, false, outline, count);
}

bool draft_add_hole(Draft *draft, const Vec2 *outline, size_t count) {
    return draft->rings.count > 0 && add_ring(draft, &draft->rings, true, outline, count);
}

bool draft_add_park(Draft *draft, const Vec2 *outline, size_t count) {
    return add_ring(draft, &draft->parks, false, outline, count);
}
