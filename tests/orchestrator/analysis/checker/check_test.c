// `dragnet check` on stored runs.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(check, .timeout = 300);

#define RUN "dragnet run --check chain --no-report --json "
#define SURVEY "\"$DRAGNET_SOURCE/tests/orchestrator/analysis/checker/survey.yaml\" "

static void write_scene(void) {
    scratch_write("scene.yaml",
                  "map: {roads: [{points: [[-900, 0], [900, 0]]}], spawns: [[0, 9]]}\nduration: 12\n"
                  "players: [{at: [0, 200], script: [{time: 1, do: heat, amount: 200}, {time: 2, do: go, to: "
                  "[[90, 200]], speed: 5}]}]\n");
}

static json_int_t count_in(json_t *findings, const char *rule, const char *field) {
    return json_integer_value(
        json_object_get(json_object_get(json_object_get(findings, "rules"), rule), field));
}

static void expect_no_breach(const char *map, int seed) {
    shell_ok(RUN SURVEY "--map '%s' --seed %d --duration 45 --out run", map, seed);
    json_t *findings = shell_json("dragnet check run --json");
    cr_assert_gt(count_in(findings, "walls", "judged"), 0);
    cr_assert_gt(count_in(findings, "H2", "judged"), 0);
    cr_assert_gt(json_number_value(json_object_get(findings, "traffic_speed")), 4);
}

Test(check, the_generated_city_has_no_breach) {
    expect_no_breach("city", 1);
}

Test(check, monaco_has_no_breach) {
    expect_no_breach(real_map("monaco.osm.pbf"), 2);
}

// The officers stand where a bridge begins, and change layer as they turn.
Test(check, officers_on_a_ramp_are_not_held_to_a_layer_between_frames) {
    shell_ok("jq -n '{seed: 767354, duration: 90, end: \"chase\", traffic: {cars: 20}, players: [{at: "
             "[-61.07, -456.48], "
             "heading: 77.4, car: true, script: ([{time: 1, do: \"heat\", amount: 100}] + "
             "[range(1; 45) | {time: (2 * .), do: [\"enter\", \"exit\"][. %% 2]}])}]}' >ramp.yaml && " RUN
             "ramp.yaml --map '%s' --out run && dragnet check run >&2",
             real_map("monaco.osm.pbf"));
}

Test(check, a_police_that_spawns_in_view_exits_1_and_says_where) {
    write_scene();
    shell_ok(RUN "scene.yaml --set 'players.0.at=[0, 9]' --service police=police_spawns_in_view --out run");
    Outcome outcome = shell("dragnet check run");
    cr_assert(outcome.code == 1 &&
                  contains(outcome.out,
                           "U2 at 3.03 s (tick 91), player 0: unit 1 appears in the sight of player 0"),
              "%s", outcome.out);
}

Test(check, a_police_that_cheats_is_found_in_one_run) {
    write_scene();
    shell_ok(RUN "scene.yaml --service police=police_cheats --out run");
    cr_assert_gt(count_in(shell_json("dragnet check run --json; [ $? = 1 ]"), "S4", "breaches"), 0);
}

Test(check, a_run_is_held_to_its_own_settings_and_a_fork_to_its_own_from_the_fork_on) {
    write_scene();
    shell_ok(RUN "scene.yaml --set police.dispatch_delay=0.5 --out run && dragnet check run");
    shell_ok("dragnet fork run --at 6 --set police.dispatch_delay=9 --set police.lose_two=2 --no-report "
             "--out fork && dragnet check fork");
}

Test(check, a_run_with_no_frames_is_judged_by_its_events_with_a_warning) {
    write_scene();
    shell_ok(RUN "scene.yaml --frame-rate 0 --out run");
    Outcome outcome = shell("dragnet check run");
    cr_assert(outcome.code == 0 && contains(outcome.err, "not judged") && contains(outcome.out, "No breach"));
}

Test(check, a_missing_run_exits_2) {
    cr_assert_eq(shell("dragnet check nowhere").code, 2);
}

Test(check, units_that_cannot_move_are_counted_as_stuck) {
    // The player has a car, or the officer would get out to search on foot.
    scratch_write("pen.yaml",
                  "map:\n  roads: [{points: [[-900, 0], [900, 0]]}]\n  spawns: [[0, 9]]\n"
                  "  buildings: [{outline: [[-9, 40], [9, 40], [9, 60], [-9, 60]],\n"
                  "               holes: [[[-3, 48], [3, 48], [3, 53], [-3, 53]]]}]\n"
                  "duration: 20\nposts: [{at: [0, 49.3]}]\n"
                  "players: [{at: [0, 51.7], heading: 0, car: true, script: [\n"
                  "  {time: 0, do: heat, amount: 60}, {time: 2.1, do: teleport, to: [0, 300]}]}]\n");
    shell_ok(RUN "pen.yaml --out run");
    cr_assert_gt(json_number_value(json_object_get(shell_json("dragnet check run --json"), "stuck_seconds")),
                 0);
}

Test(check, a_step_out_of_a_car_and_back_between_two_frames_is_no_breach) {
    scratch_write(
        "hop.yaml",
        "map: {roads: [{points: [[-900, 0], [900, 0]]}], spawns: [[0, 9]],\n"
        "      buildings: [[[4, 90], [7, 90], [7, 100.7], [4, 100.7]]]}\n"
        "duration: 2\npolice: {units_one: 0, recruit_patrols: false}\n"
        "posts: [{at: [30, 100], heading: 180}]\n"
        "players: [{at: [0, 100], heading: 0, car: true, script: [{time: 0.1, do: heat, amount: 60},\n"
        "           {time: 0.966, do: exit}, {time: 1, do: enter}]}]\n");
    shell_ok(RUN "hop.yaml --frame-rate 10 --out run");
    cr_assert_str_eq(shell_ok("dragnet events run | jq 'select(.type == \"seen\").tick'"), "30\n");
    shell_ok("dragnet check run");
}

Test(check, a_profile_may_be_given_what_belongs_to_a_higher_one) {
    scratch_write("scene.yaml",
                  "map: {roads: [{points: [[-3000, 0], [3000, 0]]}], spawns: [[0, 9]]}\nduration: 12\n"
                  "npc.profiles: {tail: {rams: true}, ram: {shoots: true, runs_down: false}}\n"
                  "posts: [{at: [-2040, -2]}, {at: [1970, -2]}]\nplayers:\n"
                  "- {at: [-2000, -2], car: true, speed: 10, script: [{do: go, to: [0, -2], speed: 10}, {do: "
                  "heat, amount: 60}]}\n"
                  "- {at: [2000, 6], script: [{do: heat, amount: 200}]}\n");
    shell_ok(RUN "scene.yaml --set 'expect=[rams > 0, shots > 0]' --out run && dragnet check run");
}
