// `dragnet run`, and the commands that print what it stored.
#include "tests/support/brief_chase.h"

TestSuite(run, .timeout = 600);

Test(run, one_seed_gives_one_digest_under_either_check_and_any_thread_count) {
    const char *digest = DIGEST_IN(small_run("--duration 4 --no-report --check twin").out);
    cr_expect_str_eq(
        DIGEST_IN(
            small_run("--duration 4 --no-report --check chain --frame-rate 0 --checkpoint-every 1").out),
        digest);
    cr_expect_str_eq(DIGEST_IN(small_run("--duration 4 --no-report --check chain --threads 2").out), digest);
    cr_expect_str_neq(DIGEST_IN(small_run("--duration 4 --no-report --check chain --seed 2").out), digest);
}

Test(run, it_tells_the_story_and_leaves_a_report_under_runs) {
    brief_chase_scenario();
    Outcome outcome =
        shell("dragnet run chase.yaml && ls runs/chase-*/report.html runs/chase-*/run.db >/dev/null");
    cr_assert_eq(outcome.code, 0, "%s", outcome.err);
    cr_expect(contains(outcome.out, "0:01 player 0") && contains(outcome.out, ": two stars"), "%s",
              outcome.out);
    cr_expect(contains(outcome.out, "720 checked (twin)"), "%s", outcome.out);
    cr_expect_str_empty(outcome.err, "no progress line without a terminal");
}

Test(run, the_summary_agrees_with_the_events_and_the_trace) {
    brief_chase_scenario();
    EXPECT_JSON(
        "{ dragnet run chase.yaml --json --seed 5 --frame-rate 30 --out a; dragnet events a; dragnet trace "
        "a; }",
        ".[0] as $run | map(select(.kind == \"player\")) as $player | "
        "$run.seed == 5 and $run.ticks == 180 and $run.hashes_checked == 720 and $run.check == \"twin\" and "
        "$run.restarts == 0 and $run.out == \"a\" and $run.ticks_per_second > 0 and $run.metrics.chases == 1 "
        "and "
        "$run.metrics.crimes == (map(select(.type == \"crime\")) | length) and "
        "$run.metrics.dispatches == (map(select(.type == \"dispatch\")) | length) and "
        "($run.metrics.wanted_seconds * 30 | round) == ($player | map(select(.stars > 0)) | length) and "
        "($run.metrics.seen_seconds * 30 | round) == ($player | map(select(.stars > 0 and .seen)) | length) "
        "and "
        "($run.bodies - (map(select(.heading and .car == null)) | length) / 180 | fabs) < 0.01");
}

Test(run, hashes_events_and_trace_have_their_fields) {
    brief_chase("a", "");
    EXPECT_JSON("dragnet hashes a",
                "map(.tick) == [range(180)] and "
                "all(.[] | .sim, .police, .npc, .players, .ai; test(\"^[0-9a-f]{16}$\"))");
    EXPECT_JSON("dragnet events a",
                "map(select(.type == \"stars\"))[0] | .from == 0 and .to == 2 and .cause == \"crime\" and "
                ".player == 0 and (.time - .tick / 30 | fabs) < 1e-5");
    EXPECT_JSON("dragnet trace a --every 2",
                "(map(.time) | unique) == [0, 2, 4] and (map(select(.time == 4)) | "
                "(map(select(.kind == \"player\"))[0] | .car != null and .stars == 2 and .heat >= 200 and "
                ".money > 0 and "
                ".health > 0 and (.heading | fabs) < 20 and .x > -90) and "
                "any(.kind == \"officer\" and .player == 0 and .unit > 0 and .profile == \"ram\" and .rounds "
                ">= 0) and "
                "any(.kind == \"police_car\" and .player == 0 and .unit > 0))");
}

Test(run, the_frame_rate_says_which_ticks_have_positions) {
    brief_chase("none", "--duration 1 --frame-rate 0");
    brief_chase("odd", "--duration 1 --frame-rate 4");
    brief_chase("usual", "--duration 1");
    cr_expect_str_empty(shell_ok("dragnet trace none"));
    EXPECT_JSON("dragnet trace odd", "(map(.tick) | unique) == [0, 8, 15, 23]");
    EXPECT_JSON("dragnet trace usual --every 0.1", "(map(.tick) | unique) == [range(0; 30; 3)]");
}

Test(run, an_unmet_expectation_exits_1_and_a_senseless_one_2) {
    brief_chase("met", "--duration 2 --set 'expect=[\"chases == 1\"]'");
    Outcome unmet = shell("dragnet run chase.yaml --json --duration 2 --set 'expect=[\"arrests >= 3\"]'");
    EXPECT_FAILURE(unmet, 1, "expected arrests >= 3, but arrests is 0");
    cr_expect(contains(unmet.out, "\"digest\""));
    scratch_write("typo.yaml", "duration: 1\nexpect: [\"arests >= 1\"]\n");
    EXPECT_FAILURE(shell("dragnet run typo.yaml"), 2, "typo.yaml:2", "arrests");
}

Test(run, it_can_end_with_the_first_chase) {
    brief_chase_scenario();
    EXPECT_JSON("dragnet run chase.yaml --json --no-report --set end=chase --set 'players.0.script=[{time: "
                "1, do: heat, amount: 250}, {time: 2, do: leave}]'",
                ".[0] | .ticks > 60 and .ticks < 66 and .state == \"finished\" and .metrics.unfinished == 0");
}

Test(run, bad_flags_are_refused_and_leave_no_folder) {
    brief_chase_scenario();
    EXPECT_FAILURE(shell("dragnet run chase.yaml --set police.sight_reech=1"), 2, "sight_reach");
    EXPECT_FAILURE(shell("dragnet run chase.yaml --check twins"), 2, "--check", "twin");
    EXPECT_FAILURE(shell("dragnet run chase.yaml --check chain --sync-test"), 2, "--check twin");
    EXPECT_FAILURE(shell("dragnet run chase.yaml --service polise=x"), 2, "police");
    EXPECT_FAILURE(shell("dragnet run chase.yaml --frame-rate -1"), 2, "--frame-rate");
    EXPECT_FAILURE(shell("dragnet run chase.yaml --deadline 0"), 2, "--deadline");
    EXPECT_FAILURE(shell("dragnet events nowhere"), 2, "nowhere is not the folder of a run");
    cr_expect_str_eq(shell_ok("ls"), "chase.yaml\n");
}

Test(run, an_earlier_result_is_never_overwritten) {
    brief_chase("a", "--duration 1");
    shell_ok("cp a/run.db before");
    EXPECT_FAILURE(shell("dragnet run chase.yaml --out a"), 2, "never overwritten");
    EXPECT_FAILURE(shell("dragnet fork a --at 0.5 --out a"), 2, "never overwritten");
    EXPECT_FAILURE(shell("dragnet run chase.yaml --out before"), 2, "never overwritten");
    EXPECT_FAILURE(shell("dragnet run chase.yaml --out before/inside"), 5, "before/inside");
    shell_ok("cmp a/run.db before");
}

Test(run, twenty_at_once_get_a_folder_each_and_their_own_seeds_digest) {
    brief_chase_scenario();
    EXPECT_JSON("{ for n in $(seq 20); do dragnet run chase.yaml --json --no-report --check chain --duration "
                "0.2 --deadline 120 --seed $((n % 2)) --set players.0.speed=$((n % 2)) & done; wait; } | cat",
                "(map(.out) | unique | length) == 20 and (map(.digest) | unique | length) == 2 and "
                "(map([.seed, .digest]) | unique | length) == 2");
}

Test(run, realtime_is_no_faster_than_the_clock_and_changes_no_hash) {
    const char *digest = brief_chase("paced", "--duration 1 --realtime");
    cr_expect_str_eq(digest, brief_chase("free", "--duration 1"));
    EXPECT_JSON("sqlite3 paced/run.db \"select json from documents where name = 'progress'\"",
                ".[0].wall_seconds > 0.95");
}

Test(run, a_reader_that_goes_away_does_not_cost_the_run) {
    brief_chase_scenario();
    EXPECT_JSON("dragnet run chase.yaml --no-report --out a | true; dragnet hashes a", "length == 180");
    EXPECT_FAILURE(shell("dragnet trace a >/dev/full"), 5, "standard output");
}

Test(run, a_terminal_gets_a_progress_line) {
    brief_chase_scenario();
    const char *screen =
        shell_ok("script -qec 'dragnet run chase.yaml --duration 1 --realtime --no-report' /dev/null");
    cr_expect(contains(screen, " of 0:01, 0 wanted, "), "%s", screen);
}
