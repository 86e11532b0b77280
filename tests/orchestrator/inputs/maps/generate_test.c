// The generated city, at many sizes and seeds; and the city's queries, against trying everything.
#include "common/city/outline.h"
#include "common/city/roads.h"
#include "common/city/walls.h"
#include "common/memory.h"
#include "common/random.h"
#include "orchestrator/inputs/maps/crossings.h"
#include "orchestrator/inputs/maps/generate.h"
#include "tests/orchestrator/inputs/maps/atlas.h"

#include <criterion/criterion.h>

TestSuite(generate, .timeout = 600);

static City generated(float size, uint64_t seed) {
    Draft draft;
    City city;
    Error error;
    draft_init(&draft);
    generate_city(&draft, size, seed);
    cr_assert(draft_compile(&draft, &city, &error), "%s", error.message);
    draft_free(&draft);
    return city;
}

static void expect_sound(const City *city, float size) {
    Crossing crossing;
    uint32_t without_traffic = 0, dead_ends = 0;
    for (uint32_t road = 0; road < city->roads.count; road++) {
        without_traffic += !(city->roads.flags[road] & ROAD_CONNECTED);
        dead_ends += junction_degree(city, city->roads.from[road]) < 2 ||
                     junction_degree(city, city->roads.to[road]) < 2;
    }
    cr_assert_eq(without_traffic + dead_ends, 0);
    cr_assert_eq(crossings_find(city, &crossing, 1), 0, "roads cross without joining");
    cr_assert_float_eq(bounds_size(city_bounds(city)).x, size, 0.01);
    cr_assert_float_eq(bounds_size(city_bounds(city)).y, size, 0.01);
    cr_assert_gt(building_count(city), 0);
    expect_drivable(city);
    for (uint32_t garage = 0; garage < city->garages.count; garage++) {
        RoadSpot spot;
        Vec2 middle = vec(city->garages.x[garage], city->garages.y[garage]);
        cr_assert(road_nearest(city, middle, 0, 30, &spot));
        cr_assert_gt(spot.distance, city->roads.half_width[spot.road] + city->garages.radius[garage] - 1,
                     "passing cars would be resprayed, at size %g", size);
        cr_assert_geq(city_line_clearance(city, spot.position, middle, 2), 2, "no way in, at size %g", size);
    }
}

Test(generate, any_size_and_seed_can_be_driven_all_over) {
    static const float SIZES[] = {MIN_CITY_SIZE, 133.3F, 254, 256, 424, 426, 600, 1000, 1500, 2222};
    for (size_t size = 0; size < COUNT_OF(SIZES); size++) {
        for (uint64_t seed = 0; seed < 12; seed++) {
            City city = generated(SIZES[size], seed);
            expect_sound(&city, SIZES[size]);
            city_free(&city);
        }
    }
}

Test(generate, it_has_avenues_alleys_a_diagonal_and_parks) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        City city = generated(1000, seed);
        uint32_t wide = 0, alleys = 0, slanted = 0, unpaved = 0;
        for (uint32_t row = 0; row < city.roads.count; row++) {
            RoadsRow road = roads_get(&city.roads, row);
            Vec2 span = vec_sub(junction_position(&city, road.to), junction_position(&city, road.from));
            wide += road.lanes_forward > 1;
            alleys += road.rank == RANK_ALLEY;
            slanted += span.x != 0 && span.y != 0;
            unpaved += road.rank != RANK_ALLEY && !(road.flags & ROAD_PAVEMENT);
        }
        cr_assert(wide > 20 && alleys > 0 && slanted >= 8 && city.parks.count > 0, "seed %d", (int)seed);
        cr_assert_eq(unpaved, 0);
        cr_assert(city.garages.count == 4 && city.spawns.count == 4);
        city_free(&city);
    }
}

Test(generate, a_seed_gives_one_city_and_another_seed_another) {
    City first = generated(800, 5), again = generated(800, 5), other = generated(800, 6);
    cr_assert_eq(city_fingerprint(&first), city_fingerprint(&again));
    cr_assert_neq(city_fingerprint(&first), city_fingerprint(&other));
    city_free(&first);
    city_free(&again);
    city_free(&other);
}

static Vec2 drawn_point(uint32_t key, uint32_t count, float reach) {
    return vec_scale(vec(random_share(1, 0, key, count) - 0.5F, random_share(1, 1, key, count) - 0.5F),
                     2 * reach);
}

static float nearest_road_of_all(const City *city, Vec2 point) {
    float squared = INFINITY;
    for (uint32_t row = 0; row + 1 < city->points.count; row++) {
        if (city->points.road[row] == city->points.road[row + 1]) {
            squared = fminf(squared, point_to_segment_squared(point, road_point_position(&city->points, row),
                                                              road_point_position(&city->points, row + 1)));
        }
    }
    return sqrtf(squared);
}

typedef struct {
    bool is_blocked, is_indoors;
    float clearance;
} Walls;

static Walls try_all_walls(const City *city, Vec2 from, Vec2 to) {
    Walls walls = {.clearance = 20};
    for (uint32_t row = 0; row < city->rings.count; row++) {
        RingsRow ring = rings_get(&city->rings, row);
        for (uint32_t corner = 0; corner < ring.corner_count; corner++) {
            Vec2 a = city_point(&city->corners, ring.first_corner + corner);
            Vec2 b = city_point(&city->corners, ring.first_corner + (corner + 1) % ring.corner_count);
            walls.is_blocked |= segments_cross(from, to, a, b, NULL);
            walls.is_indoors ^= edge_is_east_of(from, a, b);
            walls.clearance = fminf(walls.clearance, sqrtf(point_to_segment_squared(from, a, b)));
        }
    }
    return walls;
}

Test(generate, indexed_queries_agree_with_trying_every_road_and_wall) {
    City city = generated(700, 3);
    uint32_t blocked = 0;
    for (uint32_t key = 0; key < 1500; key++) {
        Vec2 from = drawn_point(key, 0, 450), to = vec_add(from, drawn_point(key, 1, key % 10 ? 40 : 600));
        Walls walls = try_all_walls(&city, from, to);
        RoadSpot spot;
        cr_assert(road_nearest(&city, from, ANY_LAYER, INFINITY, &spot));
        cr_assert_float_eq(spot.distance, nearest_road_of_all(&city, from), 1e-3);
        cr_assert_eq(city_line_is_clear(&city, from, to), !walls.is_blocked);
        cr_assert_eq(city_building_at(&city, from) != NO_ROW, walls.is_indoors);
        cr_assert_float_eq(city_clearance(&city, from, 20), walls.clearance, 1e-3);
        blocked += walls.is_blocked;
    }
    cr_assert(blocked > 300 && blocked < 1200, "both answers must come up");
    city_free(&city);
}
