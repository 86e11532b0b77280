// `dragnet replay` and `dragnet diff`.
#include "tests/support/brief_chase.h"

TestSuite(replay, .timeout = 600);

#define CUTOFF "\"police=$DRAGNET_BUILD/examples/cutoff-police\""

Test(replay, a_run_stands_alone) {
    const char *digest = brief_chase("a", "--set police.sight_reach=33");
    const char *again = shell_ok("rm chase.yaml; mv a moved; chmod a-w moved moved/*; cp moved/run.db "
                                 "before; dragnet replay moved --json");
    cr_expect_str_eq(DIGEST_IN(again), digest);
    cr_expect(contains(again, "\"hashes_checked\": 720"), "%s", again);
    cr_expect_str_eq(shell_ok("cmp before moved/run.db && chmod u+w moved && ls moved"), "run.db\n");
}

Test(replay, a_copy_can_have_another_frame_rate) {
    brief_chase("a", "--frame-rate 0");
    brief_chase("b", "");
    shell_ok("dragnet replay a --frame-rate 10 --out c && dragnet trace b >b.txt && dragnet trace c | cmp - "
             "b.txt");
}

Test(replay, a_service_that_behaves_the_same_passes_and_a_slip_is_named) {
    brief_chase("a", "");
    shell_ok("dragnet replay a --service 'police=police_drifts 9999'");
    EXPECT_FAILURE(shell("dragnet replay a --service 'police=police_drifts 77'"), 3,
                   "desync at tick 77 in the police service",
                   "\n  table suspects, id 1610612736 (player 0), field heat: 251 now, 250 in the stored run",
                   "To reproduce it: dragnet replay a --check chain --service 'police=police_drifts 77'");
}

Test(replay, without_the_first_service_the_field_comes_from_the_next_checkpoint) {
    brief_chase("a", "--checkpoint-every 3 --service 'police=police_drifts 77'");
    EXPECT_FAILURE(shell("dragnet replay a"), 3, "desync at tick 77 in the police service",
                   "at the next checkpoint, tick 89: table suspects", "field heat: 250 now, 251 in");
}

Test(replay, another_implementation_is_compared_by_its_outputs) {
    brief_chase("a", "");
    shell_ok("dragnet replay a --service 'police=faulty police global@5'");
    EXPECT_FAILURE(shell("dragnet run chase.yaml --set police.sight_reach=1 --out blind >/dev/null && "
                         "dragnet replay blind --service police=police_cheats"),
                   3, "in the police service: its outputs are not", "\n  table ");
}

Test(replay, without_snapshots_a_run_replays_and_its_public_fields_are_named) {
    const char *no_snapshots = "--service 'sim=faulty sim no-snapshots@hello'";
    brief_chase("a", no_snapshots);
    EXPECT_FAILURE(shell("dragnet replay a %s --service 'police=police_drifts 77'", no_snapshots), 3,
                   "tick 77", "field heat: 251 now, 250 in");
    EXPECT_FAILURE(shell("dragnet fork a --at 1 %s", no_snapshots), 2, "has no snapshots");
}

Test(replay, another_behaviour_version_is_said_first_and_is_no_desync) {
    brief_chase("a", "--service 'police=police_drifts 77 900'");
    Outcome outcome = shell("dragnet replay a");
    EXPECT_FAILURE(outcome, 1, "behaviour version was 900",
                   "first differs at tick 77, in the police service");
    cr_expect_eq(strstr(outcome.err, "a was made by another release of the police service"), outcome.err);
    cr_expect_not(contains(outcome.err, "desync"));
    shell_ok("dragnet events a && dragnet trace a && dragnet report a");
}

Test(replay, a_run_asks_for_the_service_that_it_needs_and_never_starts_it) {
    brief_chase("a", "--duration 3 --service " CUTOFF);
    EXPECT_FAILURE(shell("dragnet replay a"), 2, "--service police=COMMAND", "cutoff");
    EXPECT_FAILURE(shell("dragnet fork a --at 1"), 2, "--service police=COMMAND");
    shell_ok("dragnet replay a --service " CUTOFF " && ! grep -q examples/ a/run.db");
}

Test(replay, the_command_in_a_desyncs_message_reproduces_it) {
    static const char *const FLAGS[] = {"--service 'npc=faulty npc clock@17'",
                                        "--sync-test --service 'police=faulty police global@17'",
                                        "--checkpoint-every 0.1 --service 'sim=faulty sim stray@17'"};
    brief_chase_scenario();
    for (size_t index = 0; index < sizeof FLAGS / sizeof *FLAGS; index++) {
        EXPECT_FAILURE(shell("dragnet run chase.yaml --no-report --out \"it's %zu\" %s 2>err; line=$(sed -n "
                             "'s/^To reproduce it: //p' err); eval \"$line\"",
                             index, FLAGS[index]),
                       3, "desync at tick 17", "table marks, id 7, field value");
    }
    cr_expect(contains(shell("dragnet replay \"it's 0\" --service 'npc=faulty npc clock@999'").err,
                       "this time that tick passed"));
}

Test(replay, diff_finds_nothing_in_the_ticks_that_equal_runs_share) {
    brief_chase("a", "");
    brief_chase("b", "--duration 5 --frame-rate 1");
    cr_expect(contains(shell_ok("dragnet diff a b"), "identical in the 150 ticks"));
}

Test(replay, diff_names_the_tick_service_table_entity_field_and_both_values) {
    brief_chase("a", "");
    brief_chase("b", "--service 'police=police_drifts 105'");
    Outcome outcome = shell("dragnet diff a b --b-service 'police=police_drifts 105'");
    cr_expect_eq(outcome.code, 1, "%s", outcome.err);
    cr_expect(contains(outcome.out, "tick 105 (0:03), in the police service.\n  table suspects, id "
                                    "1610612736 (player 0), field heat: "),
              "%s", outcome.out);
    EXPECT_JSON("dragnet diff b a --json --a-service 'police=police_drifts 105'",
                ".[0] | .tick == 105 and .field_tick == 105 and .service == \"police\" and .table == "
                "\"suspects\" and .field == \"heat\" and (.a - .b - 1 | fabs) < 0.001");
}

Test(replay, diff_gives_the_first_event_that_differs_and_the_settings_that_do) {
    brief_chase("a", "");
    brief_chase("b", "--set police.sight_reach=1");
    EXPECT_JSON("{ dragnet diff a b --json; dragnet events a | jq -s .; dragnet events b | jq -s .; }",
                ". as [$diff, $a, $b] | first(range($a | length) | select($a[.] != $b[.])) as $first | "
                "$diff.event == {a: $a[$first], b: $b[$first]} and $diff.changes == {\"police.sight_reach\": "
                "{a: 80, b: 1}}");
}

Test(replay, diff_falls_back_on_checkpoints_when_a_run_cannot_be_made_again) {
    brief_chase("a", "--checkpoint-every 2");
    brief_chase("b", "--checkpoint-every 3 --service 'police=police_drifts 77'");
    EXPECT_JSON("dragnet diff a b --json",
                ".[0] | .tick == 77 and .field_tick == 179 and .field == \"heat\"");
}

Test(replay, diff_says_what_it_knows_and_which_service_it_needs) {
    brief_chase("a", "--set police.sight_reach=1");
    brief_chase("b", "--set police.sight_reach=1 --service police=police_cheats");
    Outcome outcome = shell("dragnet diff a b");
    EXPECT_FAILURE(outcome, 2, "--b-service police=COMMAND");
    cr_expect(contains(outcome.out, "in the police service's public tables"), "%s", outcome.out);
    EXPECT_JSON("dragnet diff a b --json --b-service police=police_cheats", ".[0] | .field and .a != .b");
}
