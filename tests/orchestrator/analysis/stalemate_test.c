// What counts as a stalemate, and that `check` lists it.
#include "orchestrator/analysis/stalemate.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(stalemate, .timeout = 300);

// The second at which running round a circle becomes a stalemate, or 0.
static uint32_t second_found(float radius) {
    StalemateWatch watch = {0};
    uint32_t found = 0;
    for (uint32_t tick = 0; tick < 200 * 30; tick++) {
        Vec2 place = vec_along(vec(5000, -700), vec_from_angle((float)tick / 100), radius);
        if (stalemate_note(&watch, tick, 30, place)) {
            cr_assert(found == 0 && vec_distance(watch.centre, vec(5000, -700)) < 1);
            found = tick / 30;
        }
    }
    return found;
}

Test(stalemate, it_takes_90_seconds_within_40_metres_of_any_one_place) {
    cr_assert_eq(second_found(0), 90);
    cr_assert_eq(second_found(39.5F), 90);
    cr_assert_eq(second_found(40.5F), 0);
}

Test(stalemate, check_lists_each_and_calls_it_no_breach) {
    scratch_write("scene.yaml",
                  "map: {roads: [{points: [[-900, 0], [900, 0]]}]}\nduration: 93\n"
                  "police: {units_one: 0, lose_one: 999}\n"
                  "players: [{at: [7, 9], script: [{time: 1, do: heat, amount: 60}]}, {at: [90, 9]}]\n");
    json_t *run = shell_json("dragnet run scene.yaml --check chain --no-report --json --out run");
    json_t *fork = shell_json("dragnet fork run --at 60 --no-report --json --out fork");
    cr_assert_eq(json_number_value(json_object_get(json_object_get(run, "metrics"), "stalemates")), 1);
    cr_assert_eq(json_number_value(json_object_get(json_object_get(fork, "metrics"), "stalemates")), 1);
    json_t *found = json_object_get(shell_json("dragnet check run --json"), "stalemates");
    cr_assert(json_array_size(found) == 1 &&
              json_number_value(json_object_get(json_array_get(found, 0), "x")) == 7);
    cr_assert(contains(shell("dragnet check run").out, "within 40 m of [7, 9] for 90 s"));
}
