// The bitmap of walls, against measuring to every wall.
#include "common/city/outline.h"
#include "common/city/wall_bits.h"
#include "common/random.h"
#include "tests/support/trials.h"

#include <criterion/criterion.h>

enum { WALLS = 40 };

static bool patch_at(const void *walls, uint32_t item, Patch *patch) {
    *patch = ((const Patch *)walls)[item];
    return true;
}

static Vec2 point_round(Vec2 centre, float reach, uint32_t key, uint32_t count) {
    return vec_along(
        centre, vec(random_share(1, 0, key, count) - 0.5F, random_share(1, 1, key, count) - 0.5F), 2 * reach);
}

static float gap_between(Patch a, Patch b) {
    float share;
    if (segments_cross(a.from, a.to, b.from, b.to, &share)) {
        return 0;
    }
    return sqrtf(float_min(float_min(point_to_segment_squared(a.from, b.from, b.to),
                                     point_to_segment_squared(a.to, b.from, b.to)),
                           float_min(point_to_segment_squared(b.from, a.from, a.to),
                                     point_to_segment_squared(b.to, a.from, a.to))));
}

// Gives the share of the lines with no wall in reach that it knows to be clear.
static float try_lines(Vec2 centre, float size) {
    Patch walls[WALLS];
    for (uint32_t i = 0; i < WALLS; i++) {
        walls[i] = (Patch){.from = point_round(centre, size, 0, i)};
        walls[i].to = point_round(walls[i].from, size / 8, 1, i);
    }
    WallBits bits;
    wall_bits_build(&bits, walls, WALLS, patch_at);
    uint32_t clear = 0, known = 0;
    for (uint32_t i = 0; i < TRIALS(20000, 4000); i++) {
        Patch line = {.from = point_round(centre, 1.2F * size, 2, i), .reach = (float)(i % 3)};
        line.to = point_round(line.from, i % 7 == 0 ? 0 : size / 2, 3, i);
        float gap = INFINITY;
        for (uint32_t wall = 0; wall < WALLS; wall++) {
            gap = float_min(gap, gap_between(line, walls[wall]));
        }
        bool is_known = wall_bits_are_clear(&bits, line.from, line.to, line.reach);
        if (is_known && gap <= line.reach) {
            cr_assert_fail("line %u is %g m from a wall", i, gap);
        }
        clear += gap > line.reach;
        known += is_known;
    }
    wall_bits_free(&bits);
    return (float)known / (float)clear;
}

Test(wall_bits, no_line_near_a_wall_is_called_clear_and_most_others_are) {
    cr_expect_gt(try_lines(vec(0, 0), 200), 0.7F);
    cr_expect_gt(try_lines(vec(999000, -999000), 200), 0.7F, "where floats are coarse");
    cr_expect_gt(try_lines(vec(0, 0), 500000), 0.7F, "where cells are wide");
}

Test(wall_bits, with_no_walls_every_line_is_clear) {
    WallBits bits;
    wall_bits_build(&bits, NULL, 0, patch_at);
    cr_expect(wall_bits_are_clear(&bits, vec(-50, -9), vec(70, 300), 5));
    wall_bits_free(&bits);
}
