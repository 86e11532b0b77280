// The statistics against known truths: synthetic experiments, and SciPy on fixed samples.
#include "orchestrator/analysis/statistics.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <gsl/gsl_randist.h>
#include <math.h>

enum { EXPERIMENTS = 1000 };

// Draws one seed's pair, for arms that differ by `effect`.
typedef void Draw(gsl_rng *random, double effect, Sample *a, Sample *b);

// One chase a seed. Half of the seeds share their luck between the arms.
static void draw_one_chase(gsl_rng *random, double effect, Sample *a, Sample *b) {
    double luck = gsl_rng_uniform(random),
           other = gsl_rng_uniform(random) < 0.5 ? luck : gsl_rng_uniform(random);
    *a = (Sample){luck < 0.4, 1};
    *b = (Sample){other < 0.4 + effect, 1};
}

// Any number of chases a seed, where seeds with many chases have fewer arrests for each: the mean of the
// seeds' rates is then not the rate.
static void draw_many_chases(gsl_rng *random, double effect, Sample *a, Sample *b) {
    bool busy = gsl_rng_uniform(random) < 0.3;
    unsigned first = gsl_ran_poisson(random, busy ? 8 : 1), second = gsl_ran_poisson(random, busy ? 8 : 1);
    *a = (Sample){gsl_ran_binomial(random, busy ? 0.2 : 0.7, first), first};
    *b = (Sample){gsl_ran_binomial(random, busy ? 0.2 + effect * 3.1 / 2.4 : 0.7, second), second};
}

static void draw_skewed_count(gsl_rng *random, double effect, Sample *a, Sample *b) {
    double pace = gsl_ran_exponential(random, 3);
    *a = (Sample){gsl_ran_poisson(random, pace), 1};
    *b = (Sample){gsl_ran_poisson(random, pace + effect), 1};
}

static void draw_seconds(gsl_rng *random, double effect, Sample *a, Sample *b) {
    double seconds = gsl_ran_gamma(random, 2, 20);
    *a = (Sample){seconds, 1};
    *b = (Sample){seconds + effect + gsl_ran_gaussian(random, 8), 1};
}

// The arms differ in a few seeds only.
static void draw_rare_change(gsl_rng *random, double effect, Sample *a, Sample *b) {
    double luck = gsl_rng_uniform(random);
    *a = (Sample){luck < 0.4, 1};
    *b = (Sample){luck < 0.4 + effect, 1};
}

static void add_drawn(Pairs *pairs, gsl_rng *random, Draw *draw, double effect, int count) {
    while (count-- > 0) {
        Sample a, b;
        draw(random, effect, &a, &b);
        pairs_add(pairs, a, b);
    }
}

static double coverage(Draw *draw, double effect, bool is_share) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    double covered = 0;
    for (int experiment = 0; experiment < EXPERIMENTS; experiment++) {
        Pairs pairs = {0};
        add_drawn(&pairs, random, draw, effect, 200);
        Effect found = pairs_effect(&pairs, (IntervalMethod){is_share, false});
        covered += found.low <= effect && effect <= found.high;
    }
    gsl_rng_free(random);
    return covered / EXPERIMENTS;
}

Test(statistics, intervals_cover_a_known_effect_95_times_in_100) {
    double shares[] = {coverage(draw_one_chase, 0.1, true), coverage(draw_many_chases, 0.1, true),
                       coverage(draw_skewed_count, 0.5, false), coverage(draw_seconds, 2, false)};
    for (int kind = 0; kind < 4; kind++) {
        cr_log_info("kind %d: %.3f", kind, shares[kind]);
        cr_expect(shares[kind] >= 0.93 && shares[kind] <= 0.97, "kind %d: %.3f", kind, shares[kind]);
    }
}

Test(statistics, a_rare_effect_is_covered_though_few_pairs_differ) {
    for (int in_1000 = 5; in_1000 <= 80; in_1000 *= 2) {
        double share = coverage(draw_rare_change, in_1000 / 1000.0, true);
        cr_expect_geq(share, 0.93, "%d in 1,000: %.3f", in_1000, share);
    }
}

// The share of experiments with no effect that get a verdict at any look.
static double false_alarms(Draw *draw, IntervalMethod method, int looks, int pairs_a_look) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    double alarms = 0;
    for (int experiment = 0; experiment < EXPERIMENTS; experiment++) {
        Pairs pairs = {0};
        Verdict verdict = VERDICT_UNDECIDED;
        for (int look = 0; look < looks && verdict == VERDICT_UNDECIDED; look++) {
            add_drawn(&pairs, random, draw, 0, pairs_a_look);
            Effect found = pairs_effect(&pairs, method);
            verdict = verdict_of(&found, 0);
        }
        alarms += verdict != VERDICT_UNDECIDED;
    }
    gsl_rng_free(random);
    return alarms / EXPERIMENTS;
}

Test(statistics, looking_after_every_pair_gives_under_5_false_alarms_in_100) {
    Draw *const draws[] = {draw_one_chase, draw_many_chases, draw_skewed_count};
    for (int kind = 0; kind < 3; kind++) {
        double share = false_alarms(draws[kind], (IntervalMethod){kind < 2, true}, 2000, 1);
        cr_log_info("kind %d: %.3f", kind, share);
        cr_expect_lt(share, 0.05, "kind %d: %.3f", kind, share);
    }
    cr_expect_gt(false_alarms(draw_one_chase, (IntervalMethod){true, false}, 40, 50), 0.2,
                 "an ordinary interval must fail this");
}

Test(statistics, the_seeds_said_to_be_needed_decide_four_times_in_five) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    Pairs pilot = {0};
    add_drawn(&pilot, random, draw_one_chase, 0.05, 200);
    IntervalMethod method = {true, false};
    double estimated = pairs_effect(&pilot, method).diff, needed = pairs_needed(&pilot, method, 0),
           decided = 0;
    for (int experiment = 0; experiment < 300; experiment++) {
        Pairs pairs = {0};
        add_drawn(&pairs, random, draw_one_chase, estimated, (int)needed);
        Effect found = pairs_effect(&pairs, method);
        decided += verdict_of(&found, 0) != VERDICT_UNDECIDED;
    }
    gsl_rng_free(random);
    cr_assert_float_eq(decided / 300, 0.8, 0.1, "%g of 300 with %g pairs", decided, needed);
}

Test(statistics, swapping_the_arms_negates_every_figure_exactly) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    Pairs forward = {0}, backward = {0};
    for (int count = 0; count < 300; count++) {
        Sample a, b;
        draw_many_chases(random, 0.1, &a, &b);
        pairs_add(&forward, a, b);
        pairs_add(&backward, b, a);
        Effect one = pairs_effect(&forward, (IntervalMethod){true, count % 2}),
               other = pairs_effect(&backward, (IntervalMethod){true, count % 2});
        cr_assert(isnan(one.diff) ||
                  (one.diff == -other.diff && one.low == -other.high && one.high == -other.low));
    }
    gsl_rng_free(random);
}

static Effect effect_of_constants(Sample a, Sample b, int count) {
    Pairs pairs = {0};
    while (count-- > 0) {
        pairs_add(&pairs, a, b);
    }
    return pairs_effect(&pairs, (IntervalMethod){0});
}

Test(statistics, no_interval_has_zero_width_for_want_of_variance) {
    Effect same = effect_of_constants((Sample){1, 1}, (Sample){1, 1}, 200);
    cr_assert_float_eq(same.high, 1 - pow(0.025, 1 / 200.0), 0.001, "the exact bound for none in 200");
    cr_assert_eq(same.low, -same.high);
    Effect apart = effect_of_constants((Sample){1, 1}, (Sample){0, 1}, 200);
    cr_assert(apart.low < -1 && apart.high > -1);
    cr_assert(isinf(effect_of_constants((Sample){1, 1}, (Sample){0, 1}, 1).high), "one pair bounds nothing");
    cr_assert(isnan(effect_of_constants((Sample){0, 0}, (Sample){0, 1}, 9).diff),
              "a rate over nothing has no value");
}

Test(statistics, a_margin_defines_equivalent) {
    cr_assert_eq(verdict_of(&(Effect){.low = -0.02, .high = 0.03}, 0), VERDICT_UNDECIDED);
    cr_assert_eq(verdict_of(&(Effect){.low = -0.02, .high = 0.03}, 0.05), VERDICT_EQUIVALENT);
    cr_assert_eq(verdict_of(&(Effect){.low = 0.01, .high = 0.03}, 0.05), VERDICT_EQUIVALENT);
    cr_assert_eq(verdict_of(&(Effect){.low = 0.01, .high = 0.08}, 0.05), VERDICT_HIGHER);
    cr_assert_eq(verdict_of(&(Effect){.low = -0.08, .high = -0.01}, 0), VERDICT_LOWER);
    cr_assert_eq(verdict_of(&(Effect){.low = NAN, .high = NAN}, 0.05), VERDICT_UNDECIDED);
}

Test(statistics, holm_steps_down_and_leaves_out_what_has_no_value) {
    double adjusted[5], expected[] = {0.04, 0.09, NAN, 0.09, 0.5};
    holm_adjust((double[]){0.01, 0.04, NAN, 0.03, 0.5}, adjusted, 5);
    for (int index = 0; index < 5; index++) {
        cr_assert(isnan(expected[index]) ? isnan(adjusted[index])
                                         : fabs(adjusted[index] - expected[index]) < 1e-12);
    }
}

// Gives the same fixed sample to both, and returns SciPy's figures.
static json_t *ask_scipy(Draw *draw, double effect, Pairs *pairs, const char *question) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    FILE *file = fopen(scratch_path("sample"), "w");
    for (int count = 0; count < 400; count++) {
        Sample a, b;
        draw(random, effect, &a, &b);
        pairs_add(pairs, a, b);
        fprintf(file, "%.17g %.17g %.17g %.17g\n", a.over, a.under, b.over, b.under);
    }
    fclose(file);
    gsl_rng_free(random);
    return shell_json(
        "/usr/bin/python3 \"$DRAGNET_SOURCE/tests/orchestrator/analysis/scipy_figures.py\" %s sample",
        question);
}

static void expect_near(const json_t *figures, size_t index, double ours, double tolerance) {
    double theirs = json_number_value(json_array_get(figures, index));
    cr_expect_float_eq(ours, theirs, tolerance, "figure %zu: %.12g against SciPy's %.12g", index, ours,
                       theirs);
}

Test(statistics, counts_agree_with_scipys_paired_t_test) {
    Pairs pairs = {0};
    json_t *figures = ask_scipy(draw_skewed_count, 0.3, &pairs, "paired");
    Effect ours = pairs_effect(&pairs, (IntervalMethod){0});
    expect_near(figures, 0, ours.low, 1e-8);
    expect_near(figures, 1, ours.high, 1e-8);
    expect_near(figures, 2, ours.p, 1e-8);
}

Test(statistics, rates_agree_with_scipys_paired_bootstrap) {
    Pairs pairs = {0};
    json_t *figures = ask_scipy(draw_many_chases, 0.1, &pairs, "ratio");
    Effect ours = pairs_effect(&pairs, (IntervalMethod){true, false});
    expect_near(figures, 0, ours.low, 0.003);
    expect_near(figures, 1, ours.high, 0.003);
}

Test(statistics, one_arms_share_agrees_with_scipys_wilson_interval) {
    Pairs pairs = {0};
    json_t *figures = ask_scipy(draw_one_chase, 0, &pairs, "share");
    ArmEstimate ours = pairs_level(&pairs, (IntervalMethod){true, false});
    expect_near(figures, 0, ours.low, 1e-8);
    expect_near(figures, 1, ours.high, 1e-8);
}

Test(statistics, an_interval_cut_short_at_zero_does_not_make_its_cell_look_surer) {
    cr_assert_gt(level_chance((ArmEstimate){3, 0, 20}, 2.5, 3.5),
                 level_chance((ArmEstimate){2, 0, 19}, 2.5, 3.5));
}
