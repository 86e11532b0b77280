// One experiment under several conditions.
#include "orchestrator/json.h"
#include "orchestrator/studies/experiments/comparisons.h"
#include "tests/support/shell.h"
#include "tests/support/small_run.h"

#include <criterion/criterion.h>

#define SMALL "\"$DRAGNET_SOURCE/tests/orchestrator/studies/experiments/quick.yaml\" --jobs 1"
#define AB "dragnet ab " SMALL
#define SWEEP "dragnet sweep " SMALL

TestSuite(conditions, .timeout = 240);

enum { SEEDS = 100 };

// A run's arrests and chases. With no chases, it failed.
typedef Sample Outcomes(int number, int arm);

static json_t *answer_of(Outcomes *play, bool until_decided) {
    Error error;
    ResultsDb *results = results_db_open(scratch_path("."), true, &error);
    cr_assert(results, "%s", error.message);
    Question question = {.labels = json_pack("[ssss]", "a", "b", "a", "b"),
                         .conditions = json_pack("[{ss s[ss]}]", "key", "map", "values", "one", "two"),
                         .seeds = SEEDS,
                         .metric = METRIC_ARREST_RATE,
                         .until_decided = until_decided};
    for (int run = 0; run < 4 * SEEDS; run++) {
        Sample sample = play(run / 4, run % 4);
        Tally tally = {
            .sums = {[SUM_WORLDS] = 1, [SUM_CHASES] = sample.under, [SUM_ARRESTED_CHASES] = sample.over}};
        json_t *record =
            sample.under > 0
                ? json_pack("{si si so}", "number", run / 4, "arm", run % 4, "sums", record_sums(&tally))
                : json_pack("{si si si}", "number", run / 4, "arm", run % 4, "code", EXIT_SERVICE);
        cr_assert(results_db_add(results, 1, PURPOSE_MAIN, record));
        json_decref(record);
    }
    json_t *answer = comparisons_answer(&question, results);
    question_free(&question);
    results_db_close(results);
    return answer;
}

static json_t *under(const json_t *answer, size_t condition) {
    return json_array_get(json_object_get(answer, "conditions"), condition);
}

static double rate(const json_t *part, const char *key) {
    return number_in(json_object_get(json_object_get(part, "metrics"), "arrest_rate"), key);
}

static Sample alike_under_both(int number, int arm) {
    return (Sample){number % (arm % 2 ? 3 : 2) == 0, 1 + number % 5};
}

Test(conditions, a_copy_of_a_condition_adds_no_certainty) {
    json_t *answer = answer_of(alike_under_both, false);
    cr_assert_float_eq(rate(answer, "low"), rate(under(answer, 0), "low"), 1e-9);
    cr_assert_float_eq(rate(answer, "high"), rate(under(answer, 0), "high"), 1e-9);
    json_decref(answer);
}

// Of all chases together, A ends 26% in arrest and B 64%.
static Sample more_chases_where_arrests_are_easy(int number, int arm) {
    (void)number;
    return (const Sample[]){{9, 10}, {70, 100}, {20, 100}, {0, 10}}[arm];
}

Test(conditions, what_is_lower_under_each_is_lower_overall) {
    json_t *answer = answer_of(more_chases_where_arrests_are_easy, false);
    cr_assert_float_eq(rate(answer, "diff"), -0.2, 1e-9);
    cr_assert_str_eq(text_in(answer, "verdict"), "lower");
    json_decref(answer);
}

static Sample clear_under_one_and_faint_under_two(int number, int arm) {
    return (Sample){arm == 1 || (arm == 3 && number % 4 == 0), 1};
}

Test(conditions, a_test_goes_on_until_each_is_decided) {
    json_t *answer = answer_of(clear_under_one_and_faint_under_two, true);
    cr_assert(number_in(answer, "seeds") > 20 && number_in(answer, "seeds") < SEEDS);
    cr_assert_str_eq(text_in(under(answer, 1), "verdict"), "higher");
    json_decref(answer);
}

static Sample failing_under_two(int number, int arm) {
    return (Sample){arm == 1, arm != 3 || number % 2};
}

Test(conditions, a_failed_run_leaves_the_other_conditions_whole) {
    json_t *answer = answer_of(failing_under_two, false);
    cr_assert(number_in(under(answer, 0), "pairs") == SEEDS &&
              2 * number_in(under(answer, 1), "pairs") == SEEDS);
    cr_assert_str_eq(text_in(under(answer, 0), "verdict"), "higher");
    cr_assert_float_eq(rate(answer, "diff"), 0.5, 1e-9);
    cr_assert(json_is_true(json_object_get(answer, "verdict_withheld")));
    json_decref(answer);
}

#define TWO_MAPS AB " --duration 5 --b-set police.sight_reach=0 --map city --map avenue.yaml --out ab"

static void draw_avenue(void) {
    scratch_write("avenue.yaml", "roads: [{points: [[-400, 0], [400, 0]]}]\n");
}

Test(conditions, each_map_has_the_figures_of_a_test_of_its_own_and_resumes) {
    draw_avenue();
    shell_ok(TWO_MAPS " --seeds 2");
    shell_ok(TWO_MAPS " --seeds 3 >printed && dragnet report ab | diff - printed >&2");
    cr_assert_str_eq(shell_ok(TWO_MAPS " --seeds 3 --json | jq -c '.conditions[1].metrics'"),
                     shell_ok(AB " --duration 5 --b-set police.sight_reach=0 --map avenue.yaml --seeds 3 "
                                 "--json | jq -c .metrics"));
    cr_assert_str_eq(shell_ok("head -n 5 ab/runs.csv | cut -d, -f1-3 | tr -d \\\""),
                     "seed,arm,map\n1,a,city\n1,b,city\n1,a,avenue.yaml\n1,b,avenue.yaml\n");
    shell_ok(TWO_MAPS " --show 2 && test -f ab/seed-2/condition-1/compare.html");
}

Test(conditions, a_requirement_must_hold_under_each) {
    Outcome outcome =
        shell(AB " --a-set duration=1 --b-set duration=9 --seeds 8 --metric wanted_seconds --under "
                 "players.0.script.0.amount=150,1 --require higher");
    cr_assert(outcome.code == 1 && contains(outcome.err, "undecided under players.0.script.0.amount=1,"),
              "%s", outcome.err);
}

#define DURATIONS SWEEP " --seeds 2 --json --set police.sight_reach=0"

Test(conditions, a_target_is_met_only_under_each) {
    Outcome outcome =
        shell(DURATIONS " --vary traffic.cars=0,2 --under duration=2,6 --target wanted_seconds=1..3 >answer");
    cr_assert_eq(outcome.code, 1, "%s", outcome.err);
    cr_assert_str_eq(shell_ok("jq -c '.target | [.confirmed, .cell %% 2, .conditions[].confirmed]' answer"),
                     "[false,1,true,false]\n");
}

Test(conditions, a_target_never_picks_a_map) {
    draw_avenue();
    shell_ok(DURATIONS
             " --vary map=city,avenue.yaml --vary duration=2,4 --target wanted_seconds=3..5 >answer");
    cr_assert_str_eq(shell_ok("jq -c '.target | [.choice, .conditions[].cell]' answer"),
                     "[\"duration=4\",1,3]\n");
}

Test(conditions, the_lengths_count_every_chase_of_each_star_level) {
    shell_ok("dragnet sweep --jobs 1 --duration 3 --set traffic.cars=2 --set traffic.pedestrians=0 --stars "
             "1,3 --seeds 2 --json >answer");
    cr_assert_str_eq(
        shell_ok(
            "jq -c '.cells | map([.metrics.three_star_seconds.value > 0, .chase_lengths.outcomes])' answer"),
        "[[false,{\"unfinished\":[0,0,2]}],[true,{\"unfinished\":[0,0,2]}]]\n");
}

Test(conditions, bad_ones_are_refused) {
    EXPECT_FAILURE(shell(AB " --map city --map city"), 2, "twice");
    EXPECT_FAILURE(shell(AB " --stars 1,2 --b-set players.0.stars=3"), 2, "condition for both arms");
    EXPECT_FAILURE(shell(AB " --under duration"), 2, "KEY=V1");
    EXPECT_FAILURE(shell(AB " --under duration=$(seq -s, 513)"), 2, "512");
    EXPECT_FAILURE(shell(SWEEP " --vary duration=1,2 --under duration=3,4"), 2, "twice");
}
