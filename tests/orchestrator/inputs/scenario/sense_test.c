// What is in range, and yet makes no sense or has no effect, is refused.
#include "common/memory.h"
#include "tests/orchestrator/inputs/scenario/loaded.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <stdlib.h>

TestSuite(sense, .timeout = 300, .fini = loaded_forget);

#define ROAD "{roads: [{points: [[-500, 0], [500, 0]]}], spawns: [[0, 8]]}"
#define SCENE "map: " ROAD "\nduration: 1\nplayers: [{at: [0, 9]}]\n"

static void expect_refusal(Outcome outcome, const char *message) {
    cr_expect(outcome.code == 2 && contains(outcome.err, message), "exit %d, and '%s' is not in: %s",
              outcome.code, message, outcome.err);
}

Test(sense, each_pair_out_of_order_is_refused) {
    static const char *const CASES[][2] = {
        {"police.one_star=181", "police.one_star: 181 may not be over police.two_stars, which is 180"},
        {"police.three_stars=179", "police.three_stars: 179 may not be under police.two_stars"},
        {"police.spawn_min=251", "over police.spawn_max"},
        {"police.leave_time_max=19", "under police.leave_time,"},
        {"police.strip_nearest=251", "over police.strip_farthest"},
        {"sim.run_speed=1", "under sim.walk_speed"},
    };
    scratch_write("s.yaml", SCENE);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        expect_refusal(shell("dragnet run s.yaml --set %s", CASES[i][0]), CASES[i][1]);
    }
}

Test(sense, the_order_holds_on_every_path_once_all_is_set) {
    scratch_write("s.yaml", SCENE);
    scratch_write("bad.yaml", SCENE "police:\n  spawn_max: 100\n  spawn_min: 120\n");
    expect_refusal(
        shell("dragnet run bad.yaml"),
        "bad.yaml:6: police.spawn_min: 120 may not be over police.spawn_max, which is 100 (bad.yaml:5)");
    shell_ok("dragnet run bad.yaml --set police.spawn_max=120 --no-report --out run");
    expect_refusal(shell("dragnet ab s.yaml --b-set police.spawn_min=300"), "--b-set police.spawn_min=300: ");
    expect_refusal(shell("dragnet sweep s.yaml --vary police.spawn_min=100,300"),
                   "--vary police.spawn_min=300: ");
    expect_refusal(shell("dragnet fork run --at 0.5 --set police.spawn_min=130"),
                   "--set police.spawn_min=130: ");
    shell_ok("dragnet fork run --at 0.5 --set police.spawn_min=130 --set police.spawn_max=140 --no-report");
}

Test(sense, a_stored_pair_that_is_out_of_order_does_not_stop_a_fork) {
    Settings settings = {0};
    Error error = {0};
    settings_add(&settings, &(SettingSpec){"police.spawn_min", "m", "", 300, 0, 1000, 0});
    settings_add(&settings, &(SettingSpec){"police.spawn_max", "m", "", 200, 0, 1000, 0});
    settings_add(&settings, &(SettingSpec){"sim.grip", "m/s2", "", 10, 1, 50, 0});
    cr_expect(settings_assign(&settings, SETS("sim.grip=3"), 1, "--set", &error), "%s", error.message);
    settings_free(&settings);
}

Test(sense, a_tick_rate_at_which_it_is_another_game_is_refused) {
    refused(load_text(SCENE "tick_rate: 4", NULL), SAYING("test.yaml:4: tick_rate", "5 and 240"));
    accepted(load_text(SCENE "tick_rate: 5", NULL));
}

Test(sense, a_key_with_no_effect_is_refused) {
    static const char *const CASES[][2] = {
        {"city: {size: 500}", "test.yaml:2: city.size"},
        {"city: {seed: 2}", "test.yaml:2: city.seed"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char *text = memory_format("map: " ROAD "\n%s", CASES[i][0]);
        refused(load_text(text, NULL), SAYING(CASES[i][1], "no effect"));
        free(text);
    }
    refused(load_file("chase", SETS("city.size=500", "map=" ROAD)),
            SAYING("--set city.size=500", "no effect"));
}

Test(sense, a_later_layer_replaces_a_key_and_needs_no_edit_of_the_file) {
    accepted(load_text("city: {size: 500}\nplayers: [{bot: outlaw, stars: 2, skill: 1}]",
                       SETS("map=" ROAD, "players.0.bot=citizen")));
    scratch_write("road.yaml", ROAD);
    shell_ok("dragnet ab --set city.size=300 --duration 1 --seeds 2 --jobs 1 --b-set map=road.yaml");
}
