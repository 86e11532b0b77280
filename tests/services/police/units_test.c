// Units: U1 to U8, as far as they are the police's own doing.
#include "common/memory.h"
#include "tests/services/police/stage.h"

TestSuite(units, .timeout = 300, .fini = stage_strike);

static Vec2 place_of(SceneEvent event) {
    return vec(event.row.x, event.row.y);
}

// Returns the first unit's number.
static uint32_t send_units(float heat, const char *settings) {
    stage_set(500, 0, ROAD_AND_HOUSE "police: {%s}", settings);
    stage_heat(PLAYER(0), heat);
    return await(EVENT_DISPATCH, 3).row.actor;
}

Test(units, u1_the_stars_give_the_count_and_the_crew) {
    const float heats[] = {50, 180, 550};
    const uint32_t counts[] = {1, 2, 4};
    for (size_t i = 0; i < COUNT_OF(heats); i++) {
        send_units(heats[i], STEADY);
        stage_wait(40);
        uint32_t crew = i == 2 ? 2 : 1;
        cr_assert(count_of(EVENT_DISPATCH) == counts[i] && units_after(0) == counts[i]);
        cr_assert_eq(last_of(EVENT_DISPATCH).row.c, crew);
        cr_assert_eq(police_bodies(), counts[i] * (1 + crew));
        cr_assert_eq(reason_of(REASON_DISPATCH_FULL).b, counts[i]);
    }
}

Test(units, u1_each_player_has_their_own) {
    stage_set(500, 0, ROAD_AND_HOUSE "police: {" STEADY "}");
    stage_add(PLAYER(1), 501, 0);
    stage_happen((EventsRow){.type = EVENT_SCRIPTED_HEAT, .actor = PLAYER(1), .a = 200});
    stage_heat(PLAYER(0), 50);
    stage_wait(20);
    cr_assert(units_after(0) == 1 && units_after(1) == 2);
}

Test(units, u2_cars_come_one_at_a_time) {
    send_units(600, STEADY);
    uint32_t star = last_of(EVENT_STARS).tick;
    stage_wait(1);
    cr_assert_float_eq(reason_of(REASON_DISPATCH_INTERVAL).a, 4, 1e-4);
    stage_wait(20);
    for (int nth = 0; nth < 4; nth++) {
        cr_assert_eq(scene_event(stage(), EVENT_DISPATCH, nth).tick - star, (2U + 5U * nth) * 30);
    }
}

Test(units, u2_a_car_appears_on_the_road_in_the_ring_and_heads_for_the_believed_position) {
    for (int seed = 1; seed <= 20; seed++) {
        stage_set(500, 0, ROAD_AND_HOUSE "seed: %d\npolice: {player_sight: 0}", seed);
        stage_heat(PLAYER(0), 50);
        stage_put(PLAYER(0), -1000, 0);
        SceneEvent dispatch = await(EVENT_DISPATCH, 3);
        float distance = vec_distance(place_of(dispatch), vec(-1000, 0));
        cr_assert(distance >= 150 && distance <= 250 && fabsf(dispatch.row.y) < LANE_WIDTH);
        cr_assert(dispatch.row.a == 500 && dispatch.row.b == 0);
        BodiesRow car = body_of(unit_numbered(dispatch.row.actor).car);
        cr_assert(car.x == dispatch.row.x && car.y == dispatch.row.y && car.heading_x == 1);
    }
}

// Most of the road in the ring is a street that runs close by the player's, and joins it only 3 km off.
Test(units, u2_a_car_appears_where_the_roads_soon_lead_to_the_player) {
    for (int seed = 1; seed <= 20; seed++) {
        stage_set(0, 0,
                  "map: {roads: [{points: [[-20, 0], [3000, 0], [3000, 160], [-300, 160]]}]}\n"
                  "seed: %d\npolice: {player_sight: 0}",
                  seed);
        stage_heat(PLAYER(0), 50);
        cr_assert_lt(await(EVENT_DISPATCH, 2.1).row.y, LANE_WIDTH, "seed %d", seed);
    }
}

Test(units, u2_a_car_is_sent_though_no_road_leads_to_the_player) {
    stage_set(0, 0,
              "map: {roads: [{points: [[-20, 0], [20, 0]]}, {points: [[300, 160], [-300, 160]]}]}\n"
              "police: {player_sight: 0}");
    stage_heat(PLAYER(0), 50);
    SceneEvent dispatch = await(EVENT_DISPATCH, 2.1);
    cr_assert_float_eq(dispatch.row.y, 160, LANE_WIDTH);
}

Test(units, u2_cover_hides_a_car_that_is_within_the_players_reach) {
    stage_set(40, 42,
              "map:\n  roads: [{points: [[-200, 0], [280, 0]]}]\n"
              "  buildings: [[[20, 10], [60, 10], [60, 40], [20, 40]]]\npolice: {player_sight: 1000}");
    stage_heat(PLAYER(0), 50);
    await(EVENT_DISPATCH, 2.1);
}

Test(units, u2_with_no_spot_dispatch_waits_and_says_why) {
    stage_set(0, 0, "map: {roads: [{points: [[0, 0], [204, 0]], oneway: true}]}\npolice: {" STEADY "}");
    Id lorry = car_id(ROLE_NPC, 1, 0);
    stage_add(lorry, 202, 0);
    stage_heat(PLAYER(0), 50);
    stage_wait(5);
    reason_of(REASON_DISPATCH_BLOCKED);
    stage_put(PLAYER(0), 10, 0);
    stage_remove(lorry);
    stage_wait(5);
    cr_assert_eq(reason_of(REASON_DISPATCH_IN_SIGHT).subject, PLAYER(0));
    stage_put(PLAYER(0), 100, 0);
    stage_wait(5);
    cr_assert_float_eq(reason_of(REASON_DISPATCH_NO_ROAD).a, 13, 0.1);
    cr_assert_eq(count_of(EVENT_DISPATCH), 0);
    stage_put(PLAYER(0), 0, 0);
    cr_assert_gt(await(EVENT_DISPATCH, 2).row.x, 200);
}

Test(units, u2_a_ring_of_no_width_still_gives_a_spot) {
    send_units(50, "spawn_min: 220, spawn_max: 220");
    cr_assert_float_eq(vec_distance(place_of(last_of(EVENT_DISPATCH)), vec(500, 0)), 220, 0.01);
}

Test(units, u2_a_car_that_the_sim_refuses_is_struck_off_and_sent_again) {
    stage_set(500, 0, ROAD_AND_HOUSE "police: {" STEADY "}");
    stage_refuse(REQUEST_ADD, true);
    stage_heat(PLAYER(0), 50);
    stage_wait(3);
    cr_assert(stage_frame()->units.count == 0 && stage_frame()->briefs.count == 0);
    stage_refuse(REQUEST_ADD, false);
    stage_wait(20);
    cr_assert(count_of(EVENT_DISPATCH) == 2 && units_after(0) == 1 && police_bodies() == 2);
}

Test(units, u3_the_profile_follows_the_stars_up_and_down) {
    send_units(50, "stuck_time: 999, response_time: 0");
    cr_assert_eq(first_brief().profile, PROFILE_TAIL);
    stage_heat(PLAYER(0), 130);
    cr_assert_eq(first_brief().profile, PROFILE_RAM);
    stage_heat(PLAYER(0), 370);
    cr_assert_eq(first_brief().profile, PROFILE_SHOOT);
    await(EVENT_STARS, 11);
    cr_assert_eq(first_brief().profile, PROFILE_RAM);
    await(EVENT_STARS, 20);
    cr_assert_eq(first_brief().profile, PROFILE_TAIL);
}

static size_t rams_reported(float heat) {
    stage_set(500, 0, ROAD_AND_HOUSE);
    Id car = stage_give_car(PLAYER(0));
    stage_heat(PLAYER(0), heat);
    await(EVENT_DISPATCH, 3);
    stage_act((EventsRow){.type = EVENT_COLLISION, .actor = first_brief().car, .target = car, .a = 9});
    return count_of(EVENT_RAM);
}

Test(units, u3_a_hit_is_a_ram_only_by_a_profile_that_rams) {
    cr_assert_eq(rams_reported(200), 1);
    cr_assert_eq(rams_reported(50), 0);
}

Test(units, u4_cars_have_the_pursuit_tune_at_three_stars_only) {
    Id car = unit_numbered(send_units(200, "stuck_time: 999, response_time: 0")).car;
    cr_assert_not(body_of(car).flags & BODY_TUNED);
    stage_heat(PLAYER(0), 400);
    cr_assert(body_of(car).flags & BODY_TUNED);
    Id second = unit_numbered(await(EVENT_DISPATCH, 6).row.actor).car;
    cr_assert(body_of(second).flags & BODY_TUNED);
    await(EVENT_STARS, 20);
    cr_assert_not((body_of(car).flags | body_of(second).flags) & BODY_TUNED);
}

Test(units, u5_a_unit_goes_to_the_last_known_position_searches_and_goes_there_again) {
    uint32_t unit = send_units(50, STEADY ", search_time: 12");
    stage_put(PLAYER(0), -2000, 0);
    stage_wait(3);
    for (int round = 0; round < 2; round++) {
        UnitsRow row = unit_numbered(unit);
        cr_assert(row.task == TASK_RESPOND && row.goal_x == 500 && row.goal_y == 0);
        stage_put(row.car, 499, 0);
        cr_assert_eq(await(EVENT_SEARCH, 1).row.actor, unit);
        stage_put(row.car, 400, 0);
        stage_wait(12 - 1.0 / 30);
        cr_assert_eq(unit_numbered(unit).task, TASK_SEARCH);
        stage_wait(1.0 / 30);
    }
    cr_assert_eq(count_of(EVENT_SEARCH), 2);
}

Test(units, u6_the_newest_are_released_first_and_never_recalled) {
    send_units(875, "stuck_time: 999, response_time: 0");
    await(EVENT_RELEASE, 40);
    cr_assert_eq(last_of(EVENT_RELEASE).tick, last_of(EVENT_STARS).tick);
    uint32_t fourth = scene_event(stage(), EVENT_DISPATCH, 3).row.actor;
    cr_assert_eq(scene_event(stage(), EVENT_RELEASE, 0).row.actor, fourth);
    cr_assert_eq(scene_event(stage(), EVENT_RELEASE, 1).row.actor,
                 scene_event(stage(), EVENT_DISPATCH, 2).row.actor);
    stage_heat(PLAYER(0), 500);
    stage_wait(6);
    cr_assert(count_of(EVENT_DISPATCH) == 6 && units_after(0) == 4);
    cr_assert(unit_numbered(fourth).profile == PROFILE_LEAVE && unit_numbered(fourth).player == NO_PLAYER);
}

Test(units, u6_a_recruited_patrol_is_as_new_as_its_turn) {
    stage_set(500, 0, ROAD_AND_HOUSE ONE_POST "police: {stuck_time: 999}");
    stage_heat(PLAYER(0), 200);
    await(EVENT_DISPATCH, 3);
    stage_put(PLAYER(0), 50, 0);
    uint32_t recruit = await(EVENT_RECRUIT, 6).row.actor;
    stage_put(PLAYER(0), -2000, 0);
    cr_assert_eq(await(EVENT_RELEASE, 15).row.actor, recruit);
}

// Gives the seconds from a unit's release to its removal, with its car this far from the player.
static double seconds_to_removal(float distance) {
    Id car = unit_numbered(send_units(50, "lose_one: 5, response_time: 0")).car;
    SceneEvent release = await(EVENT_RELEASE, 5);
    stage_put(car, 500 + distance, 0);
    SceneEvent removal = await(EVENT_UNIT_REMOVED, 70);
    cr_assert(police_bodies() == 0 && removal.row.player == 0);
    return (removal.tick - release.tick) / 30.0;
}

Test(units, u6_a_released_unit_is_removed_by_time_or_distance_but_stays_in_sight) {
    cr_assert_eq(seconds_to_removal(299), 20);
    cr_assert_lt(seconds_to_removal(301), 0.1);
    cr_assert_eq(seconds_to_removal(199), 60);
}

Test(units, u6_a_released_unit_is_blind) {
    Id car = unit_numbered(send_units(50, "lose_one: 5, response_time: 0")).car;
    await(EVENT_RELEASE, 5);
    stage_put(car, 503, 0);
    stage_heat(PLAYER(0), 10);
    cr_assert_eq(suspect_of(0).stars, 0);
    stage_heat(PLAYER(0), 50);
    stage_wait(4);
    cr_assert(count_of(EVENT_SEEN) == 0 && count_of(EVENT_ARREST) == 0 && count_of(EVENT_RECRUIT) == 0);
    cr_assert(first_brief().target == NO_ID && first_brief().task == TASK_LEAVE);
}

static void expect_replacement(uint32_t unit, double within) {
    cr_assert_eq(await(EVENT_RELEASE, within).row.actor, unit);
    stage_wait(6);
    cr_assert(count_of(EVENT_DISPATCH) == 2 && units_after(0) == 1);
    cr_assert_geq(last_of(EVENT_DISPATCH).tick - scene_event(stage(), EVENT_DISPATCH, 0).tick, 150);
}

Test(units, u7_a_unit_that_is_wrecked_or_stuck_or_has_no_crew_left_is_replaced) {
    uint32_t unit = send_units(50, STEADY);
    stage_flag(unit_numbered(unit).car, BODY_DOWN, true);
    expect_replacement(unit, 0.1);
    unit = send_units(50, STEADY);
    stage_kill(first_brief().id);
    expect_replacement(unit, 0.1);
    expect_replacement(send_units(50, "lose_one: 99"), 20.1);
    cr_assert_geq(last_of(EVENT_RELEASE).time - scene_event(stage(), EVENT_DISPATCH, 0).time, 19.9);
}

Test(units, u7_a_unit_that_has_pulled_up_by_its_player_is_not_stuck) {
    Id car = unit_numbered(send_units(200, "units_two: 1, resist_time: 0")).car;
    stage_put(car, 480, 0);
    stage_wait(60);
    cr_assert_eq(count_of(EVENT_RELEASE), 0);
}

Test(units, u7_the_partner_takes_over_from_a_dead_driver) {
    send_units(600, STEADY ", units_three: 1");
    stage_kill(first_brief().id);
    stage_wait(1);
    cr_assert_eq(count_of(EVENT_RELEASE), 0);
    cr_assert(!(first_brief().flags & BRIEF_DRIVER) && (stage_frame()->briefs.flags[1] & BRIEF_DRIVER));
}

Test(units, u7_a_stolen_car_is_replaced_and_stays_while_a_player_is_in_it) {
    uint32_t unit = send_units(50, STEADY);
    Id car = unit_numbered(unit).car;
    stage_unseat(first_brief().id);
    stage_seat(PLAYER(0), car);
    expect_replacement(unit, 0.1);
    stage_wait(200);
    cr_assert(unit_numbered(unit).crew == 0 && body_of(car).link == PLAYER(0));
    stage_unseat(PLAYER(0));
    stage_put(PLAYER(0), -2000, 0);
    cr_assert_eq(await(EVENT_UNIT_REMOVED, 1).row.actor, unit);
    cr_assert_eq(police_bodies(), 2);
}

Test(units, u7_bodies_that_the_sim_would_not_remove_go_later) {
    send_units(50, "lose_one: 5, response_time: 0");
    stage_refuse(REQUEST_REMOVE, true);
    await(EVENT_UNIT_REMOVED, 30);
    stage_refuse(REQUEST_REMOVE, false);
    stage_settle();
    cr_assert_eq(police_bodies(), 0);
}

Test(units, u7_a_player_who_leaves_takes_their_units_and_strip_away) {
    send_units(600, STEADY);
    stage_push(stage_give_car(PLAYER(0)), 15, 0);
    await(EVENT_STRIP_LAID, 1);
    stage_remove(PLAYER(0));
    stage_settle();
    cr_assert(last_of(EVENT_STARS).row.kind == STARS_LEAVE && last_of(EVENT_RELEASE).row.player == 0);
    cr_assert(stage_frame()->strips.count == 0 && police_bodies() == 0);
}

Test(units, u8_a_patrol_that_sees_the_player_takes_the_turn_and_is_replaced_out_of_sight) {
    stage_set(50, 0, ROAD_AND_HOUSE ONE_POST "police: {" STEADY "}");
    cr_assert(first_brief().task == TASK_PARK && first_brief().profile == PROFILE_PATROL);
    stage_heat(PLAYER(0), 200);
    cr_assert_eq(await(EVENT_RECRUIT, 3).tick - last_of(EVENT_STARS).tick, 60);
    cr_assert(first_brief().profile == PROFILE_RAM && (first_brief().flags & BRIEF_SEES));
    cr_assert_eq(await(EVENT_DISPATCH, 6).tick - last_of(EVENT_RECRUIT).tick, 150);
    stage_put(first_brief().car, 30, 0);
    stage_wait(5);
    cr_assert_eq(stage_frame()->units.count, 2, "the post is in sight");
    stage_put(PLAYER(0), 900, 0);
    stage_wait(1);
    cr_assert(stage_frame()->units.count == 3 && stage_frame()->units.task[2] == TASK_PARK);
}

Test(units, u8_patrols_stay_out_of_it_when_recruiting_is_off) {
    stage_set(50, 0, ROAD_AND_HOUSE ONE_POST "police: {recruit_patrols: false}");
    stage_heat(PLAYER(0), 50);
    await(EVENT_DISPATCH, 3);
    cr_assert(suspect_of(0).seen && count_of(EVENT_RECRUIT) == 0);
}

Test(units, u8_the_count_of_patrols_holds) {
    stage_set(0, 500, ROAD_AND_HOUSE "traffic: {patrols: 5}");
    cr_assert(police_bodies() == 10 && first_brief().task == TASK_PATROL);
    Id wreck = first_brief().car;
    stage_flag(wreck, BODY_DOWN, true);
    stage_wait(3);
    cr_assert(police_bodies() == 10 && body_row(&stage_frame()->bodies, wreck) == NO_ROW);
    cr_assert_eq(count_of(EVENT_RELEASE) + count_of(EVENT_DISPATCH), 0);
}
