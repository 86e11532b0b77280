// `dragnet ab`, as its users run it.
#include "orchestrator/json.h"
#include "tests/support/small_run.h"

#include <criterion/criterion.h>

#define SMALL "\"$DRAGNET_SOURCE/tests/orchestrator/studies/experiments/quick.yaml\""
#define AB "dragnet ab " SMALL
#define CHANGE "police.sight_reach=5"
// All of an answer that does not depend on the machine.
#define FIGURES "jq -c 'del(.wall_seconds, .out)'"

TestSuite(ab, .timeout = 240);

Test(ab, a_against_a_is_identical_in_every_pair_and_still_has_an_interval) {
    json_t *answer = shell_json(AB " --seeds 8 --json");
    cr_assert_eq(number_in(answer, "pairs"), 8);
    cr_assert_eq(number_in(answer, "identical_pairs"), 8);
    cr_assert_str_eq(text_in(answer, "verdict"), "undecided");
    json_t *rate = json_object_get(json_object_get(answer, "metrics"), "arrest_rate");
    cr_assert(number_in(rate, "diff") == 0 && number_in(rate, "low") < 0 && number_in(rate, "high") > 0);
}

Test(ab, swapping_the_arms_negates_the_result) {
    shell_ok(AB " --seeds 8 --json --b-set " CHANGE " >one; " AB " --seeds 8 --json --a-set " CHANGE
                " >other");
    cr_assert_lt(number_in(shell_json("cat one"), "identical_pairs"), 8);
    cr_assert(json_equal(shell_json("jq '.metrics | map([.a, .b, .diff, .low, .high])' one"),
                         shell_json("jq '.metrics | map([.b, .a] + ([.diff, .high, .low] | map(if . then 0 - "
                                    ". else . end)))' other")));
}

Test(ab, a_seed_of_a_batch_has_the_digest_that_it_has_alone) {
    shell_ok(AB " --seed 40 --seeds 6 --b-set " CHANGE " --out ab");
    cr_assert_str_eq(shell_ok("grep ^43,a, ab/runs.csv | cut -d, -f3"),
                     shell_ok("dragnet run " SMALL " --seed 43 --json | jq .digest"));
    cr_assert_str_eq(shell_ok("grep ^45,b, ab/runs.csv | cut -d, -f3"),
                     shell_ok("dragnet run " SMALL " --seed 45 --set " CHANGE " --json | jq .digest"));
    cr_assert_str_eq(shell_ok("wc -l <ab/runs.csv"), "13\n");
}

#define EARLY AB " --b-set police.sight_reach=0 --metric seen_seconds --until-decided --seeds 60 --json"

Test(ab, stopping_early_does_not_depend_on_the_number_of_jobs) {
    cr_assert_str_eq(shell_ok(EARLY " --jobs 1 --out one | " FIGURES "; cat one/runs.csv"),
                     shell_ok(EARLY " --jobs 3 --out three | " FIGURES "; cat three/runs.csv"));
    json_t *answer = shell_json(EARLY " --out one");
    cr_assert_str_eq(text_in(answer, "verdict"), "lower");
    cr_assert_lt(number_in(answer, "pairs"), 60);
}

Test(ab, nearly_blind_police_are_found_lower) {
    json_t *answer = shell_json("dragnet ab --b-set police.sight_reach=3 --seeds 24 --require lower --json");
    cr_assert_str_eq(text_in(answer, "verdict"), "lower");
    cr_assert_gt(number_in(answer, "flipped"), 0);
}

Test(ab, require_sets_the_exit_code) {
    cr_assert_eq(shell(AB " --seeds 8 --require higher,lower").code, 1);
    cr_assert_eq(shell(AB " --seeds 8 --require equivalent --margin 0.9").code, 0);
}

// Half of twelve chases are over by this tick, and so never meet a fault that is planted there.
static const char *median_tick(void) {
    shell_ok(AB " --seeds 12 --out sound");
    return shell_ok("grep ,a, sound/runs.csv | cut -d, -f4 | sort -n | sed -n 6p | tr -d '\\n'");
}

// Its police freeze once, so it stays half done for as long as it takes to interrupt it.
#define HELD AB " --seeds 12 --deadline none --b-service 'police=faulty police freeze!@%s' --json"

Test(ab, an_interrupted_experiment_resumes_to_the_same_answer) {
    const char *signals[] = {"TERM", "KILL"}, *tick = median_tick();
    for (int index = 0; index < 2; index++) {
        Outcome cut = shell(
            SHELL_HELPERS
            "rm -rf runs freeze*; " HELD " --jobs 1 & run=$!\n"
            "await 'ls freeze* && sqlite3 runs/*/experiment.db \"select * from runs\" | grep -q .' >waited\n"
            "ls -l /proc/$(pgrep -P $run)/fd >open; kill -%s $run; wait $run",
            tick, signals[index]);
        cr_assert_eq(cut.code, index ? 137 : 130, "%s", cut.err);
        const char *open = shell_ok("cat open");
        cr_assert(contains(open, "pipe:") && !contains(open, "/runs/"),
                  "a job that is slow to die must not keep the folder locked: %s", open);
        Outcome again = shell(HELD " | " FIGURES, tick);
        cr_assert(contains(again.err, "Resuming") && !contains(again.err, "has 0 of") &&
                      !contains(again.err, "has 24 of"),
                  "%s", again.err);
        cr_assert_str_eq(again.out, shell_ok("rm -r runs; " HELD " | " FIGURES, tick));
    }
}

Test(ab, more_seeds_extend_an_experiment_and_another_experiment_is_refused) {
    shell_ok(AB " --seeds 3 --out ab");
    Outcome more = shell(AB " --seeds 5 --out ab --json");
    cr_assert(more.code == 0 && contains(more.err, "has 6 of the runs"), "%s", more.err);
    Outcome other = shell(AB " --seeds 5 --set " CHANGE " --out ab");
    cr_assert(other.code == 2 && contains(other.err, "another experiment"), "%s", other.err);
    cr_assert(contains(shell_ok("rm ab/report.html; dragnet report ab; ls ab"), "5 pairs"));
}

Test(ab, an_edited_service_does_not_resume_its_earlier_results) {
    shell_ok("printf '#!/bin/sh\\nexec dragnet-police\\n' >police; chmod +x police; " AB
             " --seeds 2 --b-service police=./police --out ab");
    cr_assert_eq(shell("echo >>police; " AB " --seeds 2 --b-service police=./police --out ab").code, 2);
}

Test(ab, only_the_runs_that_fail_alone_count_as_failed_and_they_are_shown) {
    const char *tick = median_tick();
    Outcome outcome =
        shell(AB " --seeds 12 --b-service 'police=faulty police kill@%s' --json --out ab >answer", tick);
    cr_assert(outcome.code == 4 && contains(outcome.err, "police"), "%s", outcome.err);
    json_t *answer = shell_json("cat answer");
    double longer =
        json_number_value(shell_json("awk -F, '$2 == \"a\" && $4 > %s' sound/runs.csv | wc -l", tick));
    cr_assert(longer > 0 && number_in(answer, "failed") == longer &&
              number_in(answer, "pairs") == 12 - longer);
    cr_assert_eq(json_number_value(shell_json("grep -c signal ab/runs.csv")), longer);
}

Test(ab, show_puts_both_arms_on_one_page_from_where_they_part) {
    json_t *shown = shell_json(AB " --b-set " CHANGE " --show 3 --json --out shown");
    cr_assert_geq(number_in(shown, "parts_at"), 0);
    shell_ok("test -s shown/compare.html");
    cr_assert(json_is_null(json_object_get(shell_json(AB " --show 3 --json"), "parts_at")));
}

Test(ab, bad_input_is_refused_before_anything_is_stored) {
    const char *cases[][2] = {
        {"--b-set police.sight_rech=3", "sight_reach"},
        {"--metric arest_rate", "arrest_rate"},
        {"--b-set seed=4", "same seeds"},
        {"--require hihger", "higher"},
        {"--require equivalent", "--margin"},
        {"--b-service polcie=x", "police"},
        {"--partition p", "--on slurm"},
        {"--on slurn", "slurm"},
        {"--seeds 0", "range"},
        {"--show x", "--show"},
        {"--b-set 'expect=[arests > 0]'", "arrests"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        Outcome outcome = shell(AB " %s", cases[index][0]);
        cr_expect(outcome.code == 2 && contains(outcome.err, cases[index][1]), "%s: %s", cases[index][0],
                  outcome.err);
    }
    Outcome no_slurm = shell("PATH=$DRAGNET_BUILD; " AB " --on slurm");
    cr_expect(no_slurm.code == 2 && contains(no_slurm.err, "needs Slurm"), "%s", no_slurm.err);
    shell_ok("test ! -e runs");
}

Test(ab, a_view_in_the_stored_file_is_never_run) {
    shell_ok(AB " --seeds 2 --out ab; sqlite3 ab/experiment.db "
                "'alter table facts rename to kept; create view facts as select * from kept'");
    Outcome outcome = shell("dragnet report ab");
    cr_assert(outcome.code == 2 && contains(outcome.err, "damaged"), "%d: %s", outcome.code, outcome.err);
}

Test(ab, a_damaged_or_newer_experiment_is_refused) {
    shell_ok(AB " --seeds 2 --out ab; cp -r ab newer; sqlite3 newer/experiment.db 'pragma user_version = 3'; "
                "truncate -s 3000 ab/experiment.db");
    Outcome damaged = shell("dragnet report ab"), newer = shell("dragnet report newer");
    cr_assert(damaged.code == 2 && contains(damaged.err, "damaged"), "%s", damaged.err);
    cr_assert(newer.code == 2 && contains(newer.err, "newer than this Dragnet"), "%s", newer.err);
}

Test(ab, the_answer_names_a_map_that_replaced_the_scenarios_own) {
    scratch_write("avenue.yaml", "roads: [{points: [[-400, 0], [400, 0]]}]\n");
    shell_ok("dragnet ab --duration 1 --set traffic.cars=2 --set traffic.pedestrians=0 --seeds 1 --map "
             "avenue.yaml --out ab");
    cr_assert(contains(shell_ok("dragnet report ab"), "on chase with the map avenue"));
}
