// `dragnet load`, as a user runs it. Times are only ever checked against stalls that the test plants.
#include "common/memory.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <stdlib.h>

TestSuite(load, .timeout = 600);

#define SMALL                                                                               \
    "dragnet load --set city.size=600 --set traffic.patrols=0 --set traffic.cars=20 --set " \
    "traffic.pedestrians=20 "
#define QUICK SMALL "--hold 0.5 --warm-up 0.2 "
#define ON_LANE                                                                                           \
    "dragnet load --map lane.yaml --set traffic.patrols=0 --set traffic.cars=20 --pedestrians 20 --hold " \
    "0.5 --warm-up 0.2 "
// The service sleeps for half a second at each of these ticks.
#define STALLED_POLICE "--warm-up 0 --hold 2 --service 'police=faulty police slow@10 slow@11' "

static void expect_that(const char *file, const char *claim) {
    cr_expect_eq(shell("jq -e '%s' %s", claim, file).code, 0, "not %s in %s", claim,
                 shell_ok("jq -c . %s | head -c 4000", file));
}

Test(load, it_reports_what_was_really_there_and_where_the_time_went) {
    shell_ok(SMALL "--hold 0.5 --players 0,3 --json --out o >a.json");
    expect_that(
        "a.json",
        "[.levels[] | [.players, .cars, .pedestrians, .ticks]] == [[0, 20, 20, 15], [3, 20, 20, 15]]");
    expect_that("a.json",
                ".levels[0] | .bodies == 40 and .wanted == 0 and .units == 0 and .warm_up_seconds == 5");
    expect_that("a.json", ".levels[1] | .wanted > 2 and .units > 9 and .bodies > 50 and .warm_up_seconds > "
                          "12 and .starved == false");
    expect_that("a.json",
                "all(.levels[]; .tick_ms | 0 < .p50 and .p50 <= .p99 and .p99 <= .max and .mean <= .max)");
    expect_that(
        "a.json",
        "all(.levels[]; (.service_ms | keys == [\"npc\", \"players\", \"police\", \"sim\"] and all(. > 0)) "
        "and .hashing_ms > 0 and .cpu_ms.p50 > 0 and .bytes_per_tick > 1000 and .server_ms < .tick_ms.mean)");
    expect_that("a.json", "all(.levels[]; (.process_rss_mb | all(. > 0.1)) and (.rss_mb - (.process_rss_mb | "
                          "add) | fabs) < 0.01)");
    cr_assert_str_eq(shell_ok("jq -c . a.json"), shell_ok("jq -c . o/load.json"));
    cr_assert_str_eq(shell_ok("cut -d, -f1-3 o/load.csv"), "players,cars,pedestrians\n0,20,20\n3,20,20\n");
    shell_ok("grep -q 'Dragnet load test' o/report.html");
}

Test(load, a_planted_stall_shows_in_the_paced_p99_and_pacing_changes_no_hash) {
    shell_ok(SMALL STALLED_POLICE "--players 1 --realtime --json >paced.json");
    shell_ok(SMALL STALLED_POLICE "--players 1 --json >flat.json");
    expect_that("paced.json", ".levels[0] | .tick_ms.p99 > 900 and .late_share > 0.4 and .pass == false and "
                              ".ticks_per_second <= 30");
    expect_that("paced.json", ".capacity == null");
    expect_that("flat.json", ".levels[0] | .tick_ms.max >= 500 and .late_share >= 0.03");
    cr_assert_str_eq(shell_ok("jq .levels[0].digest paced.json"), shell_ok("jq .levels[0].digest flat.json"));
    shell_ok(SMALL STALLED_POLICE "--players 1 --seed 2 --json >other.json");
    cr_assert_str_neq(shell_ok("jq .levels[0].digest other.json"),
                      shell_ok("jq .levels[0].digest flat.json"));
}

Test(load, the_slowest_service_is_named_and_a_swapped_players_may_be_it) {
    shell_ok(QUICK "--players 1 --service 'npc=faulty npc slow@10' --json >a.json");
    expect_that("a.json", ".limited_by == \"npc\" and .levels[0].service_ms.npc > 30");
    shell_ok(QUICK "--players 1 --service 'players=faulty players slow@10' --json >b.json");
    expect_that("b.json", ".limited_by == \"players\" and (.levels[0] | .tick_ms.mean - .server_ms > 30)");
}

Test(load, a_threshold_sets_the_exit_code_and_the_capacity) {
    cr_assert_eq(shell(QUICK "--players 0 --cars 10,20 --threshold 'p99<100s' --threshold 'bodies>0'").code,
                 0);
    Outcome outcome = shell(QUICK "--players 0 --cars 10,20,40 --threshold 'bodies<50' --json >a.json");
    cr_assert(outcome.code == 1 && contains(outcome.err, "bodies<50 does not hold at 40 cars"), "%s",
              outcome.err);
    expect_that("a.json",
                "[.levels[].pass] == [true, true, false] and .capacity == 20 and .capacity_of == \"cars\"");
}

Test(load, find_max_brackets_the_capacity) {
    const char *text = shell_ok(QUICK "--players 0 --find-max cars --threshold 'bodies<=70' --out o");
    expect_that("o/load.json", ".capacity == 50 and [.levels[].cars] == [20, 40, 50, 55, 60, 80]");
    cr_assert(contains(text, "50 cars; 55 fail") && contains(text, "service takes the most time"), "%s",
              text);
    cr_assert_eq(shell(QUICK "--players 2 --find-max players --threshold 'p99<0'").code, 1);
    shell_ok(
        QUICK
        "--set police.units_three=0 --players 1,3 --find-max players --threshold 'p99<100s' --json >a.json");
    expect_that("a.json", "[.levels[].players] == [1, 2, 3]");
}

Test(load, the_generated_city_grows_and_another_map_sets_a_limit) {
    shell_ok(QUICK "--players 0 --cars 20,2000 --json >a.json");
    expect_that("a.json", ".levels | .[0].city_size == 600 and .[1].city_size > 1200 and .[1].bodies > 2000");
    scratch_write("lane.yaml", "roads: [{points: [[0, 0], [400, 0]]}]\nspawns: [[0, 5]]\n");
    Outcome outcome = shell(ON_LANE "--players 0 --cars 20,2000");
    cr_assert(outcome.code == 2 && contains(outcome.err, "more than the roads hold") &&
              !contains(outcome.err, "Measuring"));
    shell_ok(ON_LANE "--players 0 --find-max cars --threshold 'p99<100s' --json >b.json");
    expect_that("b.json", ".capacity == 50");
}

Test(load, starved_dispatch_is_said_with_its_cause) {
    const char *text = shell_ok(
        SMALL
        "--hold 0.5 --players 2 --warm-up 8 --set police.spawn_min=2000 --set police.spawn_max=2100 --out o");
    cr_assert(contains(text, "dispatch is starved, with 0 of 8 units out after 8 s") &&
                  contains(text, "police.spawn_min"),
              "%s", text);
    expect_that("o/load.json", ".levels[0] | .starved and .units == 0");
}

Test(load, a_starved_level_is_never_the_capacity) {
    const char *text = shell_ok(QUICK "--players 0,2 --threshold 'p99<100s' --out o");
    cr_assert(contains(text, "at least 0 players; at 2 dispatch is starved"), "%s", text);
    expect_that("o/load.json", ".capacity == 0");
    cr_assert_eq(shell(QUICK "--players 2,4 --find-max players --threshold 'p99<100s' --json >a.json").code,
                 1);
    expect_that("a.json", ".capacity == null and [.levels[].players] == [1, 2]");
}

Test(load, a_level_in_which_a_service_crashed_fails) {
    Outcome outcome = shell(QUICK "--players 0 --cars 10,20 --service 'npc=faulty npc kill!@10' "
                                  "--threshold 'p99<100s' --json >a.json");
    cr_assert(outcome.code == 1 && contains(outcome.err, "restarts<1 does not hold at 10"), "%s",
              outcome.err);
    expect_that("a.json", "[.levels[].pass] == [false, true]");
}

Test(load, a_service_behind_a_launcher_counts_and_shared_memory_counts_once) {
    scratch_write("launch", "faulty players \"$@\"\nexit\n");
    shell_ok(QUICK "--players 0 --service 'players=sh launch' --json >plain.json");
    shell_ok(QUICK "--players 0 --service 'players=sh launch busy@1 share@load' --json >a.json");
    expect_that("a.json", ".levels[0] | .cpu_ms.p50 > 9 and .service_ms.players > 9");
    double added = strtod(shell_ok("jq -s 'map(.levels[0].rss_mb) | .[1] - .[0]' plain.json a.json"), NULL);
    cr_assert(added > 70 && added < 150, "100 MB in three processes read as %.0f", added);
}

Test(load, default_levels_fit_the_map_and_written_counts_are_exact) {
    scratch_write("lane.yaml", "roads: [{points: [[0, 0], [400, 0]]}]\nspawns: [[0, 5]]\n");
    Outcome outcome = shell("dragnet load --map lane.yaml --warm-up 0 --hold 0.1 --json >a.json");
    cr_assert(outcome.code == 0 && contains(outcome.err, "of its 1000 cars") &&
                  contains(outcome.err, "4 of its 250 players"),
              "%s", outcome.err);
    expect_that("a.json", "[.levels[].players] == [4] and (.levels[0].cars | . > 0 and . < 50)");
    shell_ok("dragnet load --map lane.yaml --warm-up 0 --hold 0.1 --players 6 --cars 30 --json >b.json");
    expect_that("b.json", ".map == \"lane.yaml\" and (.levels[0] | .players == 6 and .cars == 30)");
    cr_assert_eq(shell("dragnet load --map lane.yaml --set traffic.cars=1000").code, 2);
}

Test(load, the_benchmarks_exit_1_on_a_miss) {
    scratch_write("planted.py",
                  "import sys\nfrom bench import __main__, parts\nvalue = float(sys.argv.pop())\n"
                  "parts.PARTS['ab'] = lambda _: iter([parts.Figure('', value, at_least=1)])\n"
                  "__main__.main()\n");
    const char *bench = "PYTHONPATH=\"$DRAGNET_SOURCE\" python3 -B planted.py --build \"$DRAGNET_BUILD\" ab";
    shell_ok("%s 1", bench);
    Outcome outcome = shell("%s 0.9", bench);
    cr_assert(outcome.code == 1 && contains(outcome.out, "Targets missed: 1"), "%s", outcome.err);
}

Test(load, repeats_give_the_spread_and_the_profile_a_track_for_each_process) {
    shell_ok(QUICK "--players 1 --repeat 3 --profile p.json --json >a.json");
    expect_that("a.json",
                ".levels[0] | .ticks == 45 and .spread.ticks_per_second.min < .ticks_per_second and "
                ".ticks_per_second < .spread.ticks_per_second.max and .spread.p99_ms.sd >= 0");
    expect_that("p.json", "[.traceEvents[] | select(.name == \"process_name\") | .args.name] | sort == "
                          "[\"npc\", \"orchestrator\", \"players\", \"police\", \"sim\"]");
    expect_that("p.json", "[.traceEvents[] | select(.ph == \"X\" and .args.tick)] | group_by(.pid) | "
                          "map(length) == [45, 45, 45, 45, 45]");
    expect_that("p.json",
                "[.traceEvents[] | select(.ph == \"X\" and .args.tick == 9)][:5] | INDEX(.name) | "
                ".tick.ts < .police.ts and .police.ts + .police.dur < .npc.ts and .npc.ts < .sim.ts");
}

Test(load, a_failure_keeps_the_levels_before_it_and_the_same_command_goes_on) {
    scratch_write("sim", "#!/bin/sh\necho >>starts\n[ $(wc -l <starts) = 2 ] && exit 9\nexec dragnet-sim\n");
    const char *command = QUICK "--players 0,1 --no-recovery --service 'sim=sh sim' --out o";
    cr_assert_eq(shell("%s", command).code, 4);
    expect_that("o/load.json", "[.levels[].players] == [0]");
    shell_ok("%s", command);
    expect_that("o/load.json", "[.levels[].players] == [0, 1]");
    cr_assert_str_eq(shell_ok("wc -l <starts"), "4\n", "one start is for the replay");
    cr_assert_eq(shell("%s", command).code, 2, "a finished result is never overwritten");
}

Test(load, bad_flags_are_refused_and_leave_nothing_behind) {
    static const char *const CASES[][2] = {
        {"--players 1,2 --cars 1,2,3", "--cars has 3 levels and --players has 2"},
        {"--players 1,,2", "expected whole numbers"},
        {"--players -1", "expected whole numbers"},
        {"--cars 10,000", "without one"},
        {"--players 4097", "4,096 players"},
        {"--cars 600000 --pedestrians 600000", "1,000,000 bodies"},
        {"--find-max player", "did you mean 'players'"},
        {"--find-max players --cars 1,2", "chooses its own levels"},
        {"--threshold 'p9<1ms'", "p99"},
        {"--hold 0", "--hold"},
        {"--set police.sight_reech=1", "sight_reach"},
        {"--on slurm --profile p.json", "--profile"},
    };
    for (size_t row = 0; row < COUNT_OF(CASES); row++) {
        Outcome outcome = shell("dragnet load %s --out o", CASES[row][0]);
        cr_expect(outcome.code == 2 && contains(outcome.err, CASES[row][1]), "%s: %s", CASES[row][0],
                  outcome.err);
        cr_expect_str_empty(shell_ok("ls"));
    }
}
