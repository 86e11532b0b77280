// U3: what each profile does to a player, and what it never does.
#include "common/memory.h"
#include "tests/services/npc/chaser/town.h"

TestSuite(profiles, .timeout = 300);

#define STANDING \
    "police: {" STEADY "}\nplayers: [{at: [%g, %g], script: [{time: 0, do: heat, amount: %d}]}]\nseed: %zu"
#define DRIVING                                                                                        \
    "police: {" STEADY ", %s}\nposts: [{at: [-1040, -2]}]\nplayers: [{at: [-1000, -1.75], car: true, " \
    "script: [{time: 0, do: heat, amount: %d}, %s]}]"

// In a lane, mid-road, on the pavement, against a wall and in the crossing.
static const Vec2 SPOTS[] = {{-100, -2}, {40, 0}, {4.5F, 80}, {-30, 5.5F}, {0, 0}, {5.3F, -7}};

Test(profiles, a_player_who_stands_is_arrested_standing_at_one_star) {
    for (size_t i = 0; i < COUNT_OF(SPOTS); i++) {
        Scene *scene = scene_from(CROSSROADS STANDING, SPOTS[i].x, SPOTS[i].y, ONE_STAR, i);
        cr_assert_eq(arrest_within(scene, 35), ARREST_STANDING);
        cr_assert_eq(scene_count(scene, EVENT_DOWN) + scene_count(scene, EVENT_COLLISION), 0);
        scene_free(scene);
    }
}

Test(profiles, a_player_who_stands_is_run_down_at_two_stars) {
    for (size_t i = 0; i < COUNT_OF(SPOTS); i++) {
        Scene *scene = scene_from(CROSSROADS STANDING, SPOTS[i].x, SPOTS[i].y, TWO_STARS, i);
        cr_assert_eq(arrest_within(scene, 35), ARREST_CAR);
        cr_assert_eq(scene_count(scene, EVENT_SHOT), 0);
        scene_free(scene);
    }
}

Test(profiles, a_player_who_stands_is_shot_at_three_stars) {
    for (size_t i = 0; i < COUNT_OF(SPOTS); i++) {
        Scene *scene = scene_from(CROSSROADS STANDING, SPOTS[i].x, SPOTS[i].y, THREE_STARS, i);
        cr_assert_eq(arrest_within(scene, 40), ARREST_SHOT);
        scene_free(scene);
    }
}

Test(profiles, an_officer_walks_in_where_no_car_fits) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-600, 0], [600, 0]]}], spawns: [[-500, 0]], buildings: ["
                   "[[-60, 6], [-0.7, 6], [-0.7, 60], [-60, 60]], [[0.7, 6], [60, 6], [60, 60], [0.7, 60]],"
                   "[[-60, 60], [60, 60], [60, 70], [-60, 70]]]}\n" STANDING,
                   0.0, 25.0, ONE_STAR, (size_t)1);
    cr_assert_eq(arrest_within(scene, 50), ARREST_STANDING);
    cr_assert_eq(officers_on_foot(scene), 1);
    scene_free(scene);
}

Test(profiles, tail_follows_a_fast_car_and_does_not_hit_it_when_it_brakes) {
    Scene *scene = scene_from(STREET DRIVING, "units_one: 1", ONE_STAR,
                              "{time: 1, do: go, to: [[1400, -1.75]], speed: 22}, {time: 40, do: stop}");
    scene_run(scene, 39);
    cr_assert_float_eq(position_of(scene, 0).x - unit_position(scene, 0).x, 16, 8);
    scene_run(scene, 20);
    cr_assert_eq(scene_count(scene, EVENT_COLLISION), 0);
    scene_free(scene);
}

Test(profiles, tail_gets_in_front_of_a_slow_car_and_stops) {
    Scene *scene = scene_from(STREET DRIVING, "haul_time: 0", ONE_STAR,
                              "{time: 1, do: go, to: [[-900, -1.75]], speed: 4}");
    scene_run(scene, 35);
    Vec2 offset = vec_sub(unit_position(scene, 0), position_of(scene, 0));
    cr_assert(offset.x > 4 && offset.x < 9 && fabsf(offset.y) < 1.2F, "at %g, %g", offset.x, offset.y);
    cr_assert_float_eq(unit_car(scene, 0).vx, 0, 0.1);
    cr_assert_eq(scene_count(scene, EVENT_RAM), 0);
    scene_free(scene);
}

Test(profiles, four_tails_take_the_four_sides_of_a_stopped_car) {
    Scene *scene = scene_from(
        OPEN_ROAD "police: {" STEADY ", units_one: 4, haul_time: 0}\n"
                  "players: [{at: [0, -1.75], car: true, script: [{time: 0, do: heat, amount: 60}]}]");
    scene_run(scene, 60);
    uint32_t sides = 0;
    for (uint32_t unit = 0; unit < 4; unit++) {
        Vec2 offset = vec_sub(unit_position(scene, unit), position_of(scene, 0));
        cr_assert_lt(vec_length(offset), 9);
        sides |= fabsf(offset.y) < 1.7F ? (offset.x > 0 ? 1U : 2U) : (offset.y > 0 ? 4U : 8U);
    }
    cr_assert_eq(sides, 15);
    cr_assert_eq(scene_count(scene, EVENT_RAM), 0);
    scene_free(scene);
}

Test(profiles, with_arrest_in_car_a_box_ends_in_an_arrest) {
    Scene *scene = scene_from(STREET DRIVING, "arrest_in_car: true", ONE_STAR, "{time: 1, do: stop}");
    cr_assert_eq(arrest_within(scene, 30), ARREST_STANDING);
    scene_free(scene);
}

Test(profiles, a_tail_closes_up_to_a_car_that_stands_from_wherever_it_has_halted) {
    for (int angle = 0; angle < 360; angle += 45) {
        Vec2 post = vec_scale(vec_from_angle((float)angle * RADIANS_PER_DEGREE), 30);
        Scene *scene = scene_from(
            OPEN_ROAD "police: {" STEADY ", dispatch_delay: 0, sight_cone: 360, arrest_in_car: true}\n"
                      "posts: [{at: [%g, %g], heading: 0}]\n"
                      "players: [{at: [0, -1.75], car: true, script: [{time: 0, do: heat, amount: 60}]}]",
            post.x, post.y);
        cr_expect(scene_run_until(scene, EVENT_ARREST, 30), "from %d degrees", angle);
        for (int nth = 0; nth < (int)scene_count(scene, EVENT_COLLISION); nth++) {
            EventsRow touch = scene_event(scene, EVENT_COLLISION, nth).row;
            cr_expect_lt(touch.a + touch.b, 2, "from %d degrees, it did more than nudge the car", angle);
        }
        scene_free(scene);
    }
}

Test(profiles, ram_hits_a_fleeing_car_again_and_again) {
    Scene *scene = scene_from(STREET DRIVING, "units_two: 1", TWO_STARS,
                              "{time: 1, do: go, to: [[1400, -1.75]], speed: 12}");
    scene_run(scene, 50);
    cr_assert_geq(scene_count(scene, EVENT_RAM), 3);
    cr_assert_eq(scene_count(scene, EVENT_SHOT) + scene_count(scene, EVENT_CRIME), 1,
                 "only the script's Heat");
    scene_free(scene);
}

Test(profiles, ram_backs_off_and_wrecks_a_car_that_stands) {
    Scene *scene = scene_from(STREET DRIVING, "units_two: 2", TWO_STARS, "{time: 1, do: stop}");
    cr_assert_eq(arrest_within(scene, 120), ARREST_CAR);
    scene_free(scene);
}

Test(profiles, shoot_gets_out_at_a_stopped_car_and_back_in_when_it_drives_off) {
    Scene *scene = scene_from("sim: {pistol_damage: 0}\n" STREET DRIVING, "units_three: 1, strip_speed: 99",
                              THREE_STARS, "{time: 15, do: go, to: [[1400, -1.75]], speed: 20}");
    scene_run(scene, 15);
    cr_assert_eq(officers_on_foot(scene), 1);
    cr_assert_gt(scene_count(scene, EVENT_SHOT), 0);
    scene_run(scene, 8);
    cr_assert_eq(officers_on_foot(scene), 0);
    cr_assert(scene_run_until(scene, EVENT_RAM, 30));
    scene_free(scene);
}

Test(profiles, a_profile_is_only_its_settings) {
    Scene *scene = scene_from("npc: {profiles: {ram: {rams: false}}}\n" STREET DRIVING, "units_two: 1",
                              TWO_STARS, "{time: 1, do: go, to: [[1400, -1.75]], speed: 16}");
    cr_assert_not(scene_run_until(scene, EVENT_RAM, 40));
    cr_assert_lt(vec_distance(unit_position(scene, 0), position_of(scene, 0)), 25);
    scene_free(scene);
}
