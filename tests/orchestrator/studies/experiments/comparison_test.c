// The verdict, when some pairs failed.
#include "orchestrator/json.h"
#include "orchestrator/studies/experiments/comparisons.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

static void add_run(ResultsDb *results, int number, int arm, bool arrested) {
    Tally tally = {
        .sums = {
            [SUM_WORLDS] = 1, [SUM_CHASES] = 1, [SUM_ARRESTS] = arrested, [SUM_ARRESTED_CHASES] = arrested}};
    json_t *record = json_pack("{si si so}", "number", number, "arm", arm, "sums", record_sums(&tally));
    cr_assert(results_db_add(results, 1, PURPOSE_MAIN, record));
    json_decref(record);
}

// Of 200 seeds, A arrests in the even ones. B does too, or in all; and it fails in the first few.
static void assert_verdict(Metric metric, bool b_always_arrests, int failed, const char *expected) {
    Error error;
    ResultsDb *results = results_db_open(scratch_path("."), true, &error);
    cr_assert(results, "%s", error.message);
    Question question = {
        .labels = json_pack("[ss]", "a", "b"), .seeds = 200, .metric = metric, .margin = 0.1};
    for (int number = 0; number < 200; number++) {
        add_run(results, number, 0, number % 2 == 0);
        if (number < failed) {
            json_t *record = json_pack("{si si si}", "number", number, "arm", 1, "code", EXIT_SERVICE);
            cr_assert(results_db_add(results, 1, PURPOSE_MAIN, record));
            json_decref(record);
        } else {
            add_run(results, number, 1, b_always_arrests || number % 2 == 0);
        }
    }
    json_t *answer = comparisons_answer(&question, results);
    cr_assert_str_eq(text_in(answer, "verdict"), expected, "with %d failed: %s", failed,
                     text_in(answer, "verdict"));
    json_decref(answer);
    question_free(&question);
    results_db_close(results);
}

Test(comparison, a_share_keeps_its_verdict_only_while_the_failed_pairs_are_too_few_to_change_it) {
    assert_verdict(METRIC_ARREST_RATE, false, 4, "equivalent");
    assert_verdict(METRIC_ARREST_RATE, false, 60, "undecided");
    assert_verdict(METRIC_ARREST_RATE, true, 20, "higher");
    assert_verdict(METRIC_ARREST_RATE, true, 120, "undecided");
}

Test(comparison, a_count_in_a_failed_run_could_be_anything_from_zero_up) {
    assert_verdict(METRIC_ARRESTS, false, 0, "equivalent");
    assert_verdict(METRIC_ARRESTS, false, 1, "undecided");
    assert_verdict(METRIC_ARRESTS, true, 1, "higher");
}
