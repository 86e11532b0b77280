// Each check, shown to catch the fault that it is for: at the right tick, in the right service.
#include "common/base/ids.h"
#include "tests/support/small_run.h"

#include <criterion/criterion.h>
#include <stdio.h>

TestSuite(checks, .timeout = 600);

static Outcome run_with_fault(Role role, const char *check, const char *fault) {
    return small_run("--duration 2 --check %s --service '%s=faulty %s %s'", check, role_name(role),
                     role_name(role), fault);
}

static const char *desync_in(Role role, char text[64]) {
    snprintf(text, 64, "desync at tick 17 in the %s service", role_name(role));
    return text;
}

Test(checks, a_sound_cluster_passes_and_says_nothing) {
    Outcome outcome = run_with_fault(ROLE_POLICE, "twin", "");
    cr_assert_eq(outcome.code, 0, "%s", outcome.err);
    cr_assert_str_empty(outcome.err);
}

Test(checks, twin_catches_a_service_that_reads_the_clock) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        EXPECT_FAILURE(run_with_fault(role, "twin", "clock@17"), 3, desync_in(role, (char[64]){0}),
                       "table marks, id 7, field value", "in its twin");
    }
    cr_expect_eq(run_with_fault(ROLE_NPC, "chain", "clock@17").code, 0, "only a twin can see this");
}

Test(checks, chain_catches_state_changed_between_ticks) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        EXPECT_FAILURE(run_with_fault(role, "chain", "stray@17"), 3, desync_in(role, (char[64]){0}),
                       "table marks, id 7, field value: 99 now, 0 as the last tick left it");
    }
}

Test(checks, default_flags_name_a_corrupt_field_and_how_to_reproduce_it) {
    EXPECT_FAILURE(small_run("--service 'police=faulty police stray@1000'"), 3, "tick 1000", "police", "id 7",
                   "field value: 99 now, 0 as", "dragnet ");
}

Test(checks, chain_catches_a_column_damaged_on_its_way_out) {
    EXPECT_FAILURE(run_with_fault(ROLE_SIM, "chain", "damage@17"), 3, desync_in(ROLE_SIM, (char[64]){0}),
                   "table bodies", "field x", "as it arrived");
    EXPECT_FAILURE(run_with_fault(ROLE_NPC, "chain", "damage@17"), 3, desync_in(ROLE_NPC, (char[64]){0}),
                   "table controls", "field stick_x");
}

Test(checks, chain_catches_a_column_damaged_on_its_way_in) {
    EXPECT_FAILURE(run_with_fault(ROLE_POLICE, "chain", "bad-input@17"), 3,
                   desync_in(ROLE_POLICE, (char[64]){0}), "sim.bodies arrived damaged");
}

Test(checks, chain_catches_a_reply_for_the_wrong_tick) {
    EXPECT_FAILURE(run_with_fault(ROLE_NPC, "chain", "wrong-tick@17"), 4,
                   "npc service answered for tick 16 during tick 17");
}

Test(checks, a_message_past_256_mib_is_refused_by_name) {
    EXPECT_FAILURE(run_with_fault(ROLE_POLICE, "chain", "oversize@17"), 4, "police service", "tick 17",
                   "256 MiB");
}

Test(checks, nonsense_ends_the_run_and_names_its_sender) {
    EXPECT_FAILURE(run_with_fault(ROLE_POLICE, "chain", "garbage@17"), 4, "police service", "tick 17",
                   "cannot be decoded");
    EXPECT_FAILURE(run_with_fault(ROLE_PLAYERS, "chain", "short@17"), 4, "players service", "tick 17",
                   "one frame for each");
    EXPECT_FAILURE(run_with_fault(ROLE_SIM, "chain", "nan@17"), 4, "sim service", "tick 17",
                   "not a finite number");
}

Test(checks, a_wrong_role_or_version_is_refused_before_the_first_tick) {
    EXPECT_FAILURE(small_run("--service police=dragnet-npc"), 4, "police service", "role 'npc'");
    EXPECT_FAILURE(run_with_fault(ROLE_SIM, "chain", "version@hello"), 4, "sim service", "version 2");
    EXPECT_FAILURE(small_run("--service police=no-such-program"), 2, "police",
                   "cannot run 'no-such-program'");
}

Test(checks, the_sync_test_finds_state_kept_outside_the_tables) {
    cr_expect_eq(run_with_fault(ROLE_POLICE, "twin", "global@17").code, 0,
                 "twins keep the same hidden count");
    EXPECT_FAILURE(run_with_fault(ROLE_POLICE, "twin --sync-test", "global@17"), 3,
                   desync_in(ROLE_POLICE, (char[64]){0}), "field value");
}

Test(checks, the_stock_services_pass_the_sync_test) {
    Outcome tested = small_run("--sync-test --duration 20"), plain = small_run("--duration 20");
    cr_assert_eq(tested.code, 0, "%s", tested.err);
    cr_assert_str_eq(DIGEST_IN(tested.out), DIGEST_IN(plain.out));
}
