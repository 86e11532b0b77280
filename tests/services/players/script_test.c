// Scripts: each step does what the manual says, at its time.
#include "common/memory.h"
#include "tests/services/players/watch.h"

#include <criterion/criterion.h>

TestSuite(script, .timeout = 300);

static void assert_rests_at(const Scene *scene, Vec2 point, float within) {
    Vec2 at = position_of(scene, 0);
    cr_assert_leq(vec_distance(at, point), within, "at %g, %g and not %g, %g", at.x, at.y, point.x, point.y);
    cr_assert_lt(speed_of(scene, 0), 0.05);
}

Test(script, go_holds_its_speed_and_its_line_then_stops_at_the_point) {
    const float speeds[] = {2, 8.5F, 20, 38};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        float speed = speeds[i];
        Scene *scene = scene_from(OPEN_ROAD "players: [{at: [0, -2], car: true, speed: %g, script: "
                                            "[{do: go, to: [%g, -2], speed: %g}]}]",
                                  speed, 10 * speed, speed);
        for (int tick = 0; tick < 7 * 30; tick++) {
            scene_step(scene);
            cr_assert_float_eq(speed_of(scene, 0), speed, 0.02, "%g for %g", speed_of(scene, 0), speed);
            cr_assert_float_eq(position_of(scene, 0).y, -2, 0.01);
        }
        scene_run(scene, 7);
        assert_rests_at(scene, vec(10 * speed, -2), 0.3F);
        scene_free(scene);
    }
}

Test(script, go_slows_for_corners_and_passes_close_to_each) {
    const Vec2 points[] = {{150, 0}, {150, 100}, {250, 130}, {100, 130}};
    Scene *scene = scene_from(OPEN_ROAD "players: [{at: [0, 0], car: true, script: [{do: go, speed: 25, to: "
                                        "[[150, 0], [150, 0], [150, 100], [250, 130], [100, 130]]}]}]");
    size_t next = 0;
    for (int tick = 0; tick < 60 * 30; tick++) {
        scene_step(scene);
        next += next < COUNT_OF(points) && vec_distance(position_of(scene, 0), points[next]) < 2.5F;
    }
    cr_assert_eq(next, COUNT_OF(points));
    assert_rests_at(scene, points[3], 0.5F);
    scene_free(scene);
}

Test(script, go_reaches_a_point_in_any_direction_from_a_standing_car) {
    const float distances[] = {6, 12, 60};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        for (int degrees = 0; degrees < 360; degrees += 30) {
            Scene *scene = scene_from(OPEN_ROAD "players: [{at: [0, 0], heading: %d, car: true, script: "
                                                "[{do: go, to: [%g, 0]}]}]",
                                      degrees, distances[i]);
            scene_run(scene, 20);
            assert_rests_at(scene, vec(distances[i], 0), 1.5F);
            scene_free(scene);
        }
    }
}

Test(script, go_on_foot_keeps_its_pace) {
    Scene *scene = scene_from(OPEN_ROAD "players: [{at: [0, 10], script: "
                                        "[{time: 1, do: go, to: [[12, 10], [12, 22]], speed: 3}]}]");
    scene_run(scene, 3);
    cr_assert_float_eq(speed_of(scene, 0), 3, 0.01);
    cr_assert_float_eq(position_of(scene, 0).x, 6, 0.4);
    scene_run(scene, 7);
    assert_rests_at(scene, vec(12, 22), 0.1F);
    scene_free(scene);
}

Test(script, a_starting_speed_is_held_for_a_later_go_and_otherwise_coasts_away) {
    Scene *scene =
        scene_from(OPEN_ROAD "players:\n"
                             "- {at: [0, -2], car: true, speed: 20, script: [{time: 5, do: stop}]}\n"
                             "- {at: [0, 20], car: true, speed: 20}");
    scene_run(scene, 4.9);
    cr_assert_float_eq(speed_of(scene, 0), 20, 0.02);
    cr_assert(speed_of(scene, 1) > 15 && speed_of(scene, 1) < 19);
    scene_run(scene, 3);
    cr_assert_lt(speed_of(scene, 0), 0.05);
    scene_run(scene, 40);
    cr_assert_lt(speed_of(scene, 1), 0.05);
    scene_free(scene);
}

Test(script, heat_and_teleport_come_in_their_tick_even_the_first) {
    Scene *scene = scene_from(OPEN_ROAD "players: [{at: [0, 10], script: [{time: 0, do: heat, amount: 20}, "
                                        "{do: go, to: [500, 10]}, {time: 2, do: teleport, to: [0, 300]}]}]");
    scene_run(scene, 5);
    cr_assert_eq(scene_event(scene, EVENT_SCRIPTED_HEAT, 0).tick, 0);
    cr_assert_eq(scene_event(scene, EVENT_TELEPORTED, 0).tick, 60);
    assert_rests_at(scene, vec(0, 300), 0.5F);
    scene_free(scene);
}

Test(script, enter_takes_a_seat_beside_a_player_who_drives) {
    Scene *scene =
        scene_from(OPEN_ROAD "players:\n"
                             "- {at: [0, -2], car: true, script: [{time: 4, do: go, to: [50, -2]}]}\n"
                             "- {at: [0, 6], script: [{time: 1, do: enter}, {time: 20, do: exit}]}");
    scene_run(scene, 19);
    cr_assert_eq(scene_player(scene, 1).link, scene_player(scene, 0).link);
    cr_assert_float_eq(position_of(scene, 1).x, 50, 0.5);
    cr_assert_eq(scene_count(scene, EVENT_CRIME), 0);
    scene_run(scene, 2);
    cr_assert(scene_player(scene, 1).link == NO_ID && scene_player(scene, 0).link != NO_ID);
    scene_free(scene);
}

Test(script, enter_with_no_car_near_does_nothing) {
    Scene *scene =
        scene_from(OPEN_ROAD "players: [{at: [0, 30], script: [{do: enter}]}, {at: [0, 0], car: true}]");
    scene_run(scene, 8);
    assert_rests_at(scene, vec(0, 30), 0.01F);
    scene_free(scene);
}

Test(script, every_shot_and_punch_is_made_however_close_together) {
    Scene *scene =
        scene_from(OPEN_ROAD "players:\n"
                             "- {at: [0, 10], script: [{time: 1, do: shoot}, {do: shoot}, {do: shoot}]}\n"
                             "- {at: [0, 50], script: [{time: 1, do: punch}, {do: punch}]}\n"
                             "- {at: [1, 50]}");
    scene_run(scene, 6);
    cr_assert_eq(scene_event(scene, EVENT_SHOT, 0).tick, 30);
    cr_assert_eq(scene_count(scene, EVENT_SHOT), 3);
    cr_assert_eq(scene_count(scene, EVENT_PUNCH), 2);
    scene_free(scene);
}

Test(script, an_arrest_ends_a_go) {
    Scene *scene = scene_from(OPEN_ROAD "posts: [{at: [0, 6]}]\n"
                                        "players: [{at: [3, 9], script: [{do: heat, amount: 60}, "
                                        "{do: go, to: [100, 9], speed: 0.1}]}]");
    cr_assert(scene_run_until(scene, EVENT_ARREST, 20));
    scene_run(scene, 10);
    assert_rests_at(scene, vec(-500, 8), 0.05F);
    scene_free(scene);
}
