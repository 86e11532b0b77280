// Verdicts on synthetic runs, whose truth is known.
#include "common/memory.h"
#include "orchestrator/studies/gate/gate.h"
#include "tests/support/trials.h"

#include <criterion/criterion.h>
#include <gsl/gsl_randist.h>

TestSuite(verdict, .timeout = 240);

enum { SEEDS = 400 };
static const Look ONLY_LOOK = {SEEDS, GATE_RISK, true};

static Estimate coins(int heads, size_t count) {
    Sample samples[SEEDS];
    for (int index = 0; index < SEEDS; index++) {
        samples[index] = (Sample){index < heads, 1};
    }
    return estimate_ratio(samples, count, true, ONLY_LOOK);
}

// The figures are those of scipy.stats.binomtest(k, n).proportion_ci(method="exact").
Test(verdict, one_chase_a_run_gives_the_exact_binomial_interval) {
    cr_expect_float_eq(coins(5, 20).low, 0.086571, 1e-6);
    cr_expect_float_eq(coins(5, 20).high, 0.491046, 1e-6);
    cr_expect_float_eq(coins(0, 400).high, 0.009180, 1e-6);
    cr_expect_float_eq(coins(400, 400).low, 0.990820, 1e-6);
    cr_expect(coins(0, 400).low == 0 && coins(400, 400).high == 1);
}

Test(verdict, the_looks_end_at_the_most_seeds_and_share_the_risk) {
    for (uint32_t most = 1; most <= MOST_CASE_SEEDS; most += 1 + most / 7) {
        Look look = {0};
        double risk = 0;
        for (uint32_t number = 0, before = 0; !look.is_last; number++, before = look.seeds) {
            look = look_at(number, most, GATE_RISK);
            risk += look.risk;
            cr_assert_gt(look.seeds, before);
        }
        cr_assert_eq(look.seeds, most);
        cr_assert_float_eq(risk, GATE_RISK, 1e-12);
    }
}

Test(verdict, the_most_seeds_still_give_bounds_round_the_value) {
    Sample *samples = memory_zeroed(MOST_CASE_SEEDS, sizeof *samples);
    for (int every = 1; every <= MOST_CASE_SEEDS; every *= 2) {
        for (int index = 0; index < MOST_CASE_SEEDS; index++) {
            samples[index] = (Sample){index % every == 0, 1};
        }
        Estimate count = estimate_ratio(samples, MOST_CASE_SEEDS, false, ONLY_LOOK);
        cr_assert(count.low > 0 && count.low < count.value && count.value < count.high &&
                      count.high - count.low < 0.02,
                  "one in %d: %g to %g", every, count.low, count.high);
    }
    free(samples);
}

typedef struct {
    const char *name;
    Sample (*draw)(gsl_rng *random, double truth);
    double truth;
    bool is_share;
} Population;

static Sample coin(gsl_rng *random, double truth) {
    return (Sample){gsl_ran_bernoulli(random, truth), 1};
}

// Up to ten chases, which one run in five gives one fate.
static Sample crowd(gsl_rng *random, double truth) {
    unsigned chases = (unsigned)gsl_rng_uniform_int(random, 11);
    return (Sample){gsl_ran_bernoulli(random, 0.2) ? chases * gsl_ran_bernoulli(random, truth)
                                                   : gsl_ran_binomial(random, truth, chases),
                    chases};
}

static Sample rare_count(gsl_rng *random, double truth) {
    return (Sample){gsl_ran_poisson(random, truth), 1};
}

static Sample rare_fine(gsl_rng *random, double truth) {
    return (Sample){400 * gsl_ran_bernoulli(random, truth / 400), 1};
}

static Sample skewed_time(gsl_rng *random, double truth) {
    return gsl_ran_bernoulli(random, 0.5) ? (Sample){truth * gsl_ran_lognormal(random, -0.5, 1), 1}
                                          : (Sample){0};
}

// How often a gate passes the expectation, looking again for as long as it is in doubt.
static double pass_rate(const Population *population, Expectation wanted, int gates) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    int passes = 0;
    for (int gate = 0; gate < gates; gate++) {
        Sample samples[SEEDS];
        CheckVerdict verdict = CHECK_UNDECIDED;
        for (uint32_t number = 0, played = 0; verdict == CHECK_UNDECIDED && played < SEEDS; number++) {
            Look look = look_at(number, SEEDS, GATE_RISK);
            while (played < look.seeds) {
                samples[played++] = population->draw(random, population->truth);
            }
            Estimate estimate = estimate_ratio(samples, played, population->is_share, look);
            verdict = check_verdict(&wanted, &estimate, look);
        }
        passes += verdict == CHECK_PASS;
    }
    gsl_rng_free(random);
    return (double)passes / gates;
}

// The hardest false conditions: the truth is the bound, and the comparison is strict.
Test(verdict, a_false_condition_passes_at_most_one_time_in_twenty) {
    const Population populations[] = {{"an even rate", coin, 0.5, true},
                                      {"a rate near 0", coin, 0.01, true},
                                      {"a rate near 1", coin, 0.98, true},
                                      {"many chases a run", crowd, 0.3, true},
                                      {"many chases, near 1", crowd, 0.97, true},
                                      {"a rare count", rare_count, 0.02, false},
                                      {"a rare, large fine", rare_fine, 20, false},
                                      {"a skewed time", skewed_time, 30, false}};
    for (const Population *population = populations; population < populations + COUNT_OF(populations);
         population++) {
        for (int below = 0; below < 2; below++) {
            Expectation wanted = {.if_below = below, .if_above = !below, .bound = population->truth};
            double rate = pass_rate(population, wanted, TRIALS(400, 200));
            cr_expect_leq(rate, 0.05, "%s, %s: %g", population->name, below ? "below" : "above", rate);
        }
    }
}

Test(verdict, a_condition_that_is_true_by_ten_points_nearly_always_passes) {
    Expectation wanted = {.if_above = true, .if_equal = true, .bound = 0.4};
    cr_expect_gt(pass_rate(&(Population){"", coin, 0.5, true}, wanted, 200), 0.9);
    cr_expect_gt(pass_rate(&(Population){"", crowd, 0.5, true}, wanted, 200), 0.9);
}

Test(verdict, never_takes_all_the_seeds_and_fails_at_the_first_sight) {
    const Expectation never = {.if_equal = true, .bound = 0},
                      always = {.if_equal = true, .if_above = true, .bound = 1};
    const Look early = {SEEDS, GATE_RISK, false};
    Estimate none = coins(0, SEEDS), one = coins(1, SEEDS), all = coins(SEEDS, SEEDS),
             most = coins(SEEDS - 1, SEEDS);
    cr_expect_eq(check_verdict(&never, &none, early), CHECK_UNDECIDED);
    cr_expect_eq(check_verdict(&never, &none, ONLY_LOOK), CHECK_PASS);
    cr_expect_eq(check_verdict(&never, &one, early), CHECK_FAIL);
    cr_expect_eq(check_verdict(&always, &all, early), CHECK_UNDECIDED);
    cr_expect_eq(check_verdict(&always, &all, ONLY_LOOK), CHECK_PASS);
    cr_expect_eq(check_verdict(&always, &most, early), CHECK_FAIL);
}

Test(verdict, a_metric_with_no_value_is_undecided_whatever_is_asked) {
    Estimate unpublished = estimate_ratio((Sample[]){{1, 1}, {NAN, 1}}, 2, false, ONLY_LOOK);
    Estimate over_nothing = estimate_ratio((Sample[]){{0, 0}, {0, 0}}, 2, true, ONLY_LOOK);
    const Expectation differs = {.if_below = true, .if_above = true, .bound = 5};
    cr_expect_eq(check_verdict(&differs, &unpublished, ONLY_LOOK), CHECK_UNDECIDED);
    cr_expect_eq(check_verdict(&differs, &over_nothing, ONLY_LOOK), CHECK_UNDECIDED);
}

Test(verdict, a_quantile_lies_in_its_interval_though_the_chases_of_a_run_are_alike) {
    enum { RUNS = 100, CHASES = 3 };
    const int gates = TRIALS(300, 100);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    int misses = 0, bounded = 0;
    for (int gate = 0; gate < gates; gate++) {
        RunValue values[RUNS * CHASES];
        for (uint32_t index = 0; index < COUNT_OF(values); index++) {
            values[index] = (RunValue){index / CHASES,
                                       index % CHASES ? values[index - 1].value : gsl_rng_uniform(random)};
        }
        Estimate estimate = estimate_quantile(values, COUNT_OF(values), 0.9, (Look){RUNS, GATE_RISK, true});
        misses += estimate.low > 0.9 || estimate.high < 0.9;
        bounded += estimate.high - estimate.low < 0.25;
    }
    gsl_rng_free(random);
    cr_expect_leq(misses, 0.07 * gates);
    cr_expect_geq(bounded, 0.9 * gates);
}
