// Trigonometry, crossings and the grid, against slow and plain answers.
#include "common/model/grid.h"
#include "common/random.h"

#include <criterion/criterion.h>

TestSuite(geometry, .timeout = 300);

Test(geometry, trigonometry_agrees_with_the_library) {
    double worst = 0;
    for (int step = -5000; step <= 5000; step++) {
        double angle = step / 250.0;
        worst = fmax(worst, fabs(exact_sine(angle) - sin(angle)));
        worst = fmax(worst, fabs(exact_cosine(angle) - cos(angle)));
        worst = fmax(worst,
                     fabs(exact_arctangent(3 * sin(angle), cos(angle)) - atan2(3 * sin(angle), cos(angle))));
    }
    cr_assert_lt(worst, 1e-12);
}

Test(geometry, segments_cross_only_where_both_reach) {
    float share = 0;
    cr_assert(segments_cross(vec(0, 0), vec(8, 0), vec(2, -1), vec(2, 1), &share));
    cr_assert_eq(share, 0.25F);
    cr_assert_not(segments_cross(vec(0, 0), vec(8, 0), vec(2, 1), vec(2, 3), &share));
    cr_assert_not(segments_cross(vec(0, 0), vec(8, 0), vec(0, 1), vec(8, 1), &share));
}

static Vec2 scattered(uint32_t key, uint32_t round) {
    return vec(2000 * random_share(1, 0, key, round) - 1000, 2000 * random_share(1, 1, key, round) - 1000);
}

Test(geometry, the_grid_finds_each_neighbour_once_at_any_reach) {
    enum { MOST = 600 };
    Bodies bodies;
    table_init(&bodies.table, bodies_schema());
    Grid grid = {0};
    for (uint32_t round = 0; round < 60; round++) {
        bodies.count = 0;
        for (uint32_t row = 0; row < 2 + round * 10; row++) {
            bodies_add(&bodies, (BodiesRow){.x = scattered(row, round).x, .y = scattered(row, round).y});
        }
        grid_build(&grid, &bodies, (Rows){2, bodies.count}, 20);
        Vec2 point = scattered(MOST, round);
        float reach = 900 * random_share(2, 0, 0, round);
        uint32_t found[MOST], count = grid_near(&grid, point, reach, found, MOST), wrong = 0,
                              times[MOST] = {0};
        for (uint32_t index = 0; index < count; index++) {
            times[found[index]]++;
        }
        for (uint32_t row = 0; row < bodies.count; row++) {
            wrong += times[row] !=
                     (row >= 2 && vec_distance_squared(body_position(&bodies, row), point) <= reach * reach);
        }
        cr_assert_eq(wrong, 0, "round %u", round);
    }
    grid_free(&grid);
    table_free(&bodies.table);
}
