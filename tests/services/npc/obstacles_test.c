// Traffic among players and police: stopping, passing, making way, and getting going again.
#include "tests/services/npc/survey.h"

#include <criterion/criterion.h>

#define STREET "map: {roads: [{points: [[-300, 0], [300, 0]]}]}\n"
// Nothing is replaced: what gets going again does so by driving.
#define NO_REPLACING "police: {player_sight: 5000}\nnpc: {traffic: {stuck_time: 3600}}\n"

static Survey survey_last_minutes(Scene *scene, double seconds) {
    scene_step(scene);
    Survey early = survey_run(scene, seconds - 120), late = survey_run(scene, 120);
    cr_expect_eq(early.hurt + late.hurt, 0);
    cr_expect_eq(scene_count(scene, EVENT_COLLISION), 0, "a car touched the player");
    scene_free(scene);
    return late;
}

Test(obstacles, a_car_that_is_parked_in_the_lane_is_passed_on_the_other_side) {
    Survey survey = survey_last_minutes(
        scene_from(STREET NO_REPLACING "traffic: {cars: 8}\nplayers: [{at: [0, -1.75], car: true}]"), 300);
    cr_expect_gt(survey.car_speed, 5);
    cr_expect_gt(survey.wrong_side, 0);
}

Test(obstacles, a_person_who_stands_in_the_road_is_not_run_over) {
    Survey survey = survey_last_minutes(
        scene_from(STREET NO_REPLACING "traffic: {cars: 8}\nplayers: [{at: [0, -1.75]}]"), 300);
    cr_expect_gt(survey.car_speed, 5);
}

Test(obstacles, a_street_that_is_shut_from_wall_to_wall_makes_cars_turn_back) {
    Survey survey = survey_last_minutes(
        scene_from("map: {roads: [{points: [[-300, 0], [300, 0]]}], buildings: [[[-5, 4], [5, 4], [5, 60], "
                   "[-5, 60]], [[-5, -4], [5, -4], [5, -60], [-5, -60]]]}\n" NO_REPLACING
                   "traffic: {cars: 4}\nplayers: [{at: [0, -1.75], car: true}, {at: [0, 1.75], car: true}]"),
        400);
    cr_expect_gt(survey.car_speed, 3);
}

Test(obstacles, a_car_that_is_left_in_the_only_junction_makes_no_gridlock) {
    for (int x = -12; x <= 12; x += 6) {
        Scene *scene = scene_from(
            "map: {roads: [{points: [[-300, 0], [0, 0], [300, 0]]}, {points: [[0, -300], [0, 0], [0, "
            "300]]}]}\n" NO_REPLACING
            "traffic: {cars: 16, pedestrians: 30}\nplayers: [{at: [%d, -1], heading: 20, car: true}]",
            x);
        scene_run(scene, 300);
        cr_expect_gt(survey_run(scene, 180).car_speed, 3, "with the car at x = %d", x);
        scene_free(scene);
    }
}

Test(obstacles, cars_that_were_knocked_off_the_road_drive_back_to_their_lanes) {
    Scene *scene = scene_from(
        STREET
        "police: {player_sight: 5000, units_one: 0, units_two: 0, units_three: 0}\ntraffic: {cars: 8}\n"
        "players: [{at: [-250, 0.6], car: true, speed: 12, script: [{time: 0, do: go, to: [[250, 0.6]], "
        "speed: 12}, {time: 40, do: teleport, to: [0, 200]}]}]");
    scene_run(scene, 120);
    cr_assert_gt(scene_count(scene, EVENT_COLLISION), 0);
    cr_assert_eq(scene_count(scene, EVENT_WRECKED), 0);
    Survey survey = survey_run(scene, 60);
    cr_expect_gt(survey.car_speed, 9);
    cr_expect_eq(survey.wrong_side, 0);
    scene_free(scene);
}

typedef struct {
    double speed, offset;
    int count;
} Passed;

static void note_cars_beside(Passed *passed, const Bodies *bodies, uint32_t police) {
    Rows cars = bodies_cars_of(bodies, ROLE_NPC);
    for (uint32_t row = cars.first; row < cars.end; row++) {
        if (fabsf(bodies->x[row] - bodies->x[police]) < 3) {
            passed->speed += body_speed(bodies, row);
            passed->offset += fabsf(bodies->y[row]);
            passed->count++;
        }
    }
}

// The means of the cars that a siren passes.
static Passed cars_passed(int siren_reach) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-1500, 0], [1500, 0]], limit: 10}]}\ntraffic: {cars: 60}\n"
                   "npc: {traffic: {siren_reach: %d}}\npolice: {player_sight: 100}\n"
                   "players: [{at: [-500, 30], car: true, script: [{time: 0, do: heat, amount: 60}]}]",
                   siren_reach);
    Passed passed = {0};
    while (scene_time(scene) < 25) {
        scene_step(scene);
        const Bodies *bodies = &scene_frame(scene)->bodies;
        Rows police = bodies_cars_of(bodies, ROLE_POLICE);
        if (police.first < police.end && bodies->flags[police.first] & BODY_SIREN &&
            body_speed(bodies, police.first) > 5) {
            note_cars_beside(&passed, bodies, police.first);
        }
    }
    scene_free(scene);
    cr_assert_gt(passed.count, 0);
    return (Passed){passed.speed / passed.count, passed.offset / passed.count, passed.count};
}

Test(obstacles, cars_slow_down_and_pull_over_for_a_siren) {
    Passed heeding = cars_passed(45), deaf = cars_passed(0);
    cr_expect_lt(heeding.speed, deaf.speed - 2, "%.1f against %.1f", heeding.speed, deaf.speed);
    cr_expect_gt(heeding.offset, deaf.offset + 0.4, "%.1f against %.1f", heeding.offset, deaf.offset);
}
