// Arrests: A1 to A4.
#include "common/memory.h"
#include "tests/services/police/stage.h"

TestSuite(arrests, .timeout = 300, .fini = stage_strike);

static void stand_by_the_post(float x, float heat, const char *settings) {
    stage_set(x, 0, ROAD_AND_HOUSE "  spawns: [[900, 8], [0, -300], [0, 300]]\n" ONE_POST "police: {%s}",
              settings);
    stage_heat(PLAYER(0), heat);
}

static void knock_down(Id by, HarmCause cause) {
    stage_flag(PLAYER(0), BODY_DOWN, true);
    stage_act((EventsRow){.type = EVENT_DOWN, .actor = by, .target = PLAYER(0), .kind = cause});
}

Test(arrests, a1_a_player_with_one_star_who_stands_by_an_officer_is_arrested) {
    stand_by_the_post(6, 50, "");
    uint32_t star = last_of(EVENT_STARS).tick;
    stage_wait(1);
    cr_assert_eq(reason_of(REASON_ARREST_TIMER).a, 1);
    SceneEvent arrest = await(EVENT_ARREST, 4);
    cr_assert(arrest.tick - star == 90 && arrest.row.kind == ARREST_STANDING);
}

Test(arrests, a1_not_out_of_reach_nor_at_two_stars_nor_in_a_car) {
    stand_by_the_post(6.1F, 50, "");
    stage_wait(10);
    reason_of(REASON_ARREST_NO_OFFICER);
    stand_by_the_post(3, 180, "");
    stage_wait(10);
    cr_assert_eq(suspect_of(0).stars, 2);
    stand_by_the_post(5, 50, "");
    stage_give_car(PLAYER(0));
    stage_wait(10);
    reason_of(REASON_ARREST_IN_CAR);
    stand_by_the_post(5, 50, "arrest_in_car: true");
    stage_give_car(PLAYER(0));
    await(EVENT_ARREST, 3.1);
}

Test(arrests, a1_a_step_breaks_the_timer) {
    stand_by_the_post(3, 50, "");
    stage_wait(2.5);
    stage_push(PLAYER(0), 0.5F, 0);
    stage_settle();
    cr_assert_eq(reason_of(REASON_ARREST_MOVING).a, 0.5F);
    stage_push(PLAYER(0), 0.4F, 0);
    stage_settle();
    uint32_t stopped = stage_frame()->tick;
    cr_assert_eq(await(EVENT_ARREST, 4).tick - stopped, 90);
}

Test(arrests, a2_a_wanted_player_whom_the_police_knock_down_is_arrested) {
    stand_by_the_post(50, 50, "");
    knock_down(first_brief().id, HARM_CAR);
    cr_assert_eq(last_of(EVENT_ARREST).row.kind, ARREST_CAR);
    stand_by_the_post(50, 600, "");
    knock_down(first_brief().id, HARM_SHOT);
    cr_assert_eq(last_of(EVENT_ARREST).row.kind, ARREST_SHOT);
    stand_by_the_post(50, 200, "");
    knock_down(first_brief().id, HARM_WRECK);
    cr_assert_eq(last_of(EVENT_ARREST).row.kind, ARREST_CAR);
    stand_by_the_post(50, 600, "");
    stage_happen((EventsRow){.type = EVENT_SHOT, .actor = first_brief().id});
    knock_down(first_brief().id, HARM_WRECK);
    cr_assert(last_of(EVENT_ARREST).row.kind == ARREST_SHOT && count_of(EVENT_RESPAWNED) == 0);
}

Test(arrests, a2_a_car_that_is_wrecked_in_a_ram_from_ahead_is_the_polices_work) {
    stand_by_the_post(50, 200, "");
    Id car = stage_give_car(PLAYER(0));
    await(EVENT_RECRUIT, 3);
    stage_happen(
        (EventsRow){.type = EVENT_COLLISION, .actor = car, .target = first_brief().car, .a = 15, .b = 12});
    knock_down(PLAYER(0), HARM_WRECK);
    cr_assert_eq(last_of(EVENT_ARREST).row.kind, ARREST_CAR);
}

Test(arrests, a2_a_clean_bystander_is_never_arrested) {
    stand_by_the_post(500, 20, "");
    knock_down(first_brief().id, HARM_SHOT);
    cr_assert(count_of(EVENT_ARREST) == 0 && count_of(EVENT_RESPAWNED) == 1 && suspect_of(0).heat == 0);
}

Test(arrests, a2_a_player_who_goes_down_from_another_cause_respawns_clean) {
    stand_by_the_post(50, 600, "");
    knock_down(car_id(ROLE_NPC, 1, 0), HARM_CAR);
    cr_assert(count_of(EVENT_ARREST) == 0 && count_of(EVENT_RESPAWNED) == 1 && suspect_of(0).heat == 0);
    cr_assert_eq(last_of(EVENT_STARS).row.kind, STARS_DEATH);
}

Test(arrests, a3_the_player_goes_to_the_nearest_spawn_clean_and_fined_by_the_stars) {
    const float heats[] = {50, 180, 550};
    const float fines[] = {100, 200, 400};
    for (size_t i = 0; i < COUNT_OF(heats); i++) {
        stand_by_the_post(i == 0 ? 800 : 50, heats[i], "");
        knock_down(first_brief().id, HARM_CAR);
        EventsRow arrest = last_of(EVENT_ARREST).row;
        cr_assert(arrest.c == i + 1 && arrest.d == fines[i]);
        cr_assert_eq(arrest.b, i == 0 ? 8 : -300, "the lowest index wins a tie");
        cr_assert(suspect_of(0).heat == 0 && !suspect_of(0).seen &&
                  last_of(EVENT_STARS).row.kind == STARS_ARREST);
        cr_assert_eq(count_of(EVENT_SEEN), count_of(EVENT_UNSEEN));
    }
}

Test(arrests, a3_with_no_spawn_the_player_goes_back_to_the_start) {
    stage_set(700, 9, ROAD_AND_HOUSE ONE_POST);
    stage_put(PLAYER(0), 3, 0);
    stage_heat(PLAYER(0), 50);
    EventsRow arrest = await(EVENT_ARREST, 4).row;
    cr_assert(arrest.a == 700 && arrest.b == 9);
}

Test(arrests, a4_two_causes_on_one_tick_make_one_arrest) {
    stand_by_the_post(3, 50, "");
    stage_wait(3 - 2.0 / 30);
    stage_happen(
        (EventsRow){.type = EVENT_DOWN, .actor = first_brief().id, .target = PLAYER(0), .kind = HARM_CAR});
    knock_down(first_brief().id, HARM_SHOT);
    stage_wait(5);
    cr_assert(count_of(EVENT_ARREST) == 1 && count_of(EVENT_RESPAWNED) == 0 && count_of(EVENT_STARS) == 2);
}
