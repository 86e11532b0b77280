// How units come upon a driver who is already on the way, and what they spare as they do.
#include "tests/services/npc/chaser/town.h"

TestSuite(meeting, .timeout = 300);

#define FLAT_OUT                                                                          \
    "seed: %d\nplayers: [{at: [-1000, -2], car: true, speed: 20, script: [{time: 0, do: " \
    "heat, amount: %d}, {do: go, to: [1400, -2], speed: 40}]}]"

Test(meeting, u2_the_first_car_meets_a_driver_whom_no_officer_has_seen) {
    for (int seed = 1; seed <= 8; seed++) {
        Scene *scene = scene_from(STREET FLAT_OUT, seed, ONE_STAR);
        cr_assert(scene_run_until(scene, EVENT_SEEN, 10), "seed %d", seed);
        scene_free(scene);
    }
}

Test(meeting, u3_a_fast_car_is_not_rammed_head_on) {
    Scene *scene = scene_from(STREET "police: {units_two: 1}\n" FLAT_OUT, 1, TWO_STARS);
    cr_assert(scene_run_until(scene, EVENT_SEEN, 10));
    cr_assert_not(scene_run_until(scene, EVENT_COLLISION, 5));
    scene_free(scene);
}

Test(meeting, n3_no_strip_is_laid_under_a_car_that_is_being_sent) {
    for (int seed = 1; seed <= 4; seed++) {
        Scene *scene = scene_from(STREET "police: {dispatch_delay: 0}\n" FLAT_OUT, seed, THREE_STARS);
        cr_assert_not(scene_run_until(scene, EVENT_PUNCTURE, 3), "seed %d", seed);
        scene_free(scene);
    }
}
