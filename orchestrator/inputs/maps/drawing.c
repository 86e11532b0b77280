// Writes a city in the drawn form.
#include "common/memory.h"
#include "orchestrator/inputs/maps/compile.h"
#include "orchestrator/inputs/maps/describe.h"
#include "orchestrator/inputs/maps/sites.h"

#include <stdlib.h>

// 12.34 rather than 12.3400002, where that is the same float.
static json_t *number(float value) {
    double brief = round((double)value * 100) / 100;
    return json_real((float)brief == value ? brief : value);
}

static json_t *point(float x, float y) {
    return json_pack("[oo]", number(x), number(y));
}

static json_t *points(const float *x, const float *y, uint32_t first, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t row = first; row < first + count; row++) {
        json_array_append_new(list, point(x[row], y[row]));
    }
    return list;
}

static json_t *road(const City *city, uint32_t row) {
    RoadStyle style = road_style_of(city, row);
    json_t *line =
        points(city->points.x, city->points.y, city->roads.first_point[row], city->roads.point_count[row]);
    return json_pack("{so so sb si si ss so* so* so*}", "points", line, "limit", number(style.limit),
                     "oneway", style.oneway, "lanes", style.lanes, "layer", style.layer, "rank",
                     RANK_NAMES[style.rank], "limit_backward",
                     style.limit_backward > 0 ? number(style.limit_backward) : NULL, "lanes_backward",
                     style.lanes_backward > 0 ? json_integer(style.lanes_backward) : NULL, "police_only",
                     style.police_only ? json_true() : NULL);
}

// Each once, however many roads end at it. NULL if there are none.
static json_t *barriers(const City *city) {
    uint32_t count = city->barriers.count;
    if (count == 0) {
        return NULL;
    }
    Vec2 *places = memory_zeroed(count, sizeof *places);
    for (uint32_t row = 0; row < count; row++) {
        places[row] = junction_position(city, city->barriers.junction[row]);
    }
    uint32_t *sites = sites_number(places, count);
    json_t *list = json_array();
    for (uint32_t row = 0; row < count; row++) {
        if (sites[row] == json_array_size(list)) {
            json_array_append_new(list, point(places[row].x, places[row].y));
        }
    }
    free(sites);
    free(places);
    return list;
}

static json_t *outline(const City *city, const Rings *rings, uint32_t ring) {
    return points(city->corners.x, city->corners.y, rings->first_corner[ring], rings->corner_count[ring]);
}

static json_t *building(const City *city, uint32_t first_ring) {
    uint32_t end = rings_end(&city->rings, first_ring);
    if (end == first_ring + 1) {
        return outline(city, &city->rings, first_ring);
    }
    json_t *holes = json_array();
    for (uint32_t ring = first_ring + 1; ring < end; ring++) {
        json_array_append_new(holes, outline(city, &city->rings, ring));
    }
    return json_pack("{so so}", "outline", outline(city, &city->rings, first_ring), "holes", holes);
}

json_t *map_drawing(const City *city) {
    json_t *roads = json_array(), *buildings = json_array(), *garages = json_array(), *parks = json_array();
    for (uint32_t row = 0; row < city->roads.count; row++) {
        json_array_append_new(roads, road(city, row));
    }
    for (uint32_t ring = 0; ring < city->rings.count; ring = rings_end(&city->rings, ring)) {
        json_array_append_new(buildings, building(city, ring));
    }
    for (uint32_t row = 0; row < city->garages.count; row++) {
        GaragesRow garage = garages_get(&city->garages, row);
        json_array_append_new(
            garages, json_pack("{so so}", "at", point(garage.x, garage.y), "radius", number(garage.radius)));
    }
    for (uint32_t ring = 0; ring < city->parks.count; ring++) {
        json_array_append_new(parks, outline(city, &city->parks, ring));
    }
    return json_pack("{so so so so so so* so*}", "roads", roads, "buildings", buildings, "garages", garages,
                     "spawns", points(city->spawns.x, city->spawns.y, 0, city->spawns.count), "parks", parks,
                     "barriers", barriers(city), "openstreetmap",
                     city->facts.from_osm[0] ? json_true() : NULL);
}
