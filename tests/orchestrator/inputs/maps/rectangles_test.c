// Any rectangle of a real map, as osmium cuts it out, runs or is said to have no road.
#include "common/geometry.h"
#include "common/random.h"
#include "tests/support/shell.h"
#include "tests/support/trials.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(rectangles, .timeout = 600);

#define METRES_A_DEGREE 111200.0
#define NARROWEST 100.0
#define WIDEST 2000.0
// For each map and way of cutting.
enum { RECTANGLES = TRIALS(15, 1) };
enum { DRAW_NODE, DRAW_SIZE, DRAW_SHIFT };

// Each rectangle holds a random node, so that few are open sea. Small ones are as likely as large ones.
static void write_rectangle(FILE *config, const char *nodes, uint64_t seed, uint32_t number) {
    const char *node = nodes + random_below(seed, DRAW_NODE, number, 0, (uint32_t)strlen(nodes));
    while (node > nodes && node[-1] != '\n') {
        node--;
    }
    double at[] = {strtod(strstr(node, " x") + 2, NULL), strtod(strstr(node, " y") + 2, NULL)};
    double metres_a_degree[] = {METRES_A_DEGREE * cos(at[1] * PI / 180), METRES_A_DEGREE}, low[2], size[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        double metres = NARROWEST * pow(WIDEST / NARROWEST, random_share(seed, DRAW_SIZE, number, axis));
        size[axis] = metres / metres_a_degree[axis];
        low[axis] = at[axis] - size[axis] * random_share(seed, DRAW_SHIFT, number, axis);
    }
    fprintf(config, "%s{\"output\": \"%u.osm.pbf\", \"bbox\": [%.7f, %.7f, %.7f, %.7f]}", number ? ", " : "",
            number, low[0], low[1], low[0] + size[0], low[1] + size[1]);
}

static uint32_t count_runs(const char *nodes, uint64_t seed, const char *strategy) {
    FILE *config = fopen(scratch_path("cuts.json"), "w");
    fputs("{\"extracts\": [", config);
    for (uint32_t number = 0; number < RECTANGLES; number++) {
        write_rectangle(config, nodes, seed, number);
    }
    fputs("]}", config);
    fclose(config);
    shell_ok("osmium extract --overwrite --config cuts.json --directory . --strategy %s whole.osm.pbf",
             strategy);
    uint32_t runs = 0;
    for (uint32_t number = 0; number < RECTANGLES; number++) {
        Outcome outcome =
            shell("rm -rf run; dragnet run --map %u.osm.pbf --duration 1 --no-report --out run", number);
        cr_expect(outcome.code == 0 ||
                      (outcome.code == 2 && contains(outcome.err, "has no road to drive on")),
                  "%s, %s: exit %d: %s", strategy, shell_ok("jq -c '.extracts[%u].bbox' cuts.json", number),
                  outcome.code, outcome.err);
        runs += outcome.code == 0;
    }
    return runs;
}

// `simple` cuts ways off at the edge. `complete_ways` keeps them whole, as the website's Export button does.
static void expect_rectangles_to_run(const char *name, uint64_t seed) {
    // With small ids, osmium needs little memory.
    shell_ok("osmium sort '%s' -f pbf,pbf_compression=none,add_metadata=false -o sorted.osm.pbf && "
             "osmium renumber sorted.osm.pbf -f pbf,pbf_compression=none,add_metadata=false -o whole.osm.pbf",
             real_map(name));
    const char *nodes =
        shell_ok("osmium cat whole.osm.pbf -t node -f opl,add_metadata=false | awk 'NR %% 10 == 0'");
    uint32_t runs = count_runs(nodes, 2 * seed, "simple") + count_runs(nodes, 2 * seed + 1, "complete_ways");
    cr_assert_geq(runs, RECTANGLES, "most rectangles have a road");
}

Test(rectangles, manhattan) {
    expect_rectangles_to_run("manhattan.osm.pbf", 1);
}

Test(rectangles, london) {
    expect_rectangles_to_run("london.osm.pbf", 2);
}

Test(rectangles, monaco) {
    expect_rectangles_to_run("monaco.osm.pbf", 3);
}

Test(rectangles, skopje) {
    expect_rectangles_to_run("skopje.osm", 4);
}

Test(rectangles, bad_hersfeld) {
    expect_rectangles_to_run("bad-hersfeld.osm.xml.gz", 5);
}

Test(rectangles, west_oakland) {
    expect_rectangles_to_run("west-oakland.osm.bz2", 6);
}

Test(rectangles, malta) {
    expect_rectangles_to_run("malta.osm.pbf", 7);
}
