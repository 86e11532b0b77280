// `dragnet tune` as a user runs it.
#include "common/memory.h"
#include "orchestrator/json.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

#define TUNE "dragnet tune suite.yaml --vary police.lose_one=0.5..5 --vary police.fine_three=0..1000"

TestSuite(tune, .timeout = 300);

// With no police about, the chase lasts `lose_one`.
static void write_suite(const char *expectations) {
    shell_ok("cp \"$DRAGNET_SOURCE/tests/orchestrator/studies/tune/alone.yaml\" .; "
             "echo 'seeds: 40\ncases: [{name: alone, scenario: alone.yaml, expect: [%s]}]' >suite.yaml",
             expectations);
}

static double setting_in(const json_t *answer, const char *name) {
    return number_in(json_object_get(answer, "settings"), name);
}

Test(tune, it_moves_only_what_matters_and_no_further_than_it_must) {
    write_suite("wanted_seconds >= 2");
    json_t *answer = shell_json(TUNE " --json --jobs 1 --out out");
    cr_expect(json_is_true(json_object_get(answer, "met")));
    cr_expect(setting_in(answer, "police.lose_one") > 2 && setting_in(answer, "police.lose_one") < 3.3);
    cr_expect_eq(setting_in(answer, "police.fine_three"), 400);
    cr_expect_eq(number_in(answer, "chases"),
                 strtod(shell_ok("sqlite3 out/experiment.db 'select count(*) from chases'"), NULL));
    cr_expect_str_eq(
        shell_ok("sqlite3 out/experiment.db \"select count(*) from runs where purpose = 'main' and "
                 "seed >= %.0f\"",
                 number_in(json_array_get(json_object_get(answer, "cases"), 0), "seed")),
        "0\n");
    cr_expect_eq(shell("dragnet gate suite.yaml --jobs 1").code, 1);
    shell_ok("sed -i /lose_one/d alone.yaml; dragnet report out | grep ^police >>alone.yaml; "
             "dragnet gate suite.yaml --jobs 1");
}

Test(tune, settings_that_pass_are_left_as_they_are) {
    write_suite("wanted_seconds <= 3");
    json_t *answer = shell_json(TUNE " --json --jobs 1");
    cr_expect(setting_in(answer, "police.lose_one") == 1 && number_in(answer, "runs") == 20);
}

Test(tune, it_names_what_conflicts_and_what_is_out_of_reach) {
    write_suite("wanted_seconds >= 3, chases >= 0, wanted_seconds <= 2, shots >= 5");
    Outcome outcome = shell(TUNE " --jobs 1");
    cr_expect_eq(outcome.code, 1);
    cr_expect(
        contains(outcome.out, "all of:\n  alone: wanted_seconds >= 3\n  alone: wanted_seconds <= 2\n") &&
            contains(outcome.out, "about 0.000):\n  alone: shots >= 5\n"),
        "%s", outcome.out);
}

Test(tune, neither_the_jobs_nor_a_kill_change_the_answer) {
    write_suite("wanted_seconds >= 2");
    const char *figures = "--json | jq -c 'del(.out, .wall_seconds)'";
    const char *whole = shell_ok(TUNE " --jobs 3 --out whole %s", figures);
    Outcome cut = shell(
        TUNE " --jobs 1 --budget 1000000 & run=$!\n"
             "until [ \"$(sqlite3 runs/*/experiment.db 'select count(*) from runs' 2>/dev/null)\" -gt 20 ] "
             "2>/dev/null; do sleep 0.02; done; kill -9 $run; wait $run");
    cr_assert_eq(cut.code, 137);
    Outcome resumed = shell(TUNE " --jobs 2 %s", figures);
    cr_expect(contains(resumed.err, "Resuming") && contains(whole, "\"met\":true"), "%s", resumed.err);
    cr_expect_str_eq(resumed.out, whole);
}

Test(tune, slurm_gives_the_local_answer) {
    write_suite("wanted_seconds >= 2");
    const char *figures = "--json | jq -c 'del(.out, .wall_seconds)'";
    cr_expect_str_eq(shell_ok("PATH=\"$DRAGNET_SOURCE/tests/slurm/fake:$PATH\" " TUNE
                              " --on slurm --task-seeds 99 %s",
                              figures),
                     shell_ok(TUNE " --jobs 1 %s", figures));
    shell_ok("grep -q submit calls");
}

Test(tune, settings_that_cannot_go_together_are_not_played) {
    write_suite("wanted_seconds >= 2");
    shell_ok(TUNE " --vary police.spawn_min=100..400 --jobs 1");
}

Test(tune, a_bad_range_is_refused) {
    static const char *const BAD[][2] = {
        {"", "needs a --vary"},
        {"--vary police.lose_one=1,2", "expected KEY=LOW..HIGH"},
        {"--vary police.lose_one=2..1", "LOW must be under HIGH"},
        {"--vary police.lose_one=-1..1", "police.lose_one: "},
        {"--vary police.units_one=0.5..2", "whole"},
        {"--vary police.lose_on=1..2", "did you mean 'police.lose_one'"},
        {"--vary map=1..2", "only a setting"},
        {"--vary police.lose_one=1..2 --vary POLICE.lose_one=1..3", "twice"},
    };
    write_suite("chases > 0");
    for (size_t index = 0; index < COUNT_OF(BAD); index++) {
        Outcome outcome = shell("dragnet tune suite.yaml %s", BAD[index][0]);
        cr_expect(outcome.code == 2 && contains(outcome.err, BAD[index][1]), "%s: %s", BAD[index][0],
                  outcome.err);
    }
    scratch_write("suite.yaml", "scenario: alone.yaml\ncases: [{name: a, expect: chases > 0},\n"
                                "  {name: b, set: {police.lose_one: 2}, expect: chases > 0}]");
    cr_expect(contains(shell(TUNE).err, "the cases 'a' and 'b' differ"));
    shell_ok("test ! -e runs");
}
