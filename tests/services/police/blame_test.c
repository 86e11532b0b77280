// Whose doing a car is, and what going down costs: H4, A2 and A5.
#include "tests/services/police/stage.h"

TestSuite(blame, .timeout = 300, .fini = stage_strike);

#define PEDESTRIAN person_id(ROLE_NPC, 1, 0)
#define POLICE_CAR car_id(ROLE_POLICE, 1, 0)

static void hit(Id car, Id other) {
    stage_act((EventsRow){.type = EVENT_COLLISION, .actor = car, .target = other, .a = 10});
}

static size_t crimes_after_jumping_out(float blame_time, double seconds) {
    stage_set(0, 0, ROAD_AND_HOUSE "police: {blame_time: %g}", blame_time);
    Id car = stage_give_car(PLAYER(0));
    stage_push(car, 10, 0);
    stage_unseat(PLAYER(0));
    stage_act((EventsRow){.type = EVENT_EXITED, .actor = PLAYER(0), .target = car});
    stage_wait(seconds);
    hit(car, PEDESTRIAN);
    return count_of(EVENT_CRIME);
}

Test(blame, h4_a_car_that_a_player_jumped_out_of_is_their_doing_for_blame_time) {
    cr_assert_eq(crimes_after_jumping_out(5, 4.8), 1);
    cr_assert_eq(crimes_after_jumping_out(5, 5.1), 0);
    cr_assert_eq(crimes_after_jumping_out(0, 0), 0);
}

Test(blame, h4_whoever_sits_in_a_knocked_car_is_not_charged_until_they_drive_off) {
    stage_set(0, 0, ROAD_AND_HOUSE);
    stage_add(PLAYER(1), 20, 0);
    Id car = stage_give_car(PLAYER(0)), knocked = stage_give_car(PLAYER(1));
    stage_push(knocked, 6, 0);
    hit(car, knocked);
    hit(knocked, PEDESTRIAN);
    cr_assert(last_of(EVENT_CRIME).row.kind == CRIME_RUN_OVER && last_of(EVENT_CRIME).row.player == 0);
    stage_push(knocked, 12, 0);
    hit(knocked, PEDESTRIAN);
    cr_assert_eq(last_of(EVENT_CRIME).row.player, 1);
}

static size_t crimes_after_a_ram(Id victim, float speed) {
    stage_set(30, 0, ROAD_AND_HOUSE "posts: [{at: [0, 0]}, {at: [900, 0]}]");
    Id car = stage_give_car(PLAYER(0));
    stage_push(car, 8, 0);
    hit(unit_numbered(1).car, car);
    stage_wait(2);
    stage_push(car, speed, 0);
    hit(car, victim != NO_ID ? victim : unit_numbered(2).car);
    return count_of(EVENT_CRIME);
}

Test(blame, h4_a_car_that_rolls_from_one_police_car_into_another_is_no_crime) {
    cr_assert_eq(crimes_after_a_ram(NO_ID, 7), 0);
    cr_assert_eq(crimes_after_a_ram(NO_ID, 12), 1, "its driver has driven on");
    cr_assert_eq(crimes_after_a_ram(PEDESTRIAN, 7), 1, "there was time to brake");
}

Test(blame, h4_a_police_car_that_a_player_took_is_that_players) {
    stage_set(0, 0, ROAD_AND_HOUSE "posts: [{at: [900, 0]}]");
    stage_add(PLAYER(1), 20, 0);
    stage_unseat(first_brief().id);
    stage_seat(PLAYER(1), POLICE_CAR);
    stage_act((EventsRow){.type = EVENT_ENTERED, .actor = PLAYER(1), .target = POLICE_CAR, .a = 1});
    cr_assert_eq(last_of(EVENT_CRIME).row.kind, CRIME_STEAL_POLICE_CAR);
    hit(stage_give_car(PLAYER(0)), POLICE_CAR);
    cr_assert_eq(last_of(EVENT_CRIME).row.kind, CRIME_HIT_CAR);
}

static size_t arrests_by_a_pushed_car(float blame_time) {
    stage_set(0, 0, ROAD_AND_HOUSE "posts: [{at: [900, 0]}]\npolice: {blame_time: %g}", blame_time);
    Id car = car_id(ROLE_NPC, 1, 0);
    stage_add(car, 50, 0);
    stage_push(car, 8, 0);
    stage_heat(PLAYER(0), 200);
    hit(POLICE_CAR, car);
    stage_flag(PLAYER(0), BODY_DOWN, true);
    stage_act((EventsRow){.type = EVENT_DOWN, .actor = car, .target = PLAYER(0), .kind = HARM_CAR});
    return count_of(EVENT_ARREST);
}

Test(blame, a2_what_the_police_push_into_a_player_counts_as_the_police) {
    cr_assert_eq(arrests_by_a_pushed_car(5), 1);
    cr_assert_eq(arrests_by_a_pushed_car(0), 0);
}

static uint32_t cost_of_being_run_over(float heat, float death_fine) {
    Scene *scene = scene_from(ROAD_AND_HOUSE "police: {death_fine: %g}\nplayers:\n"
                                             "- {at: [10, -2], script: [{time: 0, do: heat, amount: %g}]}\n"
                                             "- {at: [0, -2], car: true, speed: 20}",
                              death_fine, heat);
    cr_assert(scene_run_until(scene, EVENT_RESPAWNED, 2) && scene_count(scene, EVENT_ARREST) == 0);
    uint32_t cost = 1000 - scene_frame(scene)->pockets.money[0];
    scene_free(scene);
    return cost;
}

Test(blame, a5_a_wanted_player_who_goes_down_pays_the_fine_for_their_stars) {
    cr_assert_eq(cost_of_being_run_over(200, 1), 200);
    cr_assert_eq(cost_of_being_run_over(600, 0.5F), 200);
    cr_assert_eq(cost_of_being_run_over(200, 0), 0);
    cr_assert_eq(cost_of_being_run_over(10, 1), 0);
}
