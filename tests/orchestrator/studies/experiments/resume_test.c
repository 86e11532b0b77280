// Going on with an experiment: nothing is mixed, and nothing is lost.
#include "orchestrator/json.h"
#include "tests/support/small_run.h"

#include <criterion/criterion.h>

#define SMALL "\"$DRAGNET_SOURCE/tests/orchestrator/studies/experiments/quick.yaml\" --jobs 1 --duration 3"
#define AB "dragnet ab " SMALL
#define SWAPPED AB " --b-service police=./police"

TestSuite(resume, .timeout = 240);

// Its command, its own file and its hello stay the same when `module` is edited.
static void write_police(void) {
    shell_ok("printf '#!/bin/sh\\nexec faulty police $(cat module)\\n' >police; chmod +x police; echo "
             "global@9999 >module");
}

static void edit_module(void) {
    shell_ok("echo global@5 >module");
}

static void interrupt_a_long_one(const char *flags) {
    Outcome cut = shell(SWAPPED " --seeds 1000000 %s & run=$!\n"
                                "until [ \"$(sqlite3 runs/*/experiment.db 'select count(*) from runs' "
                                "2>/dev/null)\" -gt 200 ] 2>/dev/null; do\n"
                                "  sleep 0.05; done; kill $run; wait $run",
                        flags);
    cr_assert_eq(cut.code, 130, "%s", cut.err);
}

Test(resume, a_service_that_plays_otherwise_is_refused_the_folder) {
    write_police();
    shell_ok(SWAPPED " --seeds 2 --out ab; " SWAPPED " --seeds 3 --out ab; cp -r ab before");
    edit_module();
    Outcome outcome = shell(SWAPPED " --seeds 4 --out ab");
    cr_assert(outcome.code == 2 && contains(outcome.err, "no longer plays as it did"), "%s", outcome.err);
    shell_ok("diff -r ab before");
    outcome = shell(SWAPPED " --show 2 --out ab");
    cr_assert(outcome.code == 2 && contains(outcome.err, "arm B does not play"), "%s", outcome.err);
}

Test(resume, an_interrupted_experiment_is_left_alone_once_its_service_plays_otherwise) {
    write_police();
    interrupt_a_long_one("");
    edit_module();
    Outcome outcome =
        shell("cp -r runs/* before; : >said; " SWAPPED " --seeds 1000000 2>said & run=$!\n"
              "until grep -qi resuming said; do sleep 0.05; done; kill $run; wait $run; cat said");
    cr_assert(contains(outcome.out, "Not resuming") && contains(outcome.out, "no longer plays"), "%s",
              outcome.out);
    shell_ok("diff -r before $(ls -d runs/* | head -n 1)");
}

Test(resume, results_are_not_reused_whole_unless_their_folder_is_named) {
    write_police();
    interrupt_a_long_one("");
    for (int round = 0; round < 2; round++) {
        Outcome outcome = shell(SWAPPED " --seeds 1");
        cr_assert(outcome.code == 0 && !contains(outcome.err, "Resuming"), "%s", outcome.err);
    }
    cr_assert_str_eq(shell_ok("ls runs | wc -l"), "3\n");
}

Test(resume, an_experiment_is_not_finished_until_its_answer_is_out) {
    EXPECT_FAILURE(shell(AB " --seeds 2 >/dev/full"), 5, "standard output");
    Outcome again = shell(AB " --seeds 2");
    cr_assert(again.code == 0 && contains(again.err, "has 4 of the runs"), "%s", again.err);
    cr_assert_str_eq(shell_ok(AB " --seeds 2 >answer; ls runs | wc -l"), "2\n");
}

Test(resume, fewer_seeds_lose_nothing) {
    shell_ok(AB " --seeds 5 --out ab; cp ab/runs.csv whole.csv");
    cr_assert_eq(number_in(shell_json(AB " --seeds 2 --out ab --json"), "pairs"), 2);
    shell_ok("cmp ab/runs.csv whole.csv && " AB
             " --seeds 2 --until-decided --out ab && cmp ab/runs.csv whole.csv");
    cr_assert(contains(shell_ok("dragnet report ab"), "5 pairs"));
    const char *sweep =
        "dragnet sweep " SMALL " --vary duration=1,4 --target wanted_seconds=3..5 --out sweep";
    shell_ok("%s --seeds 4 && cp sweep/runs.csv whole.csv && %s --seeds 2 && cmp sweep/runs.csv whole.csv",
             sweep, sweep);
}

Test(resume, fewer_seeds_keep_the_failures_of_the_others) {
    const char *failing = AB " --b-service 'police=faulty police kill@2' --out ab";
    cr_assert_eq(shell("%s --seeds 2", failing).code, 4);
    cr_assert_eq(shell("%s --seeds 1", failing).code, 4);
    cr_assert_str_eq(shell_ok("grep -c signal ab/runs.csv"), "2\n");
}

Test(resume, an_unfinished_experiment_has_not_met_its_expectations) {
    write_police();
    interrupt_a_long_one("--set 'expect=[chases >= 0]'");
    Outcome outcome = shell("dragnet report runs/*");
    cr_assert(outcome.code == 1 && contains(outcome.out, "It is unfinished"), "%s", outcome.err);
}
