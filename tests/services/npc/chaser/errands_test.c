// Units with no player in view: searching, taking a junction ahead, backing out and leaving.
#include "tests/services/npc/chaser/town.h"

TestSuite(errands, .timeout = 300);

Test(errands, searchers_go_to_the_last_known_position_and_then_spread_out) {
    Scene *scene = scene_from(
        CROSSROADS
        "police: {" STEADY ", units_two: 3, dispatch_interval: 1, sight_reach: 0, search_reach: 150}\n"
        "players: [{at: [-20, -2], car: true, speed: 10, script: [{time: 0.2, do: heat, amount: 300},"
        "{time: 6, do: teleport, to: [2000, 2000]}]}]");
    uint32_t streets = 0;
    cr_assert(scene_run_until(scene, EVENT_SEARCH, 40));
    EventsRow search = scene_event(scene, EVENT_SEARCH, 0).row;
    cr_assert_lt(vec_distance(vec(search.x, search.y), vec(-18, -2)), 15);
    while (scene_time(scene) < 60) {
        scene_run(scene, 1);
        for (uint32_t unit = 0; unit < scene_frame(scene)->units.count; unit++) {
            Vec2 at = unit_position(scene, unit);
            bool is_searching = scene_frame(scene)->units.task[unit] == TASK_SEARCH;
            streets |=
                is_searching ? (at.x > 60) | (at.y > 60) << 1 | (at.y < -60) << 2 | (at.x < -60) << 3 : 0;
            cr_assert(!is_searching || vec_length(at) < 230);
        }
    }
    cr_assert_geq(__builtin_popcount(streets), 3);
    scene_free(scene);
}

static bool takes_the_junction_first(Scene *scene) {
    bool is_taken = false;
    scene_step(scene);
    while (position_of(scene, 0).x < -25 && scene_time(scene) < 40 && !is_taken) {
        scene_run(scene, 0.2);
        const Units *units = &scene_frame(scene)->units;
        for (uint32_t unit = 0; unit < units->count; unit++) {
            is_taken |= units->task[unit] == TASK_INTERCEPT && vec_length(unit_position(scene, unit)) < 20;
        }
    }
    return is_taken;
}

Test(errands, while_one_unit_tails_another_takes_the_junction_ahead) {
    int taken = 0;
    for (int seed = 1; seed <= 8; seed++) {
        Scene *scene = scene_from(CROSSROADS "seed: %d\npolice: {" STEADY
                                             ", units_one: 3, dispatch_delay: 0, dispatch_interval: 1}\n"
                                             "posts: [{at: [-220, -2]}]\nplayers: [{at: [-190, -2], car: "
                                             "true, script: [{time: 0, do: heat, amount: 60},"
                                             "{time: 0, do: go, to: [[500, -2]], speed: 11}]}]",
                                  seed);
        taken += takes_the_junction_first(scene);
        scene_free(scene);
    }
    cr_assert_geq(taken, 2);
}

Test(errands, a_car_nose_to_a_wall_backs_out_within_2_s_and_is_on_its_way_within_10) {
    for (int heading = 50; heading <= 130; heading += 20) {
        Scene *scene =
            scene_from(STREET "police: {" STEADY
                              ", dispatch_delay: 0, sight_cone: 360}\nposts: [{at: [0, 3.5], heading: %d}]\n"
                              "players: [{at: [70, -2], script: [{time: 0, do: heat, amount: 60}]}]",
                       heading);
        cr_assert(scene_run_until(scene, EVENT_RECRUIT, 1));
        scene_run(scene, 1);
        cr_assert_lt(unit_position(scene, 0).y, 3.2F, "heading %d", heading);
        scene_run(scene, 9);
        cr_assert_gt(unit_position(scene, 0).x, 30, "heading %d", heading);
        scene_free(scene);
    }
}

Test(errands, after_an_arrest_the_crews_get_back_in_and_drive_off) {
    Scene *scene = scene_from(
        CROSSROADS "police: {" STEADY
                   ", leave_time: 50}\nplayers: [{at: [40, 0], script: [{time: 0, do: heat, amount: 800}]}]");
    arrest_within(scene, 40);
    cr_assert_geq(officers_on_foot(scene), 2);
    Id car = scene_frame(scene)->units.car[0];
    scene_run(scene, 0.2);
    scene_run(scene, 25);
    const Bodies *bodies = &scene_frame(scene)->bodies;
    uint32_t row = body_row(bodies, car);
    cr_assert_eq(officers_on_foot(scene), 0);
    cr_assert(row == NO_ROW || (vec_distance(body_position(bodies, row), vec(40, 0)) > 100 &&
                                !(bodies->flags[row] & BODY_SIREN)));
    scene_free(scene);
}

Test(errands, a_restored_chase_goes_on_with_the_same_hashes) {
    const char *const overrides[] = {"players.0.stars=3", "players.0.count=3", NULL};
    Scene *kept = scene_named("chase", overrides), *restored = scene_named("chase", overrides);
    for (int round = 0; round < 12; round++) {
        scene_run(kept, 5);
        scene_run(restored, 5);
        scene_restore(restored);
        cr_assert_eq(scene_hash(kept, ROLE_NPC), scene_hash(restored, ROLE_NPC));
        cr_assert_eq(scene_hash(kept, ROLE_PLAYERS), scene_hash(restored, ROLE_PLAYERS));
    }
    cr_assert_gt(scene_count(kept, EVENT_SEEN), 0);
    scene_free(kept);
    scene_free(restored);
}
