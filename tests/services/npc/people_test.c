// Pedestrians flee from shots, and walk round what is on the pavement.
#include "tests/services/npc/survey.h"

#include <criterion/criterion.h>

#define STREET "map: {roads: [{points: [[-200, 0], [200, 0]]}]}\ntraffic: {pedestrians: 80}\n"

Test(people, those_near_a_shot_run_away_from_it_and_calm_down_later) {
    Scene *scene = scene_from(
        STREET
        "police: {units_one: 0}\nplayers: [{at: [0, 8], heading: 90, script: [{time: 5, do: shoot}]}]");
    cr_assert(scene_run_until(scene, EVENT_SHOT, 10));
    scene_run(scene, 1.5);
    const Bodies *bodies = &scene_frame(scene)->bodies;
    Rows people = bodies_people_of(bodies, ROLE_NPC);
    int near = 0;
    for (uint32_t row = people.first; row < people.end; row++) {
        float x = bodies->x[row], away = x < 0 ? -bodies->vx[row] : bodies->vx[row];
        if (fabsf(x) < 35) {
            near++;
            cr_expect_gt(away, 3, "at x = %.1f", x);
        } else if (fabsf(x) > 55) {
            cr_expect_lt(body_speed(bodies, row), 2.5, "at x = %.1f", x);
        }
    }
    cr_expect_gt(near, 5);
    scene_run(scene, 10);
    cr_expect_lt(survey_run(scene, 5).walking_speed, 1.6);
    scene_free(scene);
}

Test(people, walk_round_a_car_on_the_pavement) {
    Scene *scene = scene_from(STREET "players: [{at: [0, 4.25], car: true}]");
    int passing = 0;
    for (int second = 0; second < 120; second++) {
        scene_run(scene, 1);
        const Bodies *bodies = &scene_frame(scene)->bodies;
        int beside = 0;
        for (uint32_t row = bodies_people_of(bodies, ROLE_NPC).first; row < bodies->count; row++) {
            beside += bodies->y[row] > 0 && fabsf(bodies->x[row]) < 4;
            passing += bodies->y[row] > 0 && fabsf(bodies->x[row]) < 1;
        }
        cr_assert_lt(beside, 6, "they pile up");
    }
    cr_expect_gt(passing, 10);
    scene_free(scene);
}
