// The outlaw is an honest opponent: it commits a mix of crimes, and never yields.
#include "tests/services/players/watch.h"

#include <criterion/criterion.h>

TestSuite(outlaw, .timeout = 300);

Test(outlaw, earns_its_heat_by_a_mix_of_crimes) {
    Scene *scene = scene_from("city: {size: 1000}\ntraffic: {cars: 100, pedestrians: 250}\n"
                              "players: [{bot: outlaw, count: 6}]");
    scene_run(scene, 90);
    float heat[UINT8_MAX] = {0}, total = 0;
    for (size_t nth = 0; nth < scene_count(scene, EVENT_CRIME); nth++) {
        EventsRow crime = scene_event(scene, EVENT_CRIME, (int)nth).row;
        heat[crime.kind] += crime.a;
        total += crime.a;
    }
    cr_expect_lt(heat[CRIME_SHOOT], total / 2);
    cr_expect(heat[CRIME_SHOOT] > 0 && heat[CRIME_RUN_OVER] > 0 && heat[CRIME_STEAL_CAR] > 0);
    scene_free(scene);
}

Test(outlaw, of_no_skill_races_off_and_does_not_slow_for_a_tail) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-500, 0], [5000, 0]]}]}\npolice: {resist_time: 0}\n"
                   "posts: [{at: [-20, -2]}]\n"
                   "players: [{bot: outlaw, stars: 1, wanted: true, skill: 0, car: true, at: [0, -2]}]");
    scene_run(scene, 15);
    while (scene_time(scene) < 40 && scene_suspect(scene, 0).stars > 0) {
        cr_assert_gt(speed_of(scene, 0), 25, "at %g s", scene_time(scene));
        scene_run(scene, 1);
    }
    cr_assert_gt(scene_time(scene), 25);
    scene_free(scene);
}

Test(outlaw, of_skill_turns_round_sooner_than_drive_into_a_dead_end) {
    Scene *scene = scene_from(
        "map: {roads: [{points: [[-1500, 0], [0, 0], [80, 0], [100, 0]]}, {points: [[80, 0], [80, 15]]}]}\n"
        "police: {units_one: 0}\n"
        "players: [{bot: outlaw, stars: 1, wanted: true, skill: 1, car: true, at: [10, -2]}]");
    scene_run(scene, 10);
    cr_assert_lt(position_of(scene, 0).x, -20);
    scene_free(scene);
}

Test(outlaw, does_not_take_a_stop_further_down_the_road_for_hiding) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-100, 0], [400, 0], [480, 0], [560, 0], [3000, 0]]}, "
                   "{points: [[400, 0], [400, 9]]}, {points: [[480, 0], [480, 9]]}]}\n"
                   "police: {units_one: 0, lose_one: 60}\n"
                   "players: [{bot: outlaw, stars: 1, wanted: true, skill: 1, car: true, at: [0, -2]}]");
    scene_run(scene, 40);
    cr_assert_gt(position_of(scene, 0).x, 700);
    scene_free(scene);
}

Test(outlaw, of_skill_hides_well_away_until_the_police_give_up) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-500, 0], [500, 0], [2000, 0]], rank: avenue},"
                   "{points: [[500, 0], [500, 100], [2000, 100]], rank: highway},"
                   "{points: [[500, 0], [500, -120]], rank: alley}]}\npolice: {units_one: 0, lose_one: 60}\n"
                   "players: [{bot: outlaw, stars: 1, wanted: true, skill: 1, car: true, at: [0, -2]}]");
    scene_run(scene, 55);
    cr_assert_lt(vec_distance(position_of(scene, 0), vec(500, -60)), 15);
    cr_assert_lt(speed_of(scene, 0), 0.1);
    scene_free(scene);
}
