// The exit codes of `ab`, `sweep` and `report`, on which builds are gated.
#include "orchestrator/json.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

#define SMALL "\"$DRAGNET_SOURCE/tests/orchestrator/studies/experiments/quick.yaml\" --jobs 1"
#define AB "dragnet ab " SMALL
#define SWEEP "dragnet sweep " SMALL

TestSuite(gates, .timeout = 240);

Test(gates, a_missed_target_exits_1) {
    Outcome missed = shell(SWEEP " --seeds 2 --vary duration=1,2 --target seen_seconds=500..600 --out sweep");
    cr_assert(missed.code == 1 && contains(missed.out, "not confirmed"), "%s", missed.err);
    cr_assert_eq(shell("dragnet report sweep").code, 1);
}

#define GRID SWEEP " --seeds 3 --vary duration=2,4 --vary police.sight_reach=0,200 --json"

Test(gates, every_target_counts) {
    shell_ok(GRID " --target wanted_seconds=3..5 --target seen_seconds=-1..0.01 >answer");
    cr_assert_str_eq(shell_ok("jq -c '[.targets[] | .cell, .confirmed], .target.metric' answer"),
                     "[2,true,2,true]\n\"wanted_seconds\"\n");
    Outcome first = shell(GRID " --target rams=500..600 --target wanted_seconds=3..5");
    cr_assert(first.code == 1 && contains(first.err, "rams=500..600"), "%s", first.err);
    cr_assert_eq(shell(GRID " --target wanted_seconds=3..5 --target rams=500..600").code, 1);
}

#define TARGETED SWEEP " --vary duration=1,4 --target wanted_seconds=3..5 --out sweep"
#define MARKED \
    "sqlite3 sweep/experiment.db \"select seed from runs where purpose = 'confirmation' order by seed\""
#define MARKED_IN_CSV "grep confirmation sweep/runs.csv | cut -d, -f1"

Test(gates, runs_that_confirm_a_target_are_marked_until_the_grid_takes_them_in) {
    shell_ok(TARGETED " --seeds 2");
    cr_assert_str_eq(shell_ok(MARKED ";" MARKED_IN_CSV), "3\n4\n3\n4\n");
    shell_ok(TARGETED " --seeds 3; dragnet report sweep");
    cr_assert_str_eq(shell_ok(MARKED ";" MARKED_IN_CSV), "4\n5\n6\n4\n5\n6\n");
}

Test(gates, expectations_are_judged_on_every_run) {
    const char *expect = "--seeds 2 --seed 7 --duration 1 --set 'expect=[wanted_seconds < 2]'";
    shell_ok(AB " %s", expect);
    Outcome broken = shell(AB " %s --b-set duration=4 --out ab", expect);
    cr_assert(broken.code == 1 && contains(broken.out, "seed 7, B: expected wanted_seconds < 2") &&
                  contains(broken.out, "seed 8, B") && !contains(broken.out, ", A: "),
              "%s%s", broken.out, broken.err);
    cr_assert_str_eq(shell_ok("grep expected ab/runs.csv | cut -d, -f1,2"), "7,b\n8,b\n");
    cr_assert_eq(shell("dragnet report ab").code, 1);
    cr_assert_eq(
        shell(SWEEP " --seeds 2 --set 'expect=[wanted_seconds < 2]' --vary duration=1,4 --json >answer").code,
        1);
    cr_assert_str_eq(shell_ok("jq -c '[.unmet, (.unmet_runs[] | .seed, .arm)]' answer"), "[2,1,1,2,1]\n");
}

// B's police die in the runs that last longer than a number of the seeds' do, and are the stock police in the
// rest.
static void fail_the_longest(int count, const char *flags) {
    shell_ok(AB " --seeds 12 --out sound");
    Outcome outcome = shell(
        AB " --seeds 12 --b-service \"police=faulty police kill@$(grep ,a, sound/runs.csv | cut -d, -f4 | "
           "sort -n | uniq | tail -n %d | head -n 1)\" %s --json --out ab >answer",
        count + 1, flags);
    cr_assert_eq(outcome.code, 4, "%s", outcome.err);
}

Test(gates, there_is_no_verdict_that_failed_pairs_could_overturn) {
    fail_the_longest(1, "--metric rams --margin 1000");
    cr_assert_str_eq(
        shell_ok("jq -c '[.pairs > 1, .identical_pairs == .pairs, .verdict, .verdict_withheld]' answer"),
        "[true,true,\"undecided\",true]\n");
    Outcome again = shell("dragnet report ab");
    cr_assert(again.code == 4 && contains(again.out, "could overturn"), "%s", again.out);
}
