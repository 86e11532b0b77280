// The Python examples at work. `make test-examples` runs `conform` on them, and follows the tutorial.
#include "tests/sdk/python.h"

#include <criterion/criterion.h>

TestSuite(examples, .timeout = 900);

#define STANDSTILL "dragnet run " EXAMPLES "standstill.yaml --check chain --no-report --json"

static void expect_an_arrest(const json_t *summary) {
    const json_t *metrics = json_object_get(summary, "metrics");
    cr_expect_eq(json_integer_value(json_object_get(metrics, "dispatches")), 1);
    cr_expect_eq(json_integer_value(json_object_get(metrics, "arrests")), 1);
}

Test(examples, the_minimal_sim_carries_a_scene_to_an_arrest) {
    expect_an_arrest(shell_json(STANDSTILL SERVICE("sim", EXAMPLES "minimal_sim.py")));
}

Test(examples, the_minimal_npc_service_carries_a_scene_to_an_arrest) {
    expect_an_arrest(shell_json(STANDSTILL SERVICE("npc", EXAMPLES "minimal_npc.py")));
}

Test(examples, the_short_police_carries_a_scene_to_an_arrest) {
    expect_an_arrest(shell_json(STANDSTILL SERVICE("police", EXAMPLES "short_police.py")));
}

Test(examples, the_evader_gets_its_stars_and_drives_far) {
    scratch_write("town.yaml", "{city: {size: 600}, duration: 20, players: [{stars: 2}]}");
    shell_ok(
        "dragnet run town.yaml --check chain --no-report --out run" SERVICE("players", EXAMPLES "evader.py"));
    shell_ok("dragnet trace run --every 1 | jq -se 'map(select(.kind == \"player\"))"
             " | (map(.speed) | add) > 120 and (map(.stars) | max) >= 2'");
}

Test(examples, the_listings_of_the_reference_pages_run) {
    shell_ok("\"$DRAGNET_SOURCE/tests/sdk/follow.sh\" \"$DRAGNET_SOURCE/sdk/python.md\"");
    shell_ok("protoc -I\"$DRAGNET_SOURCE/proto\" --python_out=. dragnet.proto &&\n"
             "\"$DRAGNET_SOURCE/tests/sdk/follow.sh\" \"$DRAGNET_SOURCE/docs/services.md\"");
    cr_expect_str_eq(shell_ok("ls runs | wc -l"), "2\n");
}
