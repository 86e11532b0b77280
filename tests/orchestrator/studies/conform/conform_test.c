// `dragnet conform` passes the services that ship, and fails each planted fault in the right test.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(conform, .timeout = 300);

static void expect_all_pass(const char *role, const char *command, size_t tests) {
    json_t *result = shell_json("dragnet conform %s %s --json", role, command);
    cr_assert(json_is_true(json_object_get(result, "pass")));
    cr_assert_eq(json_array_size(json_object_get(result, "tests")), tests);
    for (size_t i = 0; i < tests; i++) {
        cr_assert_str_eq(json_string_value(
                             json_object_get(json_array_get(json_object_get(result, "tests"), i), "verdict")),
                         "pass");
    }
}

static const char *expect_failure(const char *arguments, const char *line) {
    Outcome outcome = shell("dragnet conform %s", arguments);
    cr_assert(outcome.code == 1 && contains(outcome.out, line), "%d\n%s%s", outcome.code, outcome.out,
              outcome.err);
    return outcome.out;
}

Test(conform, the_stock_sim_passes) {
    expect_all_pass("sim", "dragnet-sim", 6);
}

Test(conform, the_stock_npcs_pass) {
    expect_all_pass("npc", "dragnet-npc", 6);
}

Test(conform, the_stock_players_pass) {
    expect_all_pass("players", "dragnet-players", 6);
}

Test(conform, the_stock_police_pass) {
    expect_all_pass("police", "dragnet-police", 8);
}

Test(conform, the_second_police_passes) {
    expect_all_pass("police", "\"$DRAGNET_BUILD/examples/cutoff-police\"", 8);
}

Test(conform, a_police_that_reads_the_clock_fails) {
    expect_failure("police 'faulty police clock@5' --protocol-only", "FAIL repeatability");
}

Test(conform, a_police_that_keeps_state_outside_its_tables_fails) {
    const char *out = expect_failure("police 'faulty police global@5' --protocol-only", "FAIL restore");
    cr_assert(contains(out, "pass repeatability") && contains(out, "FAIL reuse") &&
                  contains(out, "FAIL independence"),
              "%s", out);
    cr_assert_not(contains(out, "rules"));
}

Test(conform, a_police_that_spawns_in_view_fails) {
    const char *out = expect_failure("police police_spawns_in_view", "FAIL rules");
    cr_assert(contains(out, "U2 at tick") && contains(out, "pass independence"), "%s", out);
}

Test(conform, a_police_that_cheats_fails) {
    expect_failure("police police_cheats", "FAIL no-cheating");
}

Test(conform, a_service_that_dies_or_has_another_role_fails_and_the_rest_is_skipped) {
    cr_assert(contains(expect_failure("police dragnet-sim", "FAIL handshake"), "skip ticks"));
    cr_assert(contains(expect_failure("npc 'faulty npc kill@9'", "FAIL ticks"), "skip reuse"));
}

Test(conform, a_service_with_no_snapshots_skips_only_the_restore) {
    const char *out = shell_ok("dragnet conform sim 'faulty sim no-snapshots@hello'");
    cr_assert(contains(out, "skip restore") && contains(out, "pass independence"), "%s", out);
}

Test(conform, bad_usage_exits_2) {
    Outcome outcome = shell("dragnet conform polise dragnet-police");
    cr_assert(outcome.code == 2 && contains(outcome.err, "police"));
    cr_assert_eq(shell("dragnet conform police").code, 2);
    cr_assert_eq(shell("dragnet conform police ./no-such-program").code, 2);
}
