// What each key of a scenario gives.
#include "tests/orchestrator/inputs/scenario/loaded.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(keys, .timeout = 300, .fini = loaded_forget);

#define DRAWING "{roads: [{points: [[-300, 0], [300, 0]]}], spawns: [[0, 8]]}"

Test(keys, an_empty_file_is_an_empty_generated_city) {
    Loaded *loaded = accepted(load_text("# nothing\n", NULL));
    SetupWorldRow world = setup_world_get(&loaded->setup.world, 0);
    cr_assert(loaded->plan.seed == 1 && loaded->plan.ticks == 180 * 30 && !loaded->plan.ends_with_chase);
    cr_assert(world.tick_rate == 30 && world.cars + world.pedestrians + world.patrols == 0);
    cr_assert_eq(loaded->setup.players.count, 0);
    cr_assert_gt(loaded->city.roads.count, 100);
}

Test(keys, the_run_is_planned_as_written) {
    Loaded *loaded =
        accepted(load_text("map: " DRAWING "\nseed: 9007199254740993\nduration: 2.5\ntick_rate: 60\n"
                           "end: chase\nexpect:\n  - arrests >= 1\n  - fines < 500\n",
                           NULL));
    cr_assert_eq(loaded->plan.seed, 9007199254740993U, "a double would have rounded it");
    cr_assert(loaded->plan.ticks == 150 && loaded->plan.ends_with_chase);
    cr_assert_eq(loaded->plan.expectation_count, 2);
    cr_assert_str_eq(loaded->plan.expectations[1], "fines < 500");
    cr_assert_str_eq(loaded->plan.expectation_places[1], "test.yaml:8");
}

Test(keys, a_drawn_map_is_used_as_written) {
    const City *city =
        &accepted(load_text("driving_side: left\n"
                            "map:\n"
                            "  roads:\n"
                            "    - {points: [[-100, 0], [0, 0], [100, 0]], limit: 20}\n"
                            "    - {points: [[0, 0], [0, 400]], oneway: true, lanes: 2, layer: -1}\n"
                            "  buildings:\n"
                            "    - [[20, 10], [60, 10], [60, 40], [20, 40]]\n"
                            "    - {outline: [[-90, 10], [-10, 10], [-10, 90], [-90, 90]], holes: [[[-60, "
                            "40], [-40, 40], [-50, 60]]]}\n"
                            "  garages: [{at: [90, 20], radius: 6}, {at: [0, 0]}]\n"
                            "  spawns: [[-50, -8]]\n",
                            NULL))
             ->city;
    cr_assert(city->roads.count == 3 && city->rings.count == 3 && city->facts.drives_on_left[0]);
    RoadsRow first = roads_get(&city->roads, 0), last = roads_get(&city->roads, 2);
    cr_assert(first.limit == 20 && first.lanes_forward == 1 && first.lanes_backward == 1 && first.layer == 0);
    cr_assert(last.limit == 15 && last.lanes_forward == 2 && last.lanes_backward == 0 && last.layer == -1);
    cr_assert(city->garages.count == 2 && city->garages.radius[0] == 6 && city->garages.radius[1] == 8);
    cr_assert(city->spawns.count == 1 && city->spawns.x[0] == -50 && city->spawns.y[0] == -8);
}

Test(keys, a_map_file_is_found_beside_its_scenario_bare_or_wrapped) {
    uint64_t inline_map = world_hash(accepted(load_text("map: " DRAWING, NULL)));
    const char *scenario = scratch_write("scene.yaml", "map: level.txt");
    scratch_write("level.txt", DRAWING);
    cr_assert_eq(world_hash(accepted(load_file(scenario, NULL))), inline_map);
    scratch_write("level.txt",
                  "{\"road_km\":0.6,\"buildings\":0,\"map\":{\"roads\":[{\"points\":[[-300,0],[300,0]]}],"
                  "\"spawns\":[[0,8]]}}");
    cr_assert_eq(world_hash(accepted(load_file(scenario, NULL))), inline_map);
    scratch_write("level.txt", "roads:\n  - {points: [[0, 0], [1, 0]], limt: 5}");
    refused(load_file(scenario, NULL), SAYING("level.txt:2", "'limit'"));
    scratch_write("level.txt", "{\"road_km\": 0.6, \"buildings\": 0}");
    refused(load_file(scenario, NULL), SAYING("level.txt:1", "--geometry"));
}

Test(keys, players_are_numbered_in_order_with_their_counts) {
    const SetupPlayers *players =
        &accepted(load_text("map: " DRAWING "\n"
                            "players:\n"
                            "  - {bot: outlaw, count: 2, stars: 1, skill: 0.75}\n"
                            "  - {bot: citizen, count: 0}\n"
                            "  - {at: [5, -2], heading: 90, car: true, speed: 20, join: 2, count: 2}\n"
                            "  - {script: [{do: stop}]}\n",
                            NULL))
             ->setup.players;
    cr_assert_eq(players->count, 5);
    SetupPlayersRow outlaw = setup_players_get(players, 1), placed = setup_players_get(players, 2);
    cr_assert(outlaw.bot == BOT_OUTLAW && outlaw.stars == 1 && outlaw.skill == 0.75F && !outlaw.placed &&
              !outlaw.car);
    cr_assert(placed.bot == BOT_IDLE && placed.placed && placed.x == 5 && placed.y == -2 &&
              placed.heading == 90);
    cr_assert(placed.car && placed.speed == 20 && placed.join_tick == 60 && placed.skill == 0.5F);
    cr_assert_float_eq(players->y[3], -10, 1e-3, "the second lines up behind the first");
    cr_assert_eq(players->bot[4], BOT_SCRIPT);
}

Test(keys, a_script_is_sorted_by_time_and_then_as_written) {
    const Setup *setup = &accepted(load_text("map: " DRAWING "\n"
                                             "players:\n"
                                             "  - script:\n"
                                             "      - {time: 2, do: teleport, to: [0, 300]}\n"
                                             "      - {do: go, to: [[1, 2], [3, 4]], speed: 20}\n"
                                             "      - {time: 1, do: heat, amount: 200}\n",
                                             NULL))
                              ->setup;
    SetupStepsRow heat = setup_steps_get(&setup->steps, 0), go = setup_steps_get(&setup->steps, 2);
    cr_assert(heat.action == STEP_HEAT && heat.tick == 30 && heat.amount == 200);
    cr_assert_eq(setup->steps.action[1], STEP_TELEPORT);
    cr_assert(go.action == STEP_GO && go.tick == 60 && go.amount == 20 && go.point_count == 2);
    cr_assert_eq(setup->points.y[go.first_point + 1], 4);
}

Test(keys, settings_may_be_nested_dotted_or_given_by_full_name) {
    Loaded *loaded = accepted(load_text("map: " DRAWING "\n"
                                        "police: {sight_reach: 60, crimes: {punch: 7}, arrest_in_car: yes}\n"
                                        "npc: {profiles.ram: {daring: 1}}\nsim.grip: 12\n"
                                        "settings: {players.lookout: 5, police: {units_one: 3}}\n",
                                        NULL));
    cr_assert(setting_of(loaded, "police.sight_reach") == 60 &&
              setting_of(loaded, "police.crimes.punch") == 7);
    cr_assert(setting_of(loaded, "police.arrest_in_car") == 1 && setting_of(loaded, "police.units_one") == 3);
    cr_assert(setting_of(loaded, "npc.profiles.ram.daring") == 1 && setting_of(loaded, "sim.grip") == 12);
    cr_assert(setting_of(loaded, "players.lookout") == 5 && setting_of(loaded, "police.cool_delay") == 10);
}

Test(keys, the_built_in_scenarios_load) {
    Loaded *loaded = accepted(load_file("chase", NULL));
    cr_assert(loaded->plan.ends_with_chase && loaded->plan.ticks == 90 * 30 &&
              loaded->setup.players.stars[0] == 2);
    cr_expect_eq(loaded->setup.steps.amount[0], -2, "it starts with two stars");
    cr_assert_eq(accepted(load_file("Downtown", NULL))->setup.players.count, 4);
    cr_assert_eq(accepted(load_file("rush", NULL))->setup.players.bot[0], BOT_RAMPAGE);
    cr_assert_eq(accepted(load_file("play", NULL))->setup.players.bot[0], BOT_HUMAN);
    refused(load_file("downtwon", NULL), SAYING("did you mean 'downtown'"));
}

static const char *warnings_about(const char *player) {
    Outcome outcome =
        shell("echo '{map: {roads: [{points: [[-300, 0], [300, 0]]}], spawns: [[0, 8]], buildings: "
              "[[[0, 20], [9, 20], [9, 29]]]}, players: [%s]}' >s.yaml && "
              "dragnet run s.yaml --duration 0.1 --no-report",
              player);
    cr_assert_eq(outcome.code, 0, "%s", outcome.err);
    return outcome.err;
}

Test(keys, what_would_do_nothing_in_silence_gets_a_warning) {
    cr_assert(contains(warnings_about("{bot: citizen, stars: 2}"), "warning: s.yaml:1: `stars` is only"));
    cr_assert(contains(warnings_about("{bot: citizen, skill: 1}"), "`skill` has no effect"));
    cr_assert(contains(warnings_about("{heading: 90}"), "`heading` has no effect"));
    cr_assert(contains(warnings_about("{script: [{do: leave}, {do: shoot}]}"), "after `leave`"));
    cr_assert(contains(warnings_about("{at: [7, 22]}"), "warning: s.yaml:1: [7, 22] is inside a building"));
    cr_assert_not(contains(warnings_about("{bot: outlaw, stars: 2, at: [7, 12]}"), "warning"));
}
