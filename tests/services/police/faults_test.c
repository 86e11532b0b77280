// Faults that other games have shipped. Those that need real cars are in played_test.c.
#include "services/police/book.h"
#include "tests/services/police/stage.h"

TestSuite(faults, .timeout = 300, .fini = stage_strike);

Test(faults, police_appear_in_view_of_a_second_clean_player) {
    for (int seed = 1; seed <= 40; seed++) {
        stage_set(500, 0, ROAD_AND_HOUSE "seed: %d\npolice: {" STEADY "}", seed);
        stage_add(PLAYER(1), seed % 2 ? 800 : 200, 20);
        stage_heat(PLAYER(0), 600);
        for (int car = 0; car < 3; car++) {
            EventsRow dispatch = await(EVENT_DISPATCH, 6).row;
            cr_assert(seed % 2 ? dispatch.x < 300 : dispatch.x > 700, "seed %d: at %g", seed, dispatch.x);
        }
    }
}

Test(faults, police_appear_in_view_of_a_player_who_is_put_back_in_that_tick) {
    stage_set(500, 0, "map: {roads: [{points: [[100, 0], [600, 0]]}], spawns: [[270, 9]]}");
    stage_add(PLAYER(1), -900, 0);
    stage_heat(PLAYER(0), 50);
    stage_wait(2 - 2.0 / 30);
    stage_flag(PLAYER(1), BODY_DOWN, true);
    stage_wait(5);
    cr_assert(count_of(EVENT_RESPAWNED) == 1 && count_of(EVENT_DISPATCH) == 0);
}

Test(faults, arrest_through_a_wall) {
    stage_set(4, 0,
              "map:\n  roads: [{points: [[-900, -30], [900, -30]]}]\n"
              "  buildings: [[[2.8, -9], [3.2, -9], [3.2, 9], [2.8, 9]]]\n" ONE_POST);
    stage_heat(PLAYER(0), 50);
    stage_wait(10);
    cr_assert_eq(count_of(EVENT_ARREST), 0);
}

Test(faults, arrest_by_an_officer_who_has_since_gone_down) {
    stage_set(4, 0, ROAD_AND_HOUSE ONE_POST);
    stage_heat(PLAYER(0), 50);
    stage_wait(2.5);
    stage_flag(first_brief().id, BODY_DOWN, true);
    stage_wait(2);
    cr_assert_eq(count_of(EVENT_ARREST), 0);
    stage_flag(first_brief().id, BODY_DOWN, false);
    uint32_t up = await(EVENT_SEEN, 1).tick;
    cr_assert_eq(await(EVENT_ARREST, 4).tick - up, 90);
}

Test(faults, a_dead_officer_is_a_witness) {
    stage_set(-40, 0, ROAD_AND_HOUSE ONE_POST "police: {heat_decay: 0, " NO_UNITS "}");
    stage_kill(first_brief().id);
    stage_push(stage_give_car(PLAYER(0)), 30, 0);
    stage_happen((EventsRow){.type = EVENT_SCRIPTED_HEAT, .actor = PLAYER(0), .a = 5});
    stage_put(PLAYER(0), 10, 0);
    stage_wait(1);
    stage_push(PLAYER(0), 0, 0);
    cr_assert_eq(suspect_of(0).heat, 5);
    stage_heat(PLAYER(0), 50);
    cr_assert_eq(await(EVENT_STARS, 31).tick - last_of(EVENT_CRIME).tick, 900);
}

Test(faults, a_player_who_joined_late_never_loses_the_stars) {
    stage_set(500, 0, ROAD_AND_HOUSE "police: {" NO_UNITS "}");
    stage_wait(100);
    stage_add(PLAYER(1), -500, 0);
    stage_heat(PLAYER(1), 50);
    SceneEvent escape = await(EVENT_STARS, 31);
    cr_assert(escape.row.player == 1 && escape.tick - last_of(EVENT_CRIME).tick == 900);
}

Test(faults, one_players_arrest_sends_away_anothers_police) {
    stage_set(500, 0, ROAD_AND_HOUSE "police: {cool_delay: 99, response_time: 0}");
    stage_add(PLAYER(1), -1500, 0);
    stage_heat(PLAYER(0), 200);
    stage_heat(PLAYER(1), 200);
    stage_wait(8);
    uint32_t unseen = suspect_of(1).unseen_ticks;
    stage_flag(PLAYER(0), BODY_DOWN, true);
    stage_act(
        (EventsRow){.type = EVENT_DOWN, .actor = first_brief().id, .target = PLAYER(0), .kind = HARM_CAR});
    cr_assert(count_of(EVENT_ARREST) == 1 && units_after(0) == 0 && units_after(1) == 2);
    cr_assert(suspect_of(1).heat == 200 && suspect_of(1).unseen_ticks == unseen + 2);
}

Test(faults, a_newcomer_inherits_the_heat_of_the_slots_last_player) {
    stage_set(500, 0, ROAD_AND_HOUSE);
    stage_heat(PLAYER(0), 600);
    await(EVENT_DISPATCH, 3);
    stage_remove(PLAYER(0));
    stage_add(person_id(ROLE_PLAYERS, 0, 1), 500, 0);
    stage_wait(10);
    cr_assert(suspect_of(0).heat == 0 && units_after(0) == 0 && count_of(EVENT_DISPATCH) == 1);
}

static uint32_t strips_in_the_book(void) {
    const Book *book = scene_world(stage(), ROLE_POLICE);
    uint32_t count = 0;
    for (uint32_t row = 0; row < book->files.count; row++) {
        count += book->files.strip[row] != NO_STRIP;
    }
    return count;
}

Test(faults, a_used_strip_is_still_counted_and_blocks_the_next) {
    stage_set(-2500, 0,
              ROAD_AND_HOUSE "police: {strip_memory: 0, strip_interval: 15, " NO_UNITS ", " STEADY "}");
    stage_push(stage_give_car(PLAYER(0)), 20, 0);
    stage_refuse(REQUEST_LAY_STRIP, true);
    stage_heat(PLAYER(0), 600);
    stage_refuse(REQUEST_LAY_STRIP, false);
    uint32_t mismatches = 0;
    for (int tick = 0; tick < 100 * 30; tick++) {
        scene_step(stage());
        mismatches += strips_in_the_book() != stage_frame()->strips.count;
    }
    cr_assert(mismatches == 0 && count_of(EVENT_STRIP_LAID) == 6);
}

static uint32_t rows_in_the_book(void) {
    uint32_t rows = 0;
    for (size_t i = 0; i < POLICE_SERVICE.table_count; i++) {
        rows += table_at(scene_world(stage(), ROLE_POLICE), &POLICE_SERVICE.tables[i])->count;
    }
    return rows;
}

Test(faults, long_chases_leak_cars_until_a_pool_is_full) {
    stage_set(0, 0,
              ROAD_AND_HOUSE
              "traffic: {patrols: 3}\ntick_rate: 10\npolice: {dispatch_delay: 0, dispatch_interval: 0, "
              "lose_three: 1, leave_time: 0.5, leave_time_max: 1, strip_interval: 0, sight_reach: 0, "
              "stuck_time: 9999, response_time: 0}");
    stage_push(stage_give_car(PLAYER(0)), 20, 0);
    stage_settle();
    uint32_t bodies = police_bodies(), rows = rows_in_the_book();
    for (int cycle = 0; cycle < 1000; cycle++) {
        stage_put(PLAYER(0), 0, 0);
        stage_heat(PLAYER(0), 600);
        stage_wait(2.5);
    }
    cr_assert(count_of(EVENT_DISPATCH) == 4000 && count_of(EVENT_STRIP_LAID) == 1000);
    cr_assert(police_bodies() == bodies && rows_in_the_book() == rows && stage_frame()->strips.count == 0);
}
