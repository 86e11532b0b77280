// Files as people save and mistype them, and the limits.
#include "common/memory.h"
#include "tests/orchestrator/inputs/scenario/loaded.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

TestSuite(input, .timeout = 300, .fini = loaded_forget);

static const char CLEAN[] =
    "city: {size: 300}\nseed: 12\nplayers:\n  - {bot: outlaw, skill: 0.25, car: true}\n"
    "police: {sight_reach: 60.5}\n";

static Loaded *load_bytes(const char *bytes, size_t size) {
    Error error = {0};
    return load_scenario(scenario_parse(bytes, size, "test.yaml", &error), &error, NULL);
}

Test(input, other_spellings_give_the_same_world) {
    const char *const variants[] = {
        "city: {size: 300}\r\nseed: 12\r\n\r\nplayers:\r\n  - {bot: outlaw, skill: 0.25, car: true}\r\n"
        "police: {sight_reach: 60.5}",
        "\xEF\xBB\xBF---\ncity: {size: '300'}\nseed: \"12\"\nplayers:\n- bot: Outlaw\n  skill: \" .25 \"\n  "
        "car: YES\n"
        "police:\n  sight_reach: 6.05e1\n...\n",
        "{\"City\":{\"SIZE\":3e2},\"seed\":12.0,\"players\":[{\"bot\":\"OUTLAW\",\"skill\":0.25,\"car\":true}"
        "],"
        "\"Police\":{\"Sight_Reach\":+60.50},\"posts\":null,\"sim\":null}",
    };
    uint64_t clean = world_hash(accepted(load_text(CLEAN, NULL)));
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        cr_assert_eq(world_hash(accepted(load_text(variants[i], NULL))), clean, "variant %zu", i);
    }
    cr_assert_neq(world_hash(accepted(load_text(CLEAN, SETS("players.0.skill=0.26")))), clean);
}

Test(input, utf16_gives_the_same_world) {
    uint64_t clean = world_hash(accepted(load_text(CLEAN, NULL)));
    for (size_t low = 0; low < 2; low++) {
        char wide[2 * sizeof CLEAN] = {0};
        wide[low] = '\xFF';
        wide[1 - low] = '\xFE';
        for (size_t i = 0; CLEAN[i]; i++) {
            wide[2 + 2 * i + low] = CLEAN[i];
        }
        cr_assert_eq(world_hash(accepted(load_bytes(wide, sizeof wide))), clean);
    }
}

Test(input, each_mistake_is_named_with_its_line) {
    const char *const mistakes[][2] = {
        {"police:\n  sight_reach: 60,5",
         "3: police.sight_reach: '60,5' is not a number: write decimals with a point"},
        {"police: {sight_reach: 60,5}", "2: sight_reach: '60,5' is not a number"},
        {"players: [{skill: 0,5}]", "2: skill: '0,5' is not a number"},
        {"players: [{at: [60,5, 10]}]", "2: at: a point is [x, y], but this has 3"},
        {"duration: 10abc", "2: duration: '10abc' is not a number"},
        {"duration: nan", "'nan' is not a number"},
        {"duration: .inf", "'.inf' is not a number"},
        {"duration: 0x10", "'0x10' is not a number"},
        {"duration: 1e999", "out of range"},
        {"duration: 0", "shorter than one tick"},
        {"duration:", "2: duration: expected a number, but found nothing"},
        {"seed: -1", "out of range"},
        {"seed: 99999999999999999999", "out of range"},
        {"tick_rate: 29.97", "not a whole number"},
        {"police: {units_one: 1.5}", "not a whole number"},
        {"police: {sight_reach: -1}", "-1 is out of range: the limits are 0 and 1000"},
        {"police: 5", "2: police: expected keys with values"},
        {"police: {arrest_in_car: flase}", "did you mean 'false'"},
        {"players: [{bot: outlow}]", "did you mean 'outlaw'"},
        {"players: {bot: outlaw}", "players: expected a list"},
        {"players: [{bot:outlaw}]", "a space after the colon"},
        {"\ndurration: 5", "3: unknown key 'durration' in the scenario; did you mean 'duration'"},
        {"police:\n  sight_raech: 5",
         "3: unknown setting 'police.sight_raech'; did you mean 'police.sight_reach'"},
        {"police: {grip: 5}", "did you mean 'sim.grip'"},
        {"seed: 1\nSeed: 2", "3: the key 'seed' is given twice in the scenario, first on line 2"},
        {"police: {sight_reach: 1}\npolice.sight_reach: 2", "3: the key 'police.sight_reach' is given twice"},
        {"service: {police: ./mine}", "unknown key 'service'"},
        {"players: [{script: [{do: go}]}]", "needs 'to'"},
        {"players: [{script: [{do: heat}]}]", "needs 'amount'"},
        {"players: [{script: [{do: stop, speed: 3}]}]", "`stop` takes no 'speed'"},
        {"posts: [{heading: 3}]", "a post needs 'at'"},
        {"map: {roads: [{points: [[1, 1], [1, 1]]}]}", "two points or more"},
        {"map: {buildings: [[[0, 0], [1, 1], [2, 2]]]}", "three corners or more"},
        {"players:\n\t- {}", "3: bad YAML"},
        {"players:\n\t- {}", "not tabs"},
        {"players: [{}\nseed: 1", "starts on line 2"},
        {"seed: 1 # caf\xE9\n", "2: not YAML text in UTF-8"},
        {"---\nseed: 2", "3: a second YAML document"},
        {"map: !include other.yaml", "the tag '!include'"},
        {"seed:\xC2\xA0"
         "1\nduration: 2",
         "no-break space"},
        {"police:\n  sight_reach:\xC2\xA0"
         "1\n\n  cool_delay: 2",
         "line 3 has a no-break space"},
        {"```", "delete the lines of backticks"},
        {"police: {crmies: {}}", "2: unknown setting 'police.crmies'"},
        {"police: {sight_reach: {}}", "police.sight_reach: expected a number"},
        {"players: &all [*all]", "'*all' has no finished anchor"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        char *text = memory_format("driving_side: left\n%s", mistakes[i][0]);
        refused(load_text(text, NULL), SAYING(mistakes[i][1], "test.yaml:"));
        free(text);
    }
}

Test(input, each_limit_is_refused_by_name) {
    refused(load_text("players: [{count: 4096}, {}]", NULL), SAYING("4,096 players"));
    cr_assert_eq(accepted(load_text("players: [{count: 4095}, {}]", NULL))->setup.players.count, 4096);
    refused(load_text("traffic: {cars: 1e12}", NULL), SAYING("1,000,000 bodies"));
    refused(load_text("traffic: {cars: 600000, pedestrians: 600000}", NULL), SAYING("1,000,000 bodies"));
    refused(load_text("city: {size: 200}\ntraffic: {cars: 5000}", NULL),
            SAYING(":2", "more than the roads hold"));
    refused(load_text("city: {size: 64001}", NULL), SAYING("64000"));
    refused(load_text("map: {roads: [{points: [[0, 0], [64001, 0]]}]}", NULL), SAYING("test.yaml:1", "64"));
    refused(load_file("/dev/zero", NULL), SAYING("16 MiB"));
}

Test(input, nesting_stops_at_sixteen) {
    enum { SIZE = 1 << 20 };
    char *text = memset(memory_zeroed(SIZE, 1), '[', SIZE);
    refused(load_bytes(text, SIZE), SAYING("16 deep"));
    free(text);
    refused(load_text("seed: [[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]", NULL), SAYING("expected a number"));
    refused(load_text("seed: [[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]", NULL), SAYING("16 deep"));
    refused(load_text("a: &a [[[[[[[[1]]]]]]]]\nb: [[[[[[[[*a]]]]]]]]", NULL), SAYING(":2", "16 deep"));
}

Test(input, an_alias_bomb_is_refused) {
    char *text = memory_text("a0: &a0 [x, x, x, x, x, x, x, x, x]\n");
    for (int level = 1; level < 14; level++) {
        char *alias = memory_format("*a%d, ", level - 1);
        char *longer =
            memory_format("%1$sa%2$d: &a%2$d [%3$s%3$s%3$s%3$s%3$s%3$s%3$s%3$s]\n", text, level, alias);
        free(alias);
        free(text);
        text = longer;
    }
    refused(load_text(text, NULL), SAYING("aliases expand past the limit"));
    free(text);
}
