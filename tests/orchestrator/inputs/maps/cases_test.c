// The small exports in cases/, each of which says in a comment what is right.
#include "common/city/barriers.h"
#include "common/city/roads.h"
#include "common/memory.h"
#include "tests/orchestrator/inputs/maps/atlas.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(cases, .timeout = 600);

#define CASES "$DRAGNET_SOURCE/tests/orchestrator/inputs/maps/cases/"

static const char *case_file(const char *name) {
    shell_ok("cp " CASES "%s .", name);
    return scratch_path(name);
}

static void expect_refused(const char *name, const char *cause) {
    Outcome outcome = shell("dragnet run --map " CASES "%s --duration 1", name);
    cr_assert_eq(outcome.code, 2);
    cr_assert(contains(outcome.err, name) && contains(outcome.err, cause), "%s", outcome.err);
}

Test(cases, an_answer_that_the_api_broke_off_is_refused) {
    expect_refused("api-error.osm", "Mismatch in tags key and value size");
}

Test(cases, a_history_file_is_refused) {
    expect_refused("history.osm", "osmium time-filter");
}

Test(cases, a_street_that_is_mapped_twice_is_one_road) {
    cr_assert_str_eq(shell_ok("dragnet map " CASES
                              "duplicate-way.osm --json | jq -c '[(.road_km * 10 | round), "
                              ".left_out.duplicate_roads]'"),
                     "[24,1]\n");
}

Test(cases, an_underground_car_park_is_no_building) {
    Imported map = import_file(case_file("underground.osm"));
    cr_assert(building_count(&map.city) == 0 && map.left_out.open_buildings == 1);
    city_free(&map.city);
}

Test(cases, a_bollard_closes_its_street_to_cars_but_not_to_sight) {
    Imported map = import_file(case_file("bollard.osm"));
    WallHit hit;
    for (int x = -3; x <= 3; x++) {
        cr_assert(city_first_obstacle(&map.city, vec((float)x, -50), vec((float)x, 50), 0, &hit));
        cr_assert(city_line_is_clear(&map.city, vec((float)x, -50), vec((float)x, 50)));
    }
    cr_assert_eq(map.city.barriers.count, 2, "the street has a dead end on each side");
    city_free(&map.city);
}

Test(cases, each_rung_has_its_limit) {
    static const int EAST[] = {100, 60, 80, 113, 30, 70, 80, 70}, WEST[] = {100, 60, 80, 113, 30, 30, 0, 70};
    Imported map = import_file(case_file("limits.osm"));
    const City *city = &map.city;
    for (size_t rung = 0; rung < COUNT_OF(EAST); rung++) {
        RoadSpot spot;
        cr_assert(road_nearest(city, vec(0, 99.3F * ((float)rung - 3.5F)), ANY_LAYER, 5, &spot));
        uint32_t east = 2 * spot.road;
        cr_expect_eq(lround(way_limit(city, east) * 3.6), EAST[rung], "rung %zu", rung);
        cr_expect_eq(city->roads.lanes_backward[spot.road] ? lround(way_limit(city, way_reversed(east)) * 3.6)
                                                           : 0,
                     WEST[rung], "rung %zu", rung);
    }
    cr_assert_eq(map.left_out.unknown_limits, 0);
    city_free(&map.city);
}

Test(cases, the_default_scenario_runs_on_one_block_with_traffic) {
    const char *said = shell_ok("dragnet run --map " CASES "one-block.osm --duration 2 --no-report 2>&1");
    cr_assert(contains(said, "of its 300 cars") && !contains(said, " 0 of its 300 cars"), "%s", said);
}
