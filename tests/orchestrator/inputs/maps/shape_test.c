// Cutting bites from shapes: a point is in the rest if it was in the shape and in no bite.
#include "common/random.h"
#include "orchestrator/inputs/maps/shape.h"

#include <criterion/criterion.h>

TestSuite(shape, .timeout = 600);

static double drawn(uint32_t seed, uint32_t key, double low, double high) {
    return low + (high - low) * random_share(seed, 0, key, 0);
}

// A ragged ring around the origin.
static void add_star(Shape *shape, uint32_t seed, double inner, double outer, bool is_hole) {
    for (uint32_t corner = 0; corner < 14; corner++) {
        double radius = drawn(seed, 100 * is_hole + corner, inner, outer), angle = 2 * PI * corner / 14;
        shape_add_point(shape, (Point){radius * cos(angle), radius * sin(angle)});
    }
    shape_close_ring(shape);
    shape_orient_by_depth(shape);
}

static Bite drawn_bite(uint32_t seed, uint32_t key) {
    Point middle = {drawn(seed, key, -40, 40), drawn(seed, key + 1, -40, 40)};
    double length = drawn(seed, key + 2, 2, 60), width = drawn(seed, key + 3, 2, 12),
           turn = drawn(seed, key + 4, 0, PI);
    Bite bite;
    for (uint32_t corner = 0; corner < BITE_CORNERS; corner++) {
        double along = length * cos(PI * corner / 4), across = width * sin(PI * corner / 4);
        bite.corners[corner] = (Point){middle.x + along * cos(turn) - across * sin(turn),
                                       middle.y + along * sin(turn) + across * cos(turn)};
    }
    return bite;
}

static uint32_t count_wrong_points(const Shape *before, const Bite *bite, const Shape *after) {
    Shape bitten = {.points = (Point *)bite->corners, .ends = &(uint32_t){BITE_CORNERS}, .ring_count = 1};
    uint32_t wrong = 0;
    for (uint32_t key = 0; key < 400; key += 2) {
        Point point = {drawn(0, key, -50, 50), drawn(0, key + 1, -50, 50)};
        wrong += shape_holds(after, point) != (shape_holds(before, point) && !shape_holds(&bitten, point));
    }
    return wrong;
}

Test(shape, bite_after_bite_takes_exactly_what_it_covers) {
    uint32_t split = 0;
    for (uint32_t seed = 1; seed <= 300; seed++) {
        Shape shapes[2] = {0};
        add_star(&shapes[0], seed, 18, 50, false);
        add_star(&shapes[0], seed, 3, 14, true);
        for (uint32_t round = 0; round < 6; round++) {
            Bite bite = drawn_bite(seed, 1000 + 10 * round);
            shape_subtract(&shapes[round % 2], &bite, &shapes[1 - round % 2]);
            cr_assert_eq(count_wrong_points(&shapes[round % 2], &bite, &shapes[1 - round % 2]), 0, "seed %u",
                         seed);
        }
        split += shapes[0].ring_count > 2;
        shape_free(&shapes[0]);
        shape_free(&shapes[1]);
    }
    cr_assert_gt(split, 100, "shapes must fall into pieces");
}
