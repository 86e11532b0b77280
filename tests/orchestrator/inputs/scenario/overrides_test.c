// KEY=VALUE from the command line, and copies that differ by it.
#include "tests/orchestrator/inputs/scenario/loaded.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(overrides, .timeout = 300, .fini = loaded_forget);

static const char SMALL[] = "city: {size: 300}\n"
                            "players: [&thief {bot: outlaw}, *thief]\n"
                            "police: {sight_reach: 70}\n";

Test(overrides, a_flag_gives_the_world_that_the_file_would) {
    uint64_t written = world_hash(
        accepted(load_text("city: {size: 400}\nseed: 7\ntraffic: {cars: 5}\nplayers: [{bot: outlaw}, {bot: "
                           "outlaw, skill: 0.8, at: [1, 2]}]\n"
                           "police: {sight_reach: 60, arrest_in_car: true}\nsettings: {players.lookout: 9}\n",
                           NULL)));
    const char *const *sets =
        SETS("city.size=400", "seed=3", "seed=7", "traffic.cars=5", "players.1.skill=0.8",
             "players.1.at=[1, 2]", "police.sight_reach=10", "Police.Sight_Reach = 60",
             "police={arrest_in_car: true}", "players.lookout=9");
    cr_assert_eq(world_hash(accepted(load_text(SMALL, sets))), written);
}

Test(overrides, a_bad_flag_is_named) {
    refused(load_text(SMALL, SETS("seed")), SAYING("--set seed", "KEY=VALUE"));
    refused(load_text(SMALL, SETS("seed=")), SAYING("--set seed=", "missing"));
    refused(load_text(SMALL, SETS("players.0.skill=2")), SAYING("--set players.0.skill=2", "out of range"));
    refused(load_text(SMALL, SETS("players.0.skil=1")), SAYING("--set players.0.skil=1", "'skill'"));
    refused(load_text(SMALL, SETS("players.2.skill=1")), SAYING("no entry 2", "it has 2"));
    refused(load_text(SMALL, SETS("city.size.x=1")), SAYING("size is a single value"));
    refused(load_text(SMALL, SETS("police.sight_reach=60,5")),
            SAYING("--set police.sight_reach=60,5", "point"));
    refused(load_text(SMALL, SETS("police.sight_raech=1")), SAYING("did you mean 'police.sight_reach'"));
    refused(load_text(SMALL, SETS("sight_reach=1")), SAYING("did you mean 'police.sight_reach'"));
    refused(load_text(SMALL, SETS("players.skill=1")), SAYING("did you mean 'players.0.skill'"));
    refused(load_text(SMALL, SETS("durration=1")), SAYING("did you mean 'duration'"));
    refused(load_text(SMALL, SETS("map=nowhere.osm")), SAYING("nowhere.osm", "No such file"));
}

Test(overrides, a_copy_changes_alone_and_outlives_its_original) {
    Error error;
    Scenario *original = scenario_parse(SMALL, strlen(SMALL), "test.yaml", &error);
    cr_assert(scenario_override(original, "sim.grip=20", "--set", &error));
    Scenario *copy = scenario_copy(original);
    cr_assert(scenario_override(copy, "players.0.skill=1", "--b-set", &error));
    cr_assert(scenario_override(copy, "police.sight_reach=5", "--b-set", &error));

    Loaded *loaded = accepted(load_scenario(original, &error, NULL));
    cr_assert(loaded->setup.players.skill[0] == 0.5F && setting_of(loaded, "police.sight_reach") == 70);
    loaded = accepted(load_scenario(copy, &error, NULL));
    cr_assert(loaded->setup.players.skill[0] == 1 && loaded->setup.players.skill[1] == 0.5F);
    cr_assert(setting_of(loaded, "police.sight_reach") == 5 && setting_of(loaded, "sim.grip") == 20);
}

static bool keeps_the_map(const char *assignment) {
    Error error;
    Scenario *original = scenario_parse(SMALL, strlen(SMALL), "test.yaml", &error),
             *copy = scenario_copy(original);
    cr_assert(scenario_override(copy, assignment, "--set", &error));
    bool same = scenario_same_map(original, copy);
    scenario_free(original);
    scenario_free(copy);
    return same;
}

Test(overrides, only_the_keys_of_the_map_make_another_map) {
    cr_assert(keeps_the_map("seed=2") && keeps_the_map("police.sight_reach=1") &&
              keeps_the_map("city.size=300"));
    cr_assert_not(keeps_the_map("city.seed=2") || keeps_the_map("driving_side=left") ||
                  keeps_the_map("map=a.osm"));
}

Test(overrides, settings_change_with_no_scenario) {
    Loaded *loaded = accepted(load_text(SMALL, NULL));
    cr_assert(settings_assign(&loaded->settings, SETS("sim.grip=3"), 1, "--set", &loaded->error));
    cr_assert(setting_of(loaded, "sim.grip") == 3 && setting_of(loaded, "police.sight_reach") == 70);
    loaded->ok = settings_assign(&loaded->settings, SETS("traffic.cars=3"), 1, "--set", &loaded->error);
    refused(loaded, SAYING("--set traffic.cars=3", "only a setting"));
}
