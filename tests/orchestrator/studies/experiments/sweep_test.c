// `dragnet sweep`, as its users run it.
#include "orchestrator/json.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

#define SMALL "\"$DRAGNET_SOURCE/tests/orchestrator/studies/experiments/quick.yaml\""
#define SWEEP "dragnet sweep " SMALL

TestSuite(sweep, .timeout = 240);

Test(sweep, a_cell_has_the_figures_of_the_same_arm_in_an_ab_test) {
    shell_ok(SWEEP
             " --seeds 5 --vary police.sight_reach=10,80 --vary city.seed=1,2,3 --json --out sweep >answer");
    cr_assert_str_eq(shell_ok("jq -c '.cells | length, .[2].settings' answer"),
                     "6\n{\"police.sight_reach\":\"10\",\"city.seed\":\"3\"}\n");
    cr_assert_str_eq(shell_ok("jq -c '.cells[2].metrics | map(.value)' answer"),
                     shell_ok("dragnet ab " SMALL " --seeds 5 --b-set police.sight_reach=10 --b-set "
                              "city.seed=3 --json | jq -c '.metrics | map(.b)'"));
    cr_assert_str_eq(shell_ok("wc -l <sweep/runs.csv"), "31\n");
}

Test(sweep, the_best_cell_for_a_target_is_confirmed_on_new_seeds) {
    json_t *answer = shell_json(
        SWEEP " --seeds 6 --vary police.sight_reach=80,0,60 --target seen_seconds=-1..3 --json --out sweep");
    json_t *target = json_object_get(answer, "target");
    cr_assert(number_in(target, "cell") == 1 && number_in(target, "seed") == 7 &&
              json_is_true(json_object_get(target, "confirmed")));
    cr_assert_str_eq(shell_ok("sqlite3 sweep/experiment.db 'select arm, min(seed), max(seed) from runs where "
                              "seed > 6 group by arm'"),
                     "1|7|12\n");
}

Test(sweep, a_value_that_looks_like_a_formula_stays_text_in_the_csv) {
    scratch_write("=1+\"1\".yaml", "roads: [{points: [[-400, 0], [400, 0]]}]\n");
    shell_ok("dragnet sweep --duration 1 --set traffic.cars=2 --set traffic.pedestrians=0 --seeds 1 --vary "
             "'map==1+\"1\".yaml' --out sweep");
    cr_assert(contains(shell_ok("cat sweep/runs.csv"), ",\"'=1+\"\"1\"\".yaml\","));
}

Test(sweep, bad_grids_and_targets_are_refused) {
    const char *cases[][2] = {
        {"", "--vary"},
        {"--vary police.sight_reach", "KEY=V1"},
        {"--vary police.sight_reach=1,,2", "KEY=V1"},
        {"--vary police.sight_reach=1,x", "'x'"},
        {"--vary duration=1 --vary duration=2", "twice"},
        {"--vary duration=1 --target arrest_rate=0.5", "LOW..HIGH"},
        {"--vary duration=$(seq -s, 1025)", "1024"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        Outcome outcome = shell(SWEEP " %s", cases[index][0]);
        cr_expect(outcome.code == 2 && contains(outcome.err, cases[index][1]), "%s: %s", cases[index][0],
                  outcome.err);
    }
}
