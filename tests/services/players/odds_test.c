// A quick form of the table of arrest rates in docs/driving.md. So few seeds catch only a large drift.
#include "tests/support/scene.h"
#include "tests/support/trials.h"

#include <criterion/criterion.h>
#include <stdio.h>

TestSuite(odds, .timeout = 300);

enum { CHASE_SECONDS = 180 };

static bool ends_in_arrest(Scene *scene) {
    while (scene_run_until(scene, EVENT_STARS, CHASE_SECONDS - scene_time(scene))) {
        EventsRow change = scene_event(scene, EVENT_STARS, -1).row;
        if (change.b == 0) {
            return change.kind == STARS_ARREST;
        }
    }
    return false;
}

static double arrest_rate(int stars, double skill, int seeds) {
    int arrests = 0;
    for (int seed = 1; seed <= seeds; seed++) {
        char seed_key[32], stars_key[32], skill_key[32];
        snprintf(seed_key, sizeof seed_key, "seed=%d", seed);
        snprintf(stars_key, sizeof stars_key, "players.0.stars=%d", stars);
        snprintf(skill_key, sizeof skill_key, "players.0.skill=%g", skill);
        Scene *scene = scene_named("chase", (const char *const[]){seed_key, stars_key, skill_key, NULL});
        arrests += ends_in_arrest(scene);
        scene_free(scene);
    }
    return (double)arrests / seeds;
}

// The margin is three standard errors, which leaves a sanitized run with only the memory to check.
static void expect_rate(int stars, double target) {
    int seeds = TRIALS(36, 2);
    double rate = arrest_rate(stars, 0.5, seeds), margin = 3 * sqrt(target * (1 - target) / seeds);
    cr_expect_leq(fabs(rate - target), margin, "%.2f at %d stars", rate, stars);
}

Test(odds, one_star_ends_in_an_arrest_about_one_time_in_four) {
    expect_rate(1, 0.25);
}

Test(odds, two_stars_end_in_an_arrest_about_half_the_time) {
    expect_rate(2, 0.5);
}

Test(odds, three_stars_end_in_an_arrest_about_three_times_in_four) {
    expect_rate(3, 0.75);
}

Test(odds, skill_matters) {
    int seeds = TRIALS(20, 10);
    cr_expect_geq(arrest_rate(2, 0, seeds), arrest_rate(2, 1, seeds) + 0.2);
}
