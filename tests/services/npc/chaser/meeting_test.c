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

Test(meeting, u2_the_first_car_meets_a_driver_on_a_one_way_street_too) {
    Scene *scene = scene_from(
        "map: {roads: [{points: [[-1500, 0], [1500, 0]], oneway: true, lanes: 2}]}\n" FLAT_OUT, 1, ONE_STAR);
    cr_assert(scene_run_until(scene, EVENT_SEEN, 10));
    scene_free(scene);
}

#define AT_A_STEADY_PACE                                                           \
    "police: {units_two: 1, " STEADY                                               \
    "}\nplayers: [{at: [-1000, -2], car: true, speed: 15, script: [{time: 0, do: " \
    "heat, amount: %d}, {do: go, to: [1400, -2], speed: 15}]}]"

static Scene *scene_as_the_cars_meet(int heat, float gap) {
    Scene *scene = scene_from(STREET AT_A_STEADY_PACE, heat);
    cr_assert(scene_run_until(scene, EVENT_SEEN, 15));
    while (unit_position(scene, 0).x - position_of(scene, 0).x > gap) {
        scene_step(scene);
        cr_assert_lt(scene_time(scene), 30);
    }
    return scene;
}

Test(meeting, u3_a_unit_that_lets_a_car_by_is_soon_after_it) {
    Scene *scene = scene_as_the_cars_meet(ONE_STAR, 0);
    scene_run(scene, 4);
    BodiesRow car = unit_car(scene, 0);
    cr_assert(car.heading_x > 0.9F && car.vx > 5, "it faces %g and goes %g", car.heading_x, car.vx);
    cr_assert_eq(scene_count(scene, EVENT_COLLISION), 0);
    scene_run(scene, 15);
    cr_assert_lt(vec_distance(unit_position(scene, 0), position_of(scene, 0)), 30);
    scene_free(scene);
}

Test(meeting, u3_a_unit_that_rams_bars_the_way_of_a_car_that_comes_at_it) {
    Scene *scene = scene_as_the_cars_meet(TWO_STARS, 7);
    BodiesRow car = unit_car(scene, 0);
    cr_assert(fabsf(car.heading_x) < 0.5F && fabsf(car.y) < 1.5F, "it faces %g at %g", car.heading_x, car.y);
    scene_free(scene);
}

Test(meeting, r1_no_roadblock_stands_between_a_driver_and_the_unit_that_comes_to_meet_them) {
    Scene *scene = scene_from(
        STREET "police: {dispatch_delay: 0, ladder: [{heat: 50, units: 1, roadblocks: 1}]}\n" FLAT_OUT, 1,
        ONE_STAR);
    cr_assert(scene_run_until(scene, EVENT_SEEN, 10));
    EventsRow sent = scene_event(scene, EVENT_DISPATCH, 0).row;
    for (size_t nth = 0; nth < scene_count(scene, EVENT_ROADBLOCK); nth++) {
        cr_assert_gt(scene_event(scene, EVENT_ROADBLOCK, (int)nth).row.x, unit_position(scene, 0).x,
                     "sent at %g", sent.x);
    }
    cr_assert_eq(scene_count(scene, EVENT_COLLISION), 0);
    scene_free(scene);
}

Test(meeting, u3_a_car_that_is_parked_in_the_mouth_of_a_tunnel_is_not_run_into) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-100, 0], [0, 0]], layer: -1}, {points: [[0, 0], [600, 0]]}]}\n"
                   "players: [{at: [-4, 1.75], heading: 180, car: true, wanted: true, stars: 1}]");
    arrest_within(scene, 40);
    for (size_t nth = 0; nth < scene_count(scene, EVENT_COLLISION); nth++) {
        EventsRow collision = scene_event(scene, EVENT_COLLISION, (int)nth).row;
        cr_assert_lt(collision.a + collision.b, 3);
    }
    scene_free(scene);
}

Test(meeting, n3_no_strip_is_laid_under_a_car_that_is_being_sent) {
    for (int seed = 1; seed <= 4; seed++) {
        Scene *scene = scene_from(STREET "police: {dispatch_delay: 0}\n" FLAT_OUT, seed, THREE_STARS);
        cr_assert_not(scene_run_until(scene, EVENT_PUNCTURE, 3), "seed %d", seed);
        scene_free(scene);
    }
}
