// A scenario's ladder and profiles, on their way into the settings.
#include "common/model/ladder.h"
#include "common/model/profiles.h"
#include "orchestrator/inputs/scenario/scenario.h"
#include "tests/orchestrator/inputs/scenario/loaded.h"

#include <criterion/criterion.h>
#include <string.h>

#define FOUR_ROWS                                                                       \
    "police:\n  ladder:\n    - {heat: 40}\n    - {heat: 100, units: 3, profile: ram}\n" \
    "    - {heat: 300, crew: 2, strips: true}\n    - {heat: 1100, lose: 60, helicopters: 1}\n"

static const SettingSpec OTHERS[] = {
    {"police.heat_max", "Heat", "", 875, 0, 1e6, 0},
    {"npc.profiles.tail.daring", "factor", "", 0.25, 0, 1, 0},
    {"npc.profiles.tail.rams", "flag", "", 0, 0, 1, 0},
    {"npc.profiles.ram.daring", "factor", "", 1, 0, 1, 0},
    {"npc.profiles.ram.rams", "flag", "", 1, 0, 1, 0},
};

static Loaded loaded;

static void forget(void) {
    scenario_free(loaded.scenario);
    settings_free(&loaded.settings);
    loaded = (Loaded){0};
}

TestSuite(ladder, .fini = forget);

static Loaded *load(const char *text, const char *const *sets) {
    forget();
    settings_add_group(&loaded.settings, &(SettingGroup){"police.", ladder_specs, 0});
    for (size_t i = 0; i < sizeof OTHERS / sizeof *OTHERS; i++) {
        settings_add(&loaded.settings, &OTHERS[i]);
    }
    loaded.scenario = scenario_parse(text, strlen(text), "test.yaml", &loaded.error);
    loaded.ok = loaded.scenario != NULL;
    for (; loaded.ok && sets && *sets; sets++) {
        loaded.ok = scenario_override(loaded.scenario, *sets, "--set", &loaded.error);
    }
    loaded.ok = loaded.ok && scenario_settings(loaded.scenario, &loaded.settings, &loaded.error);
    return &loaded;
}

static Ladder ladder_of(const char *text, const char *const *sets) {
    cr_assert(load(text, sets)->ok, "%s", loaded.error.message);
    return ladder_from(&loaded.settings);
}

Test(ladder, a_row_sends_only_what_it_names_and_is_otherwise_like_the_row_below) {
    Ladder ladder = ladder_of(FOUR_ROWS, NULL);
    cr_assert_eq(ladder.top, 4);
    cr_assert(ladder.at[1].heat == 40 && ladder.at[1].units == 1 && ladder.at[1].profile == PROFILE_TAIL);
    cr_assert(ladder.at[3].units == 3 && ladder.at[3].profile == PROFILE_RAM && ladder.at[3].lose == 30);
    cr_assert(ladder.at[3].strips && !ladder.at[3].pursuit_tune);
    cr_assert(ladder.at[4].crew == 2 && ladder.at[4].lose == 60 && ladder.at[4].helicopters == 1);
    cr_assert_not(ladder.at[4].strips);
}

Test(ladder, the_first_rows_have_two_names) {
    Ladder ladder = ladder_of(
        FOUR_ROWS, SETS("police.units_two=7", "police.ladder.0.heat=45", "Police.Ladder.3.Units=9"));
    cr_assert(ladder.at[2].units == 7 && ladder.at[4].units == 9);
    cr_assert_eq(setting_of(&loaded, "police.one_star"), 45);
    refused(load(FOUR_ROWS "  two_stars: 120\n", NULL),
            SAYING("test.yaml:7", "given twice, first on line 4"));
}

Test(ladder, the_cap_lies_above_the_top_row_unless_it_is_given) {
    ladder_of(FOUR_ROWS, NULL);
    cr_assert_eq(setting_of(&loaded, "police.heat_max"), 1750);
    cr_assert(
        settings_assign(&loaded.settings, SETS("police.ladder.3.heat=2200"), 1, "--set", &loaded.error));
    cr_assert_eq(setting_of(&loaded, "police.heat_max"), 3500, "a fork moves it too");
    ladder_of(FOUR_ROWS "  heat_max: 900\n", SETS("police.ladder.3.heat=2200"));
    cr_assert_eq(setting_of(&loaded, "police.heat_max"), 900);
    ladder_of("", SETS("police.three_stars=2000"));
    cr_assert_eq(setting_of(&loaded, "police.heat_max"), 875, "with no ladder it stays");
}

Test(ladder, a_flag_replaces_a_whole_ladder) {
    Ladder ladder = ladder_of(FOUR_ROWS, SETS("police.ladder=[{heat: 600, profile: ram}]"));
    cr_assert(ladder.top == 1 && ladder.at[1].profile == PROFILE_RAM);
    cr_assert_eq(ladder_of(FOUR_ROWS, SETS("police.max_stars=2")).top, 2);
}

Test(ladder, a_scenario_adds_profiles_before_or_after_the_rows_that_call_for_them) {
    Ladder ladder = ladder_of("police: {ladder: [{heat: 1, profile: Swat}, {heat: 2}]}\n"
                              "npc: {profiles: {calm: {daring: 0}, swat: {daring: 0.5, like: ram}}}\n",
                              NULL);
    cr_assert(ladder.at[1].profile == FIRST_ADDED_PROFILE + 1 &&
              ladder.at[2].profile == ladder.at[1].profile);
    SettingName name = profile_name(&loaded.settings, ladder.at[1].profile);
    cr_assert_str_eq(name.text, "swat");
    cr_assert_eq(setting_of(&loaded, "npc.profiles.swat.daring"), 0.5);
    cr_assert(profile_may_ram(&loaded.settings, ladder.at[1].profile));
    cr_assert_not(profile_may_ram(&loaded.settings, FIRST_ADDED_PROFILE));
}

Test(ladder, a_bad_one_is_refused_with_its_file_line_and_key) {
    static const char *const CASES[][4] = {
        {FOUR_ROWS "    - {heat: 1100}\n", "test.yaml:7", "police.ladder.4.heat", "must be over"},
        {FOUR_ROWS "    - {units: 2}\n", "test.yaml:7", "police.ladder.4", "heat"},
        {FOUR_ROWS "    - {heat: 2000, unit: 2}\n", "test.yaml:7", "unit", "did you mean 'units'"},
        {FOUR_ROWS "    - {heat: 2000, crew: 3}\n", "test.yaml:7", "police.ladder.4.crew", "1 and 2"},
        {FOUR_ROWS "    - {heat: 2000, profile: shot}\n", "test.yaml:7", "police.ladder.4.profile", "shoot"},
        {FOUR_ROWS "    - {heat: 2000, profile: patrol}\n", "test.yaml:7", "police.ladder.4.profile",
         "patrol"},
        {FOUR_ROWS "    - 5\n", "test.yaml:7", "police.ladder.4", ""},
        {FOUR_ROWS "players: [{bot: outlaw, stars: 5}]\n", "test.yaml:7", "stars", "ends at four stars"},
        {FOUR_ROWS "npc.profiles.rams.daring: 1\n", "test.yaml:7", "unknown profile", "did you mean 'ram'"},
        {"police: {ladder: []}", "test.yaml:1", "police.ladder", "1 to 8 rows"},
        {"police: {ladder: [1, 2, 3, 4, 5, 6, 7, 8,\n 9]}", "test.yaml:2", "police.ladder", "found 9"},
        {"police: {ladder: {heat: 5}}", "test.yaml:1", "police.ladder", "list"},
        {"police: {max_stars: 4}", "test.yaml:1", "police.max_stars", "no row for four stars"},
        {"police:\n  ladder: [{heat: 9}]\n  units_two: 1", "test.yaml:3", "police.units_two", "no effect"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        refused(load(CASES[i][0], NULL), SAYING(CASES[i][1], CASES[i][2], CASES[i][3]));
    }
    refused(load(FOUR_ROWS, SETS("police.ladder.4.units=1")), SAYING("--set", "no row 4: it has 4"));
    refused(load(FOUR_ROWS, SETS("police.ladder.3.unit=1")), SAYING("--set", "units"));
    refused(load(FOUR_ROWS, SETS("police.ladder.3.heat=200")), SAYING("may not be under police.three_stars"));
    refused(load("", SETS("npc.profiles.swat.daring=1")), SAYING("unknown profile 'swat'"));
    refused(load_text(FOUR_ROWS, NULL), SAYING("test.yaml:2", "has no ladder"));
}
