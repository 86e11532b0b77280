// Warnings about what in a map would silently spoil a run.
#include "orchestrator/inputs/maps/warnings.h"

#include "orchestrator/inputs/maps/compile.h"
#include "orchestrator/inputs/maps/crossings.h"

enum { MOST_OF_A_KIND = 5 };
// A wall that is drawn on the kerb is not on the road.
#define KERB_TOLERANCE 0.05F

static void warn_of_crossings(const City *city, FILE *out) {
    Crossing crossings[MOST_OF_A_KIND + 1];
    size_t count = crossings_find(city, crossings, MOST_OF_A_KIND + 1);
    for (size_t place = 0; place < count && place < MOST_OF_A_KIND; place++) {
        fprintf(out,
                "warning: roads cross at [%g, %g] on one layer without joining; give both that point, or "
                "put one on another layer\n",
                crossings[place].position.x, crossings[place].position.y);
    }
    if (count > MOST_OF_A_KIND) {
        fputs("warning: more roads cross without joining\n", out);
    }
}

static void warn_of_blocked_roads(const City *city, FILE *out) {
    uint32_t warned = 0;
    for (uint32_t road = 0; road < city->roads.count && warned < MOST_OF_A_KIND; road++) {
        float reach = city->roads.half_width[road] - KERB_TOLERANCE;
        if (city->roads.layer[road] == 0 && road_wall_clearance(city, road, reach) < reach) {
            Vec2 from = junction_position(city, city->roads.from[road]);
            Vec2 to = junction_position(city, city->roads.to[road]);
            fprintf(out, "warning: a building stands on the road from [%g, %g] to [%g, %g]\n", from.x, from.y,
                    to.x, to.y);
            warned++;
        }
    }
}

void map_warn_of_drawing(const City *city, FILE *out) {
    warn_of_crossings(city, out);
    warn_of_blocked_roads(city, out);
    if (city->spawns.count == 0) {
        fputs("warning: the map has no spawn, so an arrested player goes back to the start\n", out);
    }
}

static bool has_road_as_far(const City *city, Vec2 start, float distance) {
    for (uint32_t point = 0; point < city->points.count; point++) {
        if (vec_distance(start, road_point_position(&city->points, point)) >= distance) {
            return true;
        }
    }
    return false;
}

void map_warn_of_reach(const City *city, const Vec2 *starts, size_t start_count, float spawn_min, FILE *out) {
    Vec2 middle = bounds_middle(city_bounds(city));
    for (size_t place = 0; place < (start_count ? start_count : 1); place++) {
        Vec2 start = start_count ? starts[place] : middle;
        if (!has_road_as_far(city, start, spawn_min)) {
            fprintf(out,
                    "warning: no road is as far as police.spawn_min (%g m) from [%ld, %ld], so no police car "
                    "can be sent to a player there\n",
                    spawn_min, lroundf(start.x), lroundf(start.y));
            return;
        }
    }
}
