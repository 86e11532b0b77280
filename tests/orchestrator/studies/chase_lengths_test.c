// The quantiles of chase lengths, in every study.
#include "common/memory.h"
#include "orchestrator/analysis/interval.h"
#include "orchestrator/json.h"
#include "tests/support/shell.h"
#include "tests/support/trials.h"

#include <criterion/criterion.h>
#include <gsl/gsl_randist.h>
#include <math.h>

TestSuite(chase_lengths, .timeout = 240);

// As in a game: skewed, with many escapes at one moment, and cut off at the end of the run.
static double draw_length(gsl_rng *random) {
    return gsl_ran_bernoulli(random, 0.15) ? 37.5 : fmin(90, gsl_ran_lognormal(random, 3.5, 0.8));
}

Test(chase_lengths, arms_that_are_alike_seldom_seem_to_differ_and_a_shift_shows) {
    enum { RUNS = 150 };
    const int tests = TRIALS(300, 60);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    int alarms = 0, found = 0;
    for (int test = 0; test < tests; test++) {
        RunValue values[3][RUNS];
        Sample samples[3][RUNS] = {0};
        Pairs alike = {0}, shifted = {0};
        for (uint32_t run = 0; run < RUNS; run++) {
            values[0][run] = (RunValue){run, draw_length(random)};
            values[1][run] = (RunValue){run, run % 2 ? values[0][run].value : draw_length(random)};
            values[2][run] = (RunValue){run, values[1][run].value / 2};
        }
        for (int arm = 0; arm < 3; arm++) {
            cr_assert(quantile_as_samples(values[arm], RUNS, test % 2 ? 0.5 : 0.9, samples[arm], RUNS));
        }
        for (uint32_t run = 0; run < RUNS; run++) {
            pairs_add(&alike, samples[0][run], samples[1][run]);
            pairs_add(&shifted, samples[0][run], samples[2][run]);
        }
        alarms += pairs_effect(&alike, (IntervalMethod){0}).p < FALSE_ALARM_RATE;
        found += pairs_effect(&shifted, (IntervalMethod){0}).high < 0;
    }
    gsl_rng_free(random);
    cr_expect_leq(alarms, FALSE_ALARM_RATE * tests);
    cr_expect_geq(found, 0.9 * tests);
}

static double stored_length(int rank) {
    return strtod(shell_ok("sqlite3 ab/experiment.db 'select seconds from chases where arm = 0 order by 1 "
                           "limit 1 offset %d'",
                           rank),
                  NULL);
}

Test(chase_lengths, every_study_gives_the_quantile_of_all_its_chases) {
    shell_ok("cp \"$DRAGNET_SOURCE/tests/orchestrator/studies/experiments/quick.yaml\" .\n"
             "echo 'cases: [{name: a, scenario: quick.yaml, expect: chase_seconds_p90 < 99}]' >suite.yaml");
    const char *flags = "--seeds 10 --jobs 1 --json --set players.0.stars=1 --set police.lose_one=4";
    json_t *ab = shell_json("dragnet ab quick.yaml %s --metric chase_seconds_p90 --out ab", flags);
    json_t *sweep = shell_json("dragnet sweep quick.yaml %s --vary duration=30", flags);
    json_t *gate = shell_json("dragnet gate suite.yaml %s; [ $? = 1 ]", flags);
    double median = stored_length(4), ninth = stored_length(8);
    double in_ab[2], in_sweep, in_gate;
    cr_assert_lt(median, ninth);
    // Ten chases cannot bound their ninth from above.
    cr_assert_eq(json_unpack(ab, "{s{s{sF} s{sF sn}}}", "metrics", "chase_seconds_p50", "a", &in_ab[0],
                             "chase_seconds_p90", "b", &in_ab[1], "high"),
                 0);
    cr_assert_eq(
        json_unpack(sweep, "{s[{s{s{sF}}}]}", "cells", "metrics", "chase_seconds_p50", "value", &in_sweep),
        0);
    cr_assert_eq(json_unpack(gate, "{s[{s[{sF sn}]}]}", "cases", "checks", "value", &in_gate, "high"), 0);
    cr_expect(fabs(in_ab[0] - median) + fabs(in_sweep - median) < 1e-6);
    cr_expect(fabs(in_ab[1] - ninth) + fabs(in_gate - ninth) < 1e-6);
}
