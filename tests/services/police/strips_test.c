// Nail strips: N1 and N2.
#include "tests/services/police/stage.h"

TestSuite(strips, .timeout = 300, .fini = stage_strike);

#define STRAIGHT "[{points: [[-3000, 0], [3000, 0]]}]"
#define CROSSROADS "[{points: [[-900, 0], [40, 0], [900, 0]]}, {points: [[40, -900], [40, 0], [40, 900]]}]"

// From the origin, eastward.
static Id flee(const char *roads, float speed, float heat) {
    stage_set(0, 0,
              "map: {roads: %s}\npolice: {strip_memory: 0, strip_speed: 8, strip_lead: 5, strip_interval: "
              "15, " NO_UNITS ", " STEADY "}",
              roads);
    Id car = stage_give_car(PLAYER(0));
    stage_push(car, speed, 0);
    stage_heat(PLAYER(0), heat);
    return car;
}

static StripsRow the_strip(void) {
    cr_assert_eq(stage_frame()->strips.count, 1);
    return strips_get(&stage_frame()->strips, 0);
}

static float lead_at(float speed) {
    Id car = flee(STRAIGHT, speed, 600);
    return fabsf(the_strip().x - body_of(car).x);
}

Test(strips, n1_a_strip_lies_five_seconds_ahead_within_bounds) {
    cr_assert_float_eq(lead_at(20), 100, 0.01);
    cr_assert_float_eq(lead_at(9), 60, 0.01);
    cr_assert_float_eq(lead_at(60), 250, 0.01);
    cr_assert_float_eq(lead_at(-20), 100, 0.01);
    cr_assert(the_strip().x < 0 && the_strip().heading_x == -1 && the_strip().half_length >= LANE_WIDTH);
}

Test(strips, n1_only_for_a_fast_driver_with_three_stars_and_road_ahead) {
    flee(STRAIGHT, 20, 500);
    cr_assert_eq(count_of(EVENT_STRIP_LAID), 0);
    flee(STRAIGHT, 8, 600);
    cr_assert_eq(reason_of(REASON_STRIP_SLOW).a, 8);
    flee("[{points: [[-900, 0], [50, 0]]}]", 20, 600);
    reason_of(REASON_STRIP_NO_ROAD);
    stage_unseat(PLAYER(0));
    stage_settle();
    reason_of(REASON_STRIP_NO_CAR);
    cr_assert_eq(count_of(EVENT_STRIP_LAID), 0);
}

Test(strips, n1_a_strip_follows_the_road_and_lies_square_to_it) {
    Id car = flee("[{points: [[-900, 0], [50, 0]]}, {points: [[350, 400], [50, 0]]}]", 20, 600);
    float beyond_bend = body_of(car).x + 100 - 50;
    cr_assert(vec_distance(vec(the_strip().x, the_strip().y),
                           vec(50 + 0.6F * beyond_bend, 0.8F * beyond_bend)) < 0.01F);
    cr_assert(vec_distance(vec(the_strip().heading_x, the_strip().heading_y), vec(0.6F, 0.8F)) < 1e-4F);
    flee(CROSSROADS, 20, 600);
    cr_assert(the_strip().y == 0 && the_strip().heading_x == 1);
}

Test(strips, n1_strips_come_an_interval_apart) {
    flee(STRAIGHT, 20, 600);
    uint32_t first = last_of(EVENT_STRIP_LAID).tick;
    stage_wait(10);
    cr_assert_float_eq(reason_of(REASON_STRIP_INTERVAL).a, 5, 1e-4);
    cr_assert_eq(await(EVENT_STRIP_LAID, 20).tick - first, 450);
}

Test(strips, n3_a_strip_is_not_laid_just_before_a_police_car) {
    stage_set(0, 0, ROAD_AND_HOUSE "posts: [{at: [130, 2]}]\npolice: {strip_memory: 0, " NO_UNITS "}");
    stage_push(first_brief().car, -20, 0);
    stage_push(stage_give_car(PLAYER(0)), 20, 0);
    stage_heat(PLAYER(0), 600);
    cr_assert_eq(reason_of(REASON_STRIP_IN_THE_WAY).subject, first_brief().car);
    await(EVENT_STRIP_LAID, 2);
    cr_assert_lt(body_of(first_brief().car).x, the_strip().x - CAR_HALF_LENGTH);
}

Test(strips, n2_a_strip_is_picked_up_once_passed_and_not_before) {
    Id car = flee(CROSSROADS, 20, 600);
    float line = the_strip().x;
    await(EVENT_STRIP_REMOVED, 6);
    cr_assert(body_of(car).x > line + CAR_HALF_LENGTH && body_of(car).x < line + 6);
}

Test(strips, n2_a_strip_waits_for_a_player_who_stops_and_goes_when_they_turn_away) {
    Id car = flee(CROSSROADS, 20, 600);
    stage_put(car, 40, 0);
    stage_push(car, 0, 0);
    stage_wait(20);
    cr_assert(count_of(EVENT_STRIP_LAID) == 1 && count_of(EVENT_STRIP_REMOVED) == 0);
    stage_push(car, 0, 20);
    await(EVENT_STRIP_REMOVED, 1.5);
}

Test(strips, n2_a_strip_round_a_hairpin_stays_while_the_player_drives_away_from_it) {
    flee("[{points: [[-900, 0], [50, 0], [50, 10], [-900, 10]]}]", 20, 600);
    cr_assert_eq(the_strip().y, 10);
    stage_wait(2);
    cr_assert_eq(count_of(EVENT_STRIP_REMOVED), 0);
}

Test(strips, n2_a_strip_is_picked_up_below_three_stars) {
    stage_set(0, 0, ROAD_AND_HOUSE "police: {cool_delay: 1, " NO_UNITS "}");
    stage_push(stage_give_car(PLAYER(0)), 20, 0);
    stage_heat(PLAYER(0), 550);
    cr_assert_eq(await(EVENT_STRIP_REMOVED, 2).tick, last_of(EVENT_STARS).tick);
}
