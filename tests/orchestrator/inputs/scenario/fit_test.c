// A built-in scenario fits itself to the map, and the user's counts stay exact.
#include "tests/orchestrator/inputs/scenario/loaded.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(fit, .fini = loaded_forget);

#define BLOCK "map={roads: [{points: [[0, 0], [200, 0], [200, 150], [0, 150], [0, 0]]}], spawns: [[0, 8]]}"

static SetupWorldRow world_of(Loaded *loaded) {
    return setup_world_get(&accepted(loaded)->setup.world, 0);
}

Test(fit, every_builtin_scenario_fits_one_block_with_some_of_everything) {
    for (const char *const *name = SETS("downtown", "chase", "rush", "play"); *name; name++) {
        Loaded *loaded = load_file(*name, SETS(BLOCK));
        SetupWorldRow world = world_of(loaded);
        cr_expect(world.cars >= 10 && world.cars <= 28, "%s has %u cars", *name, world.cars);
        cr_expect(world.patrols >= 1 && world.patrols <= 2 && world.pedestrians >= 50, "%s", *name);
        cr_expect(loaded->setup.players.count >= 1 && loaded->setup.players.count <= 7, "%s", *name);
    }
}

Test(fit, a_stub_of_road_keeps_one_player) {
    Loaded *loaded = load_file("downtown", SETS("map={roads: [{points: [[0, 0], [5, 0]]}]}"));
    cr_expect_eq(world_of(loaded).cars, 0);
    cr_expect_eq(loaded->setup.players.count, 1);
}

Test(fit, nothing_is_lowered_in_a_builtin_scenarios_own_city) {
    cr_expect_eq(world_of(load_file("downtown", NULL)).cars, 300);
    cr_expect_eq(world_of(load_file("chase", NULL)).patrols, 2);
    cr_expect_eq(world_of(load_file("play", NULL)).cars, 260);
    cr_expect_eq(world_of(load_file("rush", NULL)).cars, 1000);
}

Test(fit, a_count_that_the_user_wrote_is_exact_or_refused) {
    uint32_t patrols = world_of(load_file("downtown", SETS(BLOCK))).patrols;
    Loaded *loaded = load_file("downtown", SETS(BLOCK, "traffic.cars=60", "players.0.count=20"));
    cr_expect_eq(world_of(loaded).cars, 60);
    cr_expect_eq(loaded->setup.players.count, 20);
    cr_expect_eq(world_of(loaded).patrols, patrols, "one count must not move another");
    refused(load_file("downtown", SETS(BLOCK, "traffic.cars=300")),
            SAYING("--set traffic.cars=300", "roads hold"));
    refused(load_text("traffic: {cars: 300}", SETS(BLOCK)), SAYING("test.yaml:1", "roads hold"));
}

Test(fit, a_map_with_no_road_says_so) {
    refused(load_file("downtown", SETS("map={spawns: [[0, 0]]}")), SAYING("no road"));
}

Test(fit, a_run_says_what_it_chose) {
    const char *said = shell_ok("dragnet run --set '" BLOCK "' --duration 1 --no-report --out run 2>&1");
    cr_expect(strstr(said, "to fit this map, downtown has") && strstr(said, "of its 300 cars"), "%s", said);
}
