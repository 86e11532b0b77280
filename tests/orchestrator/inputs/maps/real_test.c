// Real cities, from the folder in DRAGNET_MAPS.
#include "tests/orchestrator/inputs/maps/atlas.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(real, .timeout = 600);

// `mapped_km` is the length of every way of a class that is driven on, open or not.
static void expect_city(const char *name, double mapped_km, double traffic_share) {
    Imported map = import_file(real_map(name));
    const Roads *roads = &map.city.roads;
    double km = 0, traffic_km = 0;
    for (uint32_t road = 0; road < roads->count; road++) {
        km += roads->length[road] / 1000;
        traffic_km += roads->flags[road] & ROAD_CONNECTED ? roads->length[road] / 1000 : 0;
    }
    cr_assert(km > 0.9 * mapped_km && km < 1.02 * mapped_km, "%g km", km);
    cr_assert_gt(traffic_km, traffic_share * km);
    cr_assert_lt(map.left_out.covered_buildings, 0.02 * building_count(&map.city));
    expect_drivable(&map.city);
    city_free(&map.city);
}

Test(real, manhattan_keeps_its_one_way_grid_in_use) {
    expect_city("manhattan.osm.pbf", 26, 0.5);
}

Test(real, london) {
    expect_city("london.osm.pbf", 64, 0.9);
}

Test(real, monaco) {
    expect_city("monaco.osm.pbf", 357, 0.8);
}

Test(real, skopje) {
    expect_city("skopje.osm", 32, 0.6);
}

Test(real, bad_hersfeld) {
    expect_city("bad-hersfeld.osm.xml.gz", 314, 0.8);
}

Test(real, west_oakland) {
    expect_city("west-oakland.osm.bz2", 61, 0.8);
}

Test(real, malta) {
    expect_city("malta.osm.pbf", 2566, 0.8);
}

Test(real, what_josm_marks_as_deleted_is_skipped) {
    Imported map = import_file(real_map("josm-deleted.osm"));
    cr_assert_eq(map.left_out.deleted_objects, 59);
    city_free(&map.city);
}
