// What an import makes of tags and shapes.
#include "common/city/barriers.h"
#include "common/city/roads.h"
#include "common/city/walls.h"
#include "common/memory.h"
#include "orchestrator/inputs/maps/compile.h"
#include "tests/orchestrator/inputs/maps/atlas.h"

#include <criterion/criterion.h>

TestSuite(import, .timeout = 600);

// A street from west to east through the origin, which keeps the map's middle there.
static Atlas atlas_with_street(void) {
    Atlas atlas = atlas_start();
    atlas_way(&atlas, "highway=residential", LINE({-300, 0}, {0, 0}, {300, 0}));
    return atlas;
}

// The style of a road that is drawn eastward with these tags, and whether it ends up running west.
static RoadStyle style_from(const char *tags, bool *is_reversed) {
    Atlas atlas = atlas_start();
    atlas_way(&atlas, tags, LINE({-100, 0}, {100, 0}));
    Imported map = atlas_import(&atlas);
    RoadStyle style = road_style_of(&map.city, 0);
    *is_reversed = map.city.points.x[0] > 0;
    cr_assert_float_eq(map.city.roads.length[0], 200, 0.03);
    city_free(&map.city);
    return style;
}

static bool is_indoors(const Imported *map, float x, float y) {
    return city_building_at(&map->city, vec(x, y)) != NO_ROW;
}

Test(import, directions_lanes_and_layers_follow_the_tags) {
    static const struct {
        const char *tags;
        bool oneway, is_reversed;
        int lanes, layer;
    } CASES[] = {
        {"highway=residential", false, false, 1, 0},
        {"highway=residential|oneway=yes", true, false, 1, 0},
        {"highway=Residential|oneway= Yes ", true, false, 1, 0},
        {"highway=primary|oneway=-1|lanes=3", true, true, 3, 0},
        {"highway=primary|junction=roundabout", true, false, 1, 0},
        {"highway=primary|junction=roundabout|oneway=-1", true, true, 1, 0},
        {"highway=primary|junction=roundabout|oneway=no", false, false, 1, 0},
        {"highway=motorway", true, false, 2, 0},
        {"highway=motorway|oneway=no|lanes=4", false, false, 2, 0},
        {"highway=primary|lanes=99", false, false, MAX_LANES, 0},
        {"highway=primary|lanes=many|bridge=viaduct", false, false, 1, 1},
        {"highway=primary|tunnel=yes|layer=-2", false, false, 1, -2},
        {"highway=primary|tunnel=yes|bridge=no|layer=900", false, false, 1, -1},
        {"highway=service|tunnel=building_passage|layer=-1", false, false, 1, 0},
        {"highway=primary|bridge=yes|layer=0", false, false, 1, 0},
        {"highway=service|location=underground", false, false, 1, -1},
        {"highway=service|access=no|motorcar=yes", false, false, 1, 0},
    };
    for (size_t row = 0; row < COUNT_OF(CASES); row++) {
        bool is_reversed;
        RoadStyle style = style_from(CASES[row].tags, &is_reversed);
        cr_expect(style.oneway == CASES[row].oneway && is_reversed == CASES[row].is_reversed &&
                      style.lanes == CASES[row].lanes && style.layer == CASES[row].layer,
                  "%s", CASES[row].tags);
    }
}

Test(import, speed_limits_are_read_in_every_usual_form) {
    static const struct {
        const char *tags;
        double km_h;
    } CASES[] = {{"maxspeed=50", 50},        {"maxspeed=30 km/h", 30},  {"maxspeed=20 mph", 32.187},
                 {"maxspeed=20MPH", 32.187}, {"maxspeed=DE:urban", 50}, {"maxspeed=DE:zone30", 30},
                 {"maxspeed=none", 130},     {"maxspeed=70;50", 70},    {"maxspeed=signals", 60},
                 {"maxspeed=0", 60},         {"maxspeed=1e999", 60},    {"name=none", 60}};
    for (size_t row = 0; row < COUNT_OF(CASES); row++) {
        bool is_reversed;
        char tags[64];
        snprintf(tags, sizeof tags, "highway=primary|%s", CASES[row].tags);
        cr_expect_float_eq(style_from(tags, &is_reversed).limit * 3.6, CASES[row].km_h, 0.01, "%s", tags);
    }
}

Test(import, paths_squares_closed_roads_and_scraps_are_left_out) {
    Atlas atlas = atlas_with_street();
    atlas_way(&atlas, "highway=footway", LINE({0, 0}, {0, 50}));
    atlas_way(&atlas, "highway=service|access=private", LINE({0, 0}, {10, 50}));
    atlas_way(&atlas, "highway=residential|motor_vehicle=no", LINE({0, 0}, {20, 50}));
    atlas_way(&atlas, "highway=service|area=yes", BOX(0, 0, 30, 30));
    atlas_way(&atlas, "highway=service", LINE({100, 50}, {110, 50}));
    Imported map = atlas_import(&atlas);
    cr_assert_eq(map.city.roads.count, 1);
    cr_assert(map.left_out.closed_roads == 2 && map.left_out.road_areas == 1 &&
              map.left_out.isolated_roads == 1);
    city_free(&map.city);
}

Test(import, a_road_is_split_where_nodes_are_missing_and_a_building_is_dropped) {
    Atlas atlas = atlas_start();
    fputs("<node id='1' lat='50' lon='10'/><node id='2' lat='50' lon='10.002'/>"
          "<node id='4' lat='50' lon='10.006'/><node id='5' lat='50' lon='10.008'/><node id='6' lat='50.001' "
          "lon='10'/>"
          "<way id='1'><nd ref='1'/><nd ref='2'/><nd ref='3'/><nd ref='4'/><nd ref='5'/><tag k='highway' "
          "v='road'/></way>"
          "<way id='2'><nd ref='1'/><nd ref='2'/><nd ref='6'/><nd ref='7'/><nd ref='1'/><tag k='building' "
          "v='yes'/></way>",
          atlas.file);
    Imported map = atlas_import(&atlas);
    cr_assert(map.city.roads.count == 2 && map.city.junctions.count == 4 && building_count(&map.city) == 0);
    cr_assert(map.left_out.incomplete_roads == 1 && map.left_out.incomplete_buildings == 1);
    city_free(&map.city);
}

Test(import, a_bridge_does_not_join_the_road_below_even_with_a_node_right_above) {
    Atlas atlas = atlas_with_street();
    fputs("<node id='-1' lat='49.998' lon='10'/><node id='-2' lat='50' lon='10'/><node id='-3' lat='50.002' "
          "lon='10'/>"
          "<way id='-1'><nd ref='-1'/><nd ref='-2'/><nd ref='-3'/><tag k='highway' v='road'/><tag k='bridge' "
          "v='yes'/></way>",
          atlas.file);
    Imported map = atlas_import(&atlas);
    cr_assert_eq(map.city.roads.count, 2);
    city_free(&map.city);
}

Test(import, traffic_keeps_off_a_one_way_street_that_leaves_the_map) {
    Atlas atlas = atlas_with_street();
    atlas_way(&atlas, "highway=residential|oneway=yes", LINE({0, 0}, {0, 200}));
    atlas_way(&atlas, "highway=residential|oneway=yes", LINE({0, -200}, {0, 0}));
    Imported map = atlas_import(&atlas);
    cr_assert_eq(map.city.roads.count, 4);
    for (uint32_t road = 0; road < 4; road++) {
        cr_assert_eq((map.city.roads.flags[road] & ROAD_CONNECTED) != 0,
                     map.city.roads.lanes_backward[road] > 0);
    }
    city_free(&map.city);
}

Test(import, a_multipolygon_has_its_courtyard_and_a_roof_is_open) {
    Atlas atlas = atlas_with_street();
    long south = atlas_way(&atlas, "", LINE({0, 80}, {0, 20}, {60, 20}));
    long north = atlas_way(&atlas, "", LINE({0, 80}, {60, 80}, {60, 20}));
    atlas_relation(&atlas, "type=multipolygon|building=yes",
                   (long[]){-atlas_way(&atlas, "", BOX(20, 40, 40, 60)), south, north, 0});
    long outer = atlas_way(&atlas, "building=yes", BOX(100, 20, 160, 80));
    atlas_relation(&atlas, "type=multipolygon",
                   (long[]){outer, -atlas_way(&atlas, "", BOX(120, 40, 140, 60)), 0});
    atlas_relation(&atlas, "type=multipolygon|building=yes", (long[]){north, 0});
    atlas_way(&atlas, "building=roof", BOX(-60, 20, -20, 60));
    atlas_way(&atlas, "building=yes", BOX(19000, 20, 19020, 60));
    Imported map = atlas_import(&atlas);
    cr_assert(is_indoors(&map, 10, 50) && !is_indoors(&map, 30, 50));
    cr_assert(is_indoors(&map, 110, 50) && !is_indoors(&map, 130, 50), "the tags may be on the outer way");
    cr_assert(city_line_is_clear(&map.city, vec(-40, 10), vec(-40, 70)));
    cr_assert_eq(building_count(&map.city), 2);
    cr_assert(map.left_out.open_buildings == 1 && map.left_out.distant_buildings == 1 &&
              map.left_out.incomplete_buildings == 1);
    city_free(&map.city);
}

Test(import, rings_are_holes_or_islands_by_where_they_lie_whatever_their_roles) {
    static const char *const ROLES[] = {"", "outer", "inner"};
    for (size_t role = 0; role < COUNT_OF(ROLES); role++) {
        Atlas atlas = atlas_with_street();
        long hole = atlas_way(&atlas, "", BOX(10, 30, 90, 110));
        long ways[] = {hole, atlas_way(&atlas, "", BOX(45, 65, 55, 75)),
                       atlas_way(&atlas, "", BOX(0, 20, 100, 120)),
                       atlas_way(&atlas, "", BOX(30, 50, 70, 90)), hole};
        fputs("<relation id='1'><tag k='type' v='multipolygon'/><tag k='building' v='yes'/>", atlas.file);
        for (size_t way = 0; way < COUNT_OF(ways); way++) {
            fprintf(atlas.file, "<member type='way' ref='%ld' role='%s'/>", ways[way], ROLES[role]);
        }
        fputs("</relation>", atlas.file);
        Imported map = atlas_import(&atlas);
        cr_assert(is_indoors(&map, 5, 70) && !is_indoors(&map, 20, 70));
        cr_assert(is_indoors(&map, 35, 70) && !is_indoors(&map, 50, 70));
        cr_assert_eq(building_count(&map.city), 2);
        city_free(&map.city);
    }
}

Test(import, courtyards_that_touch_have_no_wall_between_them) {
    Atlas atlas = atlas_with_street();
    atlas_relation(&atlas, "type=multipolygon|building=yes",
                   (long[]){atlas_way(&atlas, "", BOX(0, 20, 100, 120)),
                            -atlas_way(&atlas, "", BOX(20, 40, 40, 60)),
                            -atlas_way(&atlas, "", BOX(40, 40, 60, 60)),
                            -atlas_way(&atlas, "", BOX(60, 60, 80, 80)), 0});
    Imported map = atlas_import(&atlas);
    cr_assert(city_line_is_clear(&map.city, vec(25, 50), vec(55, 50)));
    cr_assert(!is_indoors(&map, 30, 50) && !is_indoors(&map, 50, 50) && !is_indoors(&map, 70, 70));
    cr_assert(is_indoors(&map, 70, 50) && is_indoors(&map, 50, 70) && building_count(&map.city) == 1);
    city_free(&map.city);
}

Test(import, a_park_may_be_a_relation_of_several_parts) {
    Atlas atlas = atlas_with_street();
    atlas_relation(&atlas, "type=multipolygon|leisure=park",
                   (long[]){atlas_way(&atlas, "", LINE({0, 80}, {0, 20}, {60, 20})),
                            atlas_way(&atlas, "", LINE({0, 80}, {60, 80}, {60, 20})),
                            -atlas_way(&atlas, "building=yes", BOX(20, 40, 40, 60)),
                            atlas_way(&atlas, "leisure=park", BOX(100, 20, 160, 80)), 0});
    Imported map = atlas_import(&atlas);
    cr_assert(map.city.parks.count == 2 && is_indoors(&map, 30, 50));
    city_free(&map.city);
}

Test(import, a_stretch_that_is_mapped_twice_is_one_road_with_the_directions_of_both) {
    Atlas atlas = atlas_start();
    atlas_way(&atlas, "highway=service|oneway=yes", LINE({300, 0}, {100, 0}, {0, 0}));
    atlas_way(&atlas, "highway=primary|oneway=yes", LINE({-300, 0}, {0, 0}, {100, 0}));
    Imported map = atlas_import(&atlas);
    RoadSpot spot;
    cr_assert(map.city.roads.count == 3 && map.left_out.duplicate_roads == 1);
    for (int x = -150; x <= 250; x += 200) {
        cr_assert(road_nearest(&map.city, vec((float)x, 0), ANY_LAYER, 1, &spot));
        RoadStyle style = road_style_of(&map.city, spot.road);
        cr_assert(style.oneway == (x != 50) && style.rank == (x < 100 ? RANK_AVENUE : RANK_ALLEY), "at %d",
                  x);
    }
    city_free(&map.city);
}

Test(import, an_emergency_road_has_no_traffic_and_an_unknown_limit_is_counted) {
    Atlas atlas = atlas_with_street();
    atlas_way(&atlas, "highway=service|access=emergency|maxspeed=slow", LINE({0, -100}, {0, 0}, {0, 100}));
    Imported map = atlas_import(&atlas);
    cr_assert(map.city.roads.count == 4 && map.left_out.unknown_limits == 1);
    for (uint32_t road = 0; road < 4; road++) {
        cr_assert_eq((map.city.roads.flags[road] & ROAD_CONNECTED) != 0,
                     map.city.roads.rank[road] == RANK_STREET);
    }
    city_free(&map.city);
}

Test(import, a_gate_on_a_junction_closes_the_side_road_and_not_the_main_one) {
    Atlas atlas = atlas_start();
    atlas_way(&atlas, "highway=residential", LINE({-300, 0}, {-100, 0}, {100, 0}, {300, 0}));
    atlas_way(&atlas, "highway=service", LINE({-100, -90}, {-100, 0}, {-100, 90}));
    atlas_way(&atlas, "highway=residential|access=private", LINE({100, 0}, {100, 90}));
    atlas_place(&atlas, "barrier=gate|access=private", vec(-100, 0));
    atlas_place(&atlas, "barrier=gate|access=private", vec(100, 0));
    Imported map = atlas_import(&atlas);
    WallHit hit;
    for (int y = -3; y <= 3; y++) {
        cr_assert_not(city_first_obstacle(&map.city, vec(-290, (float)y), vec(290, (float)y), 0, &hit));
    }
    cr_assert(city_first_obstacle(&map.city, vec(-100, 0), vec(-100, 50), 0, &hit));
    cr_assert(city_first_obstacle(&map.city, vec(-100, 0), vec(-100, -50), 0, &hit));
    city_free(&map.city);
}

Test(import, a_building_on_a_road_is_cut_back_and_the_rest_of_it_stands) {
    Atlas atlas = atlas_with_street();
    atlas_way(&atlas, "building=yes", BOX(-50, -30, 50, 30));
    atlas_way(&atlas, "building=yes", BOX(100, -2, 104, 2));
    atlas_way(&atlas, "building=yes", BOX(200, 6, 220, 20));
    atlas_way(&atlas, "building=yes", LINE({-250, -20}, {-200, 20}, {-200, -10}, {-250, 25}, {-250, -20}));
    Imported map = atlas_import(&atlas);
    expect_drivable(&map.city);
    cr_assert(is_indoors(&map, -45, 6) && is_indoors(&map, 45, -6) && is_indoors(&map, 210, 6.1F));
    cr_assert(map.city.roads.flags[0] & ROAD_PAVEMENT);
    cr_assert_eq(map.left_out.cut_buildings + map.left_out.covered_buildings, 3);
    city_free(&map.city);
}

Test(import, mapped_garages_and_spawns_are_brought_out_to_the_road) {
    Atlas atlas = atlas_with_street();
    atlas_way(&atlas, "building=yes|shop=car_repair", BOX(-120, 8, -80, 40));
    atlas_place(&atlas, "amenity=fuel", vec(-99, 25));
    atlas_place(&atlas, "amenity=car_wash", vec(150, -20));
    atlas_way(&atlas, "building=yes|amenity=police", BOX(20, -60, 60, -6));
    atlas_place(&atlas, "amenity=hospital", vec(0, 900));
    Imported map = atlas_import(&atlas);
    const City *city = &map.city;
    expect_drivable(city);
    cr_assert(city->garages.count == 2 && city->spawns.count == 1 && map.left_out.unreachable_places == 1);
    cr_assert_lt(vec_distance(vec(city->garages.x[0], city->garages.y[0]), vec(-99, 25)), 0.1);
    cr_assert_lt(vec_distance(vec(city->garages.x[1], city->garages.y[1]), vec(150, -20)), 0.1);
    cr_assert_geq(city_line_clearance(city, vec(-99, 0), vec(-99, 25), 3), 3, "a car can drive in");
    cr_assert_lt(vec_distance(city_point(&city->spawns, 0), vec(40, -5)), 0.1);
    city_free(&map.city);
}

Test(import, garages_and_spawns_are_spread_over_a_map_that_has_none) {
    Atlas atlas = atlas_start();
    atlas_way(&atlas, "highway=primary", LINE({-3000, 0}, {3000, 0}));
    Imported map = atlas_import(&atlas);
    const Garages *garages = &map.city.garages;
    cr_assert(garages->count >= 6 && map.city.spawns.count >= 5);
    for (uint32_t row = 1; row < garages->count; row++) {
        cr_assert(garages->x[row] - garages->x[row - 1] > 400 &&
                  garages->x[row] - garages->x[row - 1] < 1000);
    }
    city_free(&map.city);
}
