// A city's life: empty tables, then opened with its indexes, then freed.
#include "common/city/index.h"
#include "common/memory.h"

#include <stdlib.h>

#define SEGMENT_CELL 32.0F
#define WALL_CELL 16.0F
#define BUILDING_CELL 64.0F
#define BARRIER_CELL 32.0F

const TableSlot CITY_TABLES[] = {
    TABLE_SLOT(City, facts, city_facts),  TABLE_SLOT(City, junctions, junctions),
    TABLE_SLOT(City, roads, roads),       TABLE_SLOT(City, points, road_points),
    TABLE_SLOT(City, rings, rings),       TABLE_SLOT(City, corners, city_points),
    TABLE_SLOT(City, garages, garages),   TABLE_SLOT(City, spawns, city_points),
    TABLE_SLOT(City, parks, rings),       TABLE_SLOT(City, road_rules, road_rules),
    TABLE_SLOT(City, barriers, barriers),
};
const size_t CITY_TABLE_COUNT = COUNT_OF(CITY_TABLES);

void city_init(City *city) {
    *city = (City){0};
    tables_init(city, CITY_TABLES, CITY_TABLE_COUNT);
}

static void list_exits(City *city) {
    uint32_t way_count = 2 * city->roads.count;
    city->first_exit = memory_zeroed(city->junctions.count + 1, sizeof *city->first_exit);
    city->exits = memory_zeroed(way_count, sizeof *city->exits);
    for (Way way = 0; way < way_count; way++) {
        city->first_exit[way_start(city, way)]++;
    }
    for (uint32_t junction = 0; junction < city->junctions.count; junction++) {
        city->first_exit[junction + 1] += city->first_exit[junction];
    }
    for (Way way = way_count; way-- > 0;) {
        city->exits[--city->first_exit[way_start(city, way)]] = way;
    }
}

static void list_limits(City *city) {
    city->way_limits = memory_zeroed(2 * (size_t)city->roads.count, sizeof *city->way_limits);
    for (Way way = 0; way < 2 * city->roads.count; way++) {
        city->way_limits[way] = city->roads.limit[way_road(way)];
    }
    for (uint32_t row = 0; row < city->road_rules.count; row++) {
        city->way_limits[way_reversed(2 * city->road_rules.road[row])] = city->road_rules.limit_backward[row];
    }
}

// Returns how many walls there are: the corners of parks come after theirs.
static uint32_t link_walls(City *city) {
    uint32_t count = city->parks.count ? city->parks.first_corner[0] : city->corners.count;
    city->index->links = memory_zeroed(count, sizeof(WallLink));
    for (uint32_t row = 0; row < city->rings.count; row++) {
        RingsRow ring = rings_get(&city->rings, row);
        uint32_t end = ring.first_corner + ring.corner_count;
        for (uint32_t corner = ring.first_corner; corner < end; corner++) {
            city->index->links[corner] =
                (WallLink){corner + 1 < end ? corner + 1 : ring.first_corner, ring.building};
        }
    }
    return count;
}

bool city_segment_patch(const void *source, uint32_t point, Patch *patch) {
    const RoadPoints *points = &((const City *)source)->points;
    if (point + 1 == points->count || points->road[point + 1] != points->road[point]) {
        return false;
    }
    *patch =
        (Patch){.from = road_point_position(points, point), .to = road_point_position(points, point + 1)};
    return true;
}

static bool wall_patch(const void *source, uint32_t corner, Patch *patch) {
    const City *city = source;
    *patch = (Patch){.from = city_point(&city->corners, corner),
                     .to = city_point(&city->corners, city->index->links[corner].next_corner)};
    return true;
}

static void list_wall_ends(City *city) {
    const Cells *walls = &city->index->walls;
    city->index->listed_walls = memory_zeroed(walls->item_count, sizeof(WallEnds));
    city->index->listed_buildings = memory_zeroed(walls->item_count, sizeof(uint32_t));
    for (uint32_t entry = 0; entry < walls->item_count; entry++) {
        Patch wall;
        wall_patch(city, walls->items[entry], &wall);
        city->index->listed_walls[entry] = (WallEnds){wall.from, wall.to};
        city->index->listed_buildings[entry] = city->index->links[walls->items[entry]].building;
    }
}

static bool building_patch(const void *source, uint32_t first_ring, Patch *patch) {
    const City *city = source;
    const Rings *rings = &city->rings;
    if (first_ring > 0 && rings->building[first_ring - 1] == rings->building[first_ring]) {
        return false;
    }
    uint32_t last_ring = rings_end(rings, first_ring) - 1;
    uint32_t end = rings->first_corner[last_ring] + rings->corner_count[last_ring];
    Bounds box = NO_BOUNDS;
    for (uint32_t corner = rings->first_corner[first_ring]; corner < end; corner++) {
        box = bounds_with(box, city_point(&city->corners, corner));
    }
    *patch = (Patch){.from = box.low, .to = box.high, .is_box = true};
    return true;
}

static bool barrier_patch(const void *source, uint32_t row, Patch *patch) {
    BarriersRow barrier = barriers_get(source, row);
    *patch = (Patch){.from = vec(barrier.from_x, barrier.from_y), .to = vec(barrier.to_x, barrier.to_y)};
    return vec_distance_squared(patch->from, patch->to) > 0;
}

static void free_indexes(City *city) {
    if (city->index) {
        cells_free(&city->index->segments);
        cells_free(&city->index->walls);
        wall_bits_free(&city->index->wall_bits);
        cells_free(&city->index->buildings);
        cells_free(&city->index->barriers);
        free(city->index->links);
        free(city->index->listed_walls);
        free(city->index->listed_buildings);
        free(city->index->first_directions);
    }
    free(city->index);
    free(city->first_exit);
    free(city->exits);
    free(city->way_limits);
    city->way_limits = NULL;
    city->index = NULL;
    city->first_exit = city->exits = NULL;
}

bool city_open(City *city, Error *error) {
    free_indexes(city);
    if (!city_check(city, error)) {
        return false;
    }
    list_exits(city);
    list_limits(city);
    city->index = memory_zeroed(1, sizeof *city->index);
    uint32_t wall_count = link_walls(city);
    cells_build(&city->index->segments, city, city->points.count, city_segment_patch, SEGMENT_CELL);
    cells_build(&city->index->walls, city, wall_count, wall_patch, WALL_CELL);
    cells_build(&city->index->buildings, city, city->rings.count, building_patch, BUILDING_CELL);
    cells_build(&city->index->barriers, &city->barriers, city->barriers.count, barrier_patch, BARRIER_CELL);
    wall_bits_build(&city->index->wall_bits, city, wall_count, wall_patch);
    list_wall_ends(city);
    city_list_directions(city);
    return true;
}

void city_free(City *city) {
    free_indexes(city);
    tables_free(city, CITY_TABLES, CITY_TABLE_COUNT);
}
