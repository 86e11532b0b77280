// Checks a city's tables, so that no query on them can read astray or divide by zero.
#include "common/city/index.h"
#include "common/memory.h"

#include <stdlib.h>

// Keeps twice any count, and the indexes' listings, within 32 bits.
enum { MOST_ROWS = 1 << 26 };
#define LENGTH_TOLERANCE 0.01F

static bool refuse(Error *error, const char *table, uint32_t row, const char *fault) {
    return fail(error, EXIT_USAGE, "the map's %s %u %s", table, row, fault);
}

static bool check_table(const Table *table, const char *name, Error *error) {
    if (table->count > MOST_ROWS) {
        return fail(error, EXIT_USAGE, "the map has %u %s; the limit is %d", table->count, name, MOST_ROWS);
    }
    for (uint32_t column = 0; column < table->schema->column_count; column++) {
        if (table->schema->columns[column].type != COLUMN_f32) {
            continue;
        }
        const float *values = table_column(table, column);
        for (uint32_t row = 0; row < table->count; row++) {
            if (!(fabsf(values[row]) <= MAX_COORDINATE)) {
                return fail(error, EXIT_USAGE, "row %u of the map's %s has %s %g; the limit is %.0f", row,
                            name, table->schema->columns[column].name, values[row], MAX_COORDINATE);
            }
        }
    }
    return true;
}

static bool same_place(Vec2 a, Vec2 b) {
    return a.x == b.x && a.y == b.y;
}

static const char *line_fault(const City *city, uint32_t row, RoadsRow road) {
    const RoadPoints *points = &city->points;
    uint32_t last = road.first_point + road.point_count - 1;
    if (!same_place(road_point_position(points, road.first_point), junction_position(city, road.from)) ||
        !same_place(road_point_position(points, last), junction_position(city, road.to))) {
        return "does not run from its first junction to its second";
    }
    for (uint32_t point = road.first_point; point <= last; point++) {
        if (points->road[point] != row ||
            !bounds_hold(city_bounds(city), road_point_position(points, point))) {
            return "has a point that is another road's, or out of bounds";
        }
    }
    for (uint32_t point = road.first_point; point < last; point++) {
        float length =
            vec_distance(road_point_position(points, point), road_point_position(points, point + 1));
        float step = points->along[point + 1] - points->along[point];
        if (length <= 0 || step < 0 || fabsf(step - length) > LENGTH_TOLERANCE * (10 + length)) {
            return "has a repeated point, or a wrong distance along it";
        }
    }
    bool measured = points->along[road.first_point] == 0 && points->along[last] == road.length;
    return measured && road.length > 0 ? NULL : "has the wrong length";
}

static const char *road_fault(const City *city, uint32_t row, uint32_t first_point) {
    RoadsRow road = roads_get(&city->roads, row);
    if (road.from >= city->junctions.count || road.to >= city->junctions.count) {
        return "ends at a junction that does not exist";
    }
    if (road.first_point != first_point || road.point_count < 2 ||
        road.point_count > city->points.count - first_point) {
        return "does not have the next two or more points";
    }
    if (road.lanes_forward < 1 || road.lanes_forward > MAX_LANES || road.lanes_backward > MAX_LANES) {
        return "has no lane forward, or too many lanes";
    }
    if (road.limit <= 0 || road.half_width <= 0) {
        return "has no speed limit or no width";
    }
    if (road.rank > RANK_HIGHWAY || (road.flags & ~(ROAD_CONNECTED | ROAD_PAVEMENT))) {
        return "has an unknown rank or flag";
    }
    return line_fault(city, row, road);
}

static bool check_roads(const City *city, Error *error) {
    uint32_t next_point = 0;
    for (uint32_t row = 0; row < city->roads.count; row++) {
        const char *fault = road_fault(city, row, next_point);
        if (fault) {
            return refuse(error, "road", row, fault);
        }
        next_point += city->roads.point_count[row];
    }
    return next_point == city->points.count || refuse(error, "point", next_point, "is on no road");
}

static bool check_junctions(const City *city, Error *error) {
    bool *used = memory_zeroed(city->junctions.count, sizeof *used);
    for (uint32_t road = 0; road < city->roads.count; road++) {
        used[city->roads.from[road]] = used[city->roads.to[road]] = true;
    }
    uint32_t junction = 0;
    while (junction < city->junctions.count && used[junction]) {
        junction++;
    }
    free(used);
    return junction == city->junctions.count || refuse(error, "junction", junction, "is on no road");
}

static bool check_road_rules(const City *city, Error *error) {
    const RoadRules *rules = &city->road_rules;
    for (uint32_t row = 0; row < rules->count; row++) {
        if (rules->road[row] >= city->roads.count || (row > 0 && rules->road[row] <= rules->road[row - 1])) {
            return refuse(error, "road rule", row, "is for no road, or is out of order");
        }
        if (rules->limit_backward[row] <= 0 || rules->police_only[row] > 1) {
            return refuse(error, "road rule", row, "has no speed limit, or a flag that is not 0 or 1");
        }
    }
    return true;
}

static bool check_barriers(const City *city, Error *error) {
    const Barriers *barriers = &city->barriers;
    for (uint32_t row = 0; row < barriers->count; row++) {
        uint32_t junction = barriers->junction[row];
        if (junction >= city->junctions.count || (row > 0 && junction <= barriers->junction[row - 1])) {
            return refuse(error, "barrier", row, "is at no junction, or is out of order");
        }
        if (barriers->setback[row] < 0) {
            return refuse(error, "barrier", row, "has a setback below 0");
        }
    }
    return true;
}

static bool check_rings(const City *city, const Rings *rings, const char *name, uint32_t *next_corner,
                        Error *error) {
    for (uint32_t row = 0; row < rings->count; row++) {
        RingsRow ring = rings_get(rings, row);
        if (row == 0 ? ring.building != 0 : ring.building - rings->building[row - 1] > 1) {
            return refuse(error, name, row, "is numbered out of order");
        }
        if (ring.first_corner != *next_corner || ring.corner_count < 3 ||
            ring.corner_count > city->corners.count - *next_corner) {
            return refuse(error, name, row, "does not have the next three or more corners");
        }
        *next_corner += ring.corner_count;
    }
    return true;
}

static bool check_outlines(const City *city, Error *error) {
    uint32_t next_corner = 0;
    if (!check_rings(city, &city->rings, "ring", &next_corner, error)) {
        return false;
    }
    for (uint32_t corner = 0; corner < next_corner; corner++) {
        if (!bounds_hold(city_bounds(city), city_point(&city->corners, corner))) {
            return refuse(error, "corner", corner, "is out of bounds");
        }
    }
    return check_rings(city, &city->parks, "park ring", &next_corner, error) &&
           (next_corner == city->corners.count || refuse(error, "corner", next_corner, "is in no ring"));
}

bool city_check(const City *city, Error *error) {
    for (size_t slot = 0; slot < CITY_TABLE_COUNT; slot++) {
        if (!check_table(table_at(city, &CITY_TABLES[slot]), CITY_TABLES[slot].name, error)) {
            return false;
        }
    }
    const CityFacts *facts = &city->facts;
    if (facts->count != 1 || facts->min_x[0] > facts->max_x[0] || facts->min_y[0] > facts->max_y[0] ||
        facts->drives_on_left[0] > 1 || facts->from_osm[0] > 1) {
        return fail(error, EXIT_USAGE,
                    "the map's facts must be one row, with bounds in order and flags of 0 or 1");
    }
    for (uint32_t garage = 0; garage < city->garages.count; garage++) {
        if (city->garages.radius[garage] <= 0) {
            return refuse(error, "garage", garage, "has no radius");
        }
    }
    return check_roads(city, error) && check_junctions(city, error) && check_outlines(city, error) &&
           check_road_rules(city, error) && check_barriers(city, error);
}
