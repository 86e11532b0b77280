// The search on a synthetic game, whose arrest rates are known functions of its settings.
#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/tune/findings.h"
#include "tests/support/trials.h"

#include <criterion/criterion.h>
#include <gsl/gsl_randist.h>
#include <string.h>

TestSuite(search, .timeout = 240);

enum { STARS = 3, CELLS = 9, IDLE = 3, PAIR_SEEDS = 8, SEEDS = 1000 };

// A setting for each star, and one that does nothing.
static const VariedList SETTINGS = {{{"one", 0, 100, 90, 0.1, false},
                                     {"two", 0, 100, 10, 0.1, false},
                                     {"three", 0, 100, 20, 0.1, false},
                                     {"idle", 0, 100, 33.33, 0.1, false}},
                                    4};

typedef struct {
    double map_gap; // in level, from one map to the next
    SuiteCheck checks[CELLS][2];
    TuneSearch search;
} Game;

// The second star's rate levels off, and the third's also depends on the second's setting.
static double true_rate(const Game *game, size_t cell, const TunePoint *point) {
    const double *at = point->at;
    const double levels[STARS] = {5 * at[0] - 3, 4 * sqrt(at[1]) - 3, 3 * at[2] + at[1] - 1.5};
    size_t map = cell / STARS;
    return 1 / (1 + exp(-levels[cell % STARS] - game->map_gap * ((double)map - 1)));
}

static double target_of(size_t cell) {
    return 0.25 * (double)(1 + cell % STARS);
}

static void observe(Game *game, gsl_rng *random, TunePoint point) {
    for (size_t cell = 0; cell < CELLS; cell++) {
        double rate =
            gsl_ran_binomial(random, true_rate(game, cell, &point), PAIR_SEEDS) / (double)PAIR_SEEDS;
        game->checks[cell][0].estimate = game->checks[cell][1].estimate = (Estimate){
            .value = rate, .runs = PAIR_SEEDS, .variance = rate * (1 - rate) * PAIR_SEEDS / (PAIR_SEEDS - 1)};
        search_observe(&game->search, cell, point);
    }
}

static void tune(Game *game, unsigned long seed) {
    TuneSearch *search = &game->search;
    *search = search_start(&SETTINGS);
    for (size_t cell = 0; cell < CELLS; cell++) {
        for (int side = 0; side < 2; side++) {
            game->checks[cell][side] =
                (SuiteCheck){.text = side ? "ceiling" : "floor",
                             .wanted = {.if_below = side,
                                        .if_above = !side,
                                        .bound = target_of(cell) + (side ? 0.1 : -0.1)},
                             .is_share = true};
            search_add_aim(search, &game->checks[cell][side], cell, SEEDS);
        }
    }
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, seed);
    while (search->round < SEARCH_ROUNDS) {
        TunePoint pairs[PAIRS_A_ROUND][2] = {0};
        search_propose(search, pairs);
        for (int index = 0; index < 2 * PAIRS_A_ROUND; index++) {
            observe(game, random, pairs[index / 2][index % 2]);
        }
        search->centre = search_choose(search);
    }
    gsl_rng_free(random);
}

Test(search, nine_cells_come_within_ten_points_and_an_idle_setting_hardly_moves) {
    for (unsigned long seed = 1; seed <= TRIALS(3, 1); seed++) {
        Game game = {.map_gap = 0.1};
        tune(&game, seed);
        for (size_t cell = 0; cell < CELLS; cell++) {
            cr_expect_gt(fabs(true_rate(&game, cell, &game.search.present) - target_of(cell)), 0.2);
            cr_expect_float_eq(true_rate(&game, cell, &game.search.centre), target_of(cell), 0.07,
                               "seed %lu, cell %zu", seed, cell);
        }
        cr_expect_float_eq(game.search.centre.at[IDLE], game.search.present.at[IDLE], 0.1, "seed %lu", seed);
        json_t *conflicts = findings_conflicts(&game.search);
        cr_expect_eq(json_array_size(conflicts), 0);
        json_decref(conflicts);
        search_free(&game.search);
    }
}

static void observe_a_trial(Game *game) {
    for (size_t cell = 0; cell < CELLS; cell++) {
        double rate = true_rate(game, cell, &game->search.centre);
        game->checks[cell][0].estimate = game->checks[cell][1].estimate =
            (Estimate){.value = rate, .runs = SEEDS, .variance = rate * (1 - rate)};
        search_observe(&game->search, cell, game->search.centre);
    }
}

Test(search, a_trial_corrects_a_near_miss_and_leaves_a_hit_alone) {
    Game game = {.map_gap = 0.1};
    tune(&game, 1);
    game.search.centre.at[0] = 0.27;
    cr_assert_lt(true_rate(&game, 0, &game.search.centre), 0.15);
    observe_a_trial(&game);
    TunePoint better;
    cr_assert(search_correct(&game.search, &better));
    for (size_t cell = 0; cell < CELLS; cell++) {
        cr_expect_float_eq(true_rate(&game, cell, &better), target_of(cell), 0.07, "cell %zu", cell);
    }
    game.search.centre = better;
    observe_a_trial(&game);
    cr_expect_not(search_correct(&game.search, &better));
    search_free(&game.search);
}

// The floor on a map with few arrests, and the same star's ceiling on one with many.
static bool has_a_true_conflict(const json_t *checks) {
    bool found = false;
    for (size_t later = 0; later < json_array_size(checks); later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            const json_t *few = json_array_get(checks, earlier), *many = json_array_get(checks, later);
            found |= (int)(number_in(many, "case") - number_in(few, "case")) % STARS == 0 &&
                     strcmp(text_in(few, "expect"), "floor") == 0 &&
                     strcmp(text_in(many, "expect"), "ceiling") == 0;
        }
    }
    return found;
}

Test(search, maps_that_lie_too_far_apart_are_named_as_the_conflict) {
    Game game = {.map_gap = 1};
    tune(&game, 1);
    json_t *conflicts = findings_conflicts(&game.search);
    cr_assert_geq(json_array_size(conflicts), 1);
    for (size_t index = 0; index < json_array_size(conflicts); index++) {
        const json_t *checks = json_object_get(json_array_get(conflicts, index), "checks");
        cr_expect(json_array_size(checks) <= STARS && has_a_true_conflict(checks), "conflict %zu", index);
    }
    json_decref(conflicts);
    observe_a_trial(&game);
    TunePoint better;
    cr_expect_not(search_correct(&game.search, &better));
    search_free(&game.search);
}
