// `dragnet map`, as a user runs it.
#include "tests/orchestrator/inputs/maps/atlas.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(command, .timeout = 600);

static void write_town(void) {
    Atlas atlas = atlas_start();
    atlas_way(&atlas, "highway=primary|maxspeed=20 mph", LINE({-300, 0}, {0, 0}, {300, 7}));
    atlas_way(&atlas, "highway=service|junction=roundabout|bridge=yes",
              LINE({0, 0}, {0, 90}, {70, 90}, {0, 0}));
    atlas_way(&atlas, "highway=service|access=no", LINE({0, 0}, {0, -90}));
    atlas_way(&atlas, "leisure=park", BOX(100, 20, 140, 60));
    long outer = atlas_way(&atlas, "", BOX(-200, -2, -100, 80));
    atlas_relation(&atlas, "type=multipolygon|building=yes",
                   (long[]){outer, -atlas_way(&atlas, "", BOX(-170, 30, -130, 60)), 0});
    Imported map = atlas_import(&atlas);
    city_free(&map.city);
}

Test(command, it_counts_what_a_drawn_map_holds) {
    scratch_write("t.yaml", "roads: [{points: [[-500, 0], [0, 0], [500, 0]]}, {points: [[0, 0], [0, 250]]}]\n"
                            "buildings: [[[20, 10], [60, 10], [60, 40]]]\nspawns: [[0, -8]]\n");
    cr_assert_str_eq(shell_ok("dragnet map t.yaml --json | jq -c '[.road_km, .junctions, .buildings, "
                              ".garages, .spawns, .width, .height]'"),
                     "[1.25,1,1,0,1,1000,250]\n");
}

Test(command, it_says_what_was_left_out_and_credits_openstreetmap) {
    write_town();
    const char *text = shell_ok("dragnet map atlas.osm --svg town.svg");
    cr_assert(contains(text, "1 roads closed to cars") && contains(text, "OpenStreetMap contributors"), "%s",
              text);
    shell_ok("python3 -c 'import xml.dom.minidom as dom; dom.parse(\"town.svg\")' && grep -q 'OpenStreetMap "
             "contrib' town.svg");
    shell_ok("dragnet map --svg city.svg && ! grep -q OpenStreetMap city.svg && test $(grep -c '<path' "
             "city.svg) -gt 1000");
}

Test(command, the_geometry_reads_back_as_the_same_city) {
    static const char *const MAPS[] = {"atlas.osm", "city --set city.size=700"};
    write_town();
    for (size_t row = 0; row < 2; row++) {
        shell_ok("dragnet map %s --set driving_side=left --json --geometry >first.json && dragnet map "
                 "first.json --geometry >second.json",
                 MAPS[row]);
        cr_assert_str_eq(shell_ok("jq -c 'del(.left_out)' first.json"),
                         shell_ok("jq -c 'del(.left_out)' second.json"));
    }
}

Test(command, it_never_draws_over_the_map_and_says_when_it_cannot_write) {
    write_town();
    cr_assert_eq(shell("cp atlas.osm kept; dragnet map atlas.osm --svg ./atlas.osm").code, 2);
    shell_ok("cmp atlas.osm kept");
    cr_assert_eq(shell("dragnet map --svg /dev/full").code, 5);
    cr_assert_eq(shell("dragnet map missing.osm").code, 2);
}
