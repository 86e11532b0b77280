// `dragnet fork`.
#include "tests/support/brief_chase.h"

TestSuite(forks, .timeout = 600);

#define ALL_OF(folder) "for part in events hashes trace; do dragnet $part " folder "; done"

Test(forks, an_unchanged_fork_is_its_parent_from_any_moment) {
    const char *digest = brief_chase("a", "--checkpoint-every 3");
    shell_ok(ALL_OF("a") " >a.txt");
    static const char *const MOMENTS[] = {"0", "0.04", "3", "4.5", "5.96"};
    for (size_t index = 0; index < sizeof MOMENTS / sizeof *MOMENTS; index++) {
        cr_expect_str_eq(DIGEST_IN(shell_ok("rm -rf b; dragnet fork a --at %s --out b --json --no-report",
                                            MOMENTS[index])),
                         digest, "%s", MOMENTS[index]);
        shell_ok(ALL_OF("b") " | cmp - a.txt");
    }
}

// Fresh processes have cold caches.
Test(forks, every_checkpoint_of_a_city_chase_leads_to_the_same_end) {
    const char *digest = DIGEST_IN(small_run("--check chain --no-report --set players.0.bot=rampage "
                                             "--duration 12 --checkpoint-every 2 --out a")
                                       .out);
    for (int seconds = 2; seconds < 12; seconds += 2) {
        cr_expect_str_eq(
            DIGEST_IN(shell_ok("dragnet fork a --at %d --json --no-report --frame-rate 0", seconds)), digest,
            "from %d s", seconds);
    }
}

Test(forks, a_setting_takes_effect_from_the_moment_and_the_fork_stands_alone) {
    brief_chase("a", "");
    const char *digest =
        DIGEST_IN(shell_ok("dragnet fork a --at 1.5 --set police.sight_reach=1 --duration 7 --out b --json"));
    EXPECT_JSON("dragnet diff a b --json", ".[0] | .tick >= 45 and .service == \"police\" and .field");
    cr_expect_str_eq(DIGEST_IN(shell_ok("rm -r a; dragnet replay b --json")), digest);
    cr_expect_str_eq(DIGEST_IN(shell_ok("dragnet fork b --at 3 --json --no-report")), digest);
    EXPECT_FAILURE(shell("dragnet fork b --at 1"), 2, "is a fork that starts at tick 45");
}

Test(forks, another_service_takes_over_the_chase) {
    brief_chase("a", "");
    EXPECT_JSON("dragnet fork a --at 1.5 --service police=police_cheats --out b --json --no-report",
                ".[0].metrics | .chases == 1 and .two_star_seconds > 4");
    shell_ok("dragnet replay b --service police=police_cheats");
    EXPECT_FAILURE(shell("dragnet fork b --at 3 --service police=dragnet-police"), 2,
                   "--parent-service police=COMMAND");
    shell_ok("dragnet fork b --at 3 --service police=dragnet-police --parent-service police=police_cheats "
             "--no-report");
}

Test(forks, a_moment_or_a_change_that_makes_no_sense_is_refused) {
    brief_chase("a", "--duration 2");
    EXPECT_FAILURE(shell("dragnet fork a"), 2, "--at");
    EXPECT_FAILURE(shell("dragnet fork a --at 3"), 2, "past the end", "2 s");
    EXPECT_FAILURE(shell("dragnet fork a --at 2"), 2, "--duration");
    EXPECT_FAILURE(shell("dragnet fork a --at 1 --set traffic.cars=5"), 2, "only a setting");
    EXPECT_FAILURE(shell("dragnet fork a --at 1 --futures 0"), 2, "--futures");
    cr_expect_str_eq(shell_ok("ls"), "a\nchase.yaml\n");
}

Test(forks, the_odds_are_those_of_forks_with_the_same_seeds) {
    brief_chase("a", "--set 'players.0.script=[{time: 1, do: heat, amount: 900}]' --duration 3");
    EXPECT_JSON(
        "{ dragnet fork a --at 2 --duration 25 --futures 4 --seed 10 --out odds --json; cat "
        "odds/futures.json; "
        "for seed in 10 11 12 13; do dragnet fork a --at 2 --duration 25 --seed $seed --json --no-report; "
        "done; }",
        ".[0] == .[1] and .[0].arrest_rate > 0 and (.[2:] | map(.digest) | unique | length) == 4 and "
        ".[0].arrest_rate == (.[2:] | "
        "map(.metrics.arrests) | add / 4) and "
        "(.[0].chases | length == 1 and .[0].player == 0 and (.[0].outcomes | map(.count) | add) == 4)");
}

Test(forks, a_sure_escape_has_the_interval_of_its_count) {
    brief_chase("a", "--set police.sight_reach=0 --set 'players.0.script=[{time: 1, do: heat, amount: 60}, "
                     "{time: 1, do: teleport, to: [0, 500]}]' --set posts=[] --set traffic={} --duration 2");
    EXPECT_JSON(
        "dragnet fork a --at 1.5 --duration 120 --futures 40 --json",
        ".[0] | .escape_rate == 1 and .arrest_rate == 0 and .ticks < 40 * 3000 and "
        "(.chases[0].outcomes.escape | .count == 40 and (.low - 0.9124 | fabs) < 1e-4 and .high == 1)");
    cr_expect(contains(shell_ok("dragnet fork a --at 0 --duration 0.5 --futures 2"), "no_chase   100%"));
}
