// How the police come to a player and keep up the pressure: H8, H9, S5, and U2, U7 and N1 in part.
#include "tests/services/police/stage.h"

TestSuite(contact, .timeout = 300, .fini = stage_strike);

static void stand_in_view(const char *settings) {
    stage_set(10, 0, ROAD_AND_HOUSE ONE_POST "police: {cool_rate: 0, " NO_UNITS ", %s}", settings);
    stage_heat(PLAYER(0), 60);
}

Test(contact, h8_time_seen_adds_up_and_earns_each_next_star) {
    stand_in_view("resist_time: 20");
    stage_wait(12);
    stage_put(PLAYER(0), 500, 0);
    stage_wait(15);
    stage_put(PLAYER(0), 10, 0);
    stage_wait(7.5);
    cr_assert_eq(suspect_of(0).stars, 1);
    EventsRow crime = await(EVENT_CRIME, 1).row;
    cr_assert(crime.kind == CRIME_RESISTING && crime.a == 120 && suspect_of(0).stars == 2);
    uint32_t second = last_of(EVENT_STARS).tick;
    cr_assert_eq(await(EVENT_STARS, 21).tick - second, 600);
    stage_wait(30);
    cr_assert(suspect_of(0).heat == 550 && count_of(EVENT_CRIME) == 3);
}

Test(contact, h8_keeps_within_heat_max_and_0_turns_it_off) {
    stand_in_view("resist_time: 20, heat_max: 100");
    stage_wait(65);
    cr_assert(suspect_of(0).heat == 100 && count_of(EVENT_CRIME) == 2);
    stand_in_view("resist_time: 0");
    stage_wait(65);
    cr_assert_eq(suspect_of(0).heat, 60);
}

static bool shot_gives_away(float x, float heat, float reach) {
    stage_set(500, 30, ROAD_AND_HOUSE "posts: [{at: [10, 30]}]\npolice: {" NO_UNITS ", hearing_reach: %g}",
              reach);
    stage_heat(PLAYER(0), heat);
    stage_put(PLAYER(0), x, 30);
    stage_act((EventsRow){.type = EVENT_SHOT, .actor = PLAYER(0)});
    cr_assert_eq(count_of(EVENT_HEARD), suspect_of(0).known_x == x);
    return suspect_of(0).known_x == x;
}

Test(contact, h9_gunfire_near_an_officer_gives_a_wanted_player_away_through_cover) {
    cr_assert(shot_gives_away(69, 60, 60));
    cr_assert_not(shot_gives_away(71, 60, 60));
    cr_assert_not(shot_gives_away(69, 1, 60));
    cr_assert_not(shot_gives_away(69, 60, 0));
}

static uint32_t ticks_to_escape(const char *settings) {
    stage_set(0, 0, ROAD_AND_HOUSE "police: {%s}", settings);
    stage_heat(PLAYER(0), 60);
    uint32_t star = last_of(EVENT_STARS).tick;
    return await(EVENT_STARS, 60).tick - star;
}

Test(contact, s5_the_clocks_wait_for_at_most_response_time_and_only_for_a_unit) {
    cr_assert_eq(ticks_to_escape("response_time: 25"), (25 + 30) * 30);
    cr_assert_eq(ticks_to_escape("response_time: 0"), 30 * 30);
    cr_assert_eq(ticks_to_escape("response_time: 25, " NO_UNITS), 30 * 30);
}

Test(contact, s5_the_wait_ends_when_an_officer_reaches_the_last_known_position) {
    stage_set(0, 0, ROAD_AND_HOUSE);
    stage_heat(PLAYER(0), 200);
    stage_put(PLAYER(0), 0, 900);
    stage_wait(14);
    cr_assert(suspect_of(0).unseen_ticks == 0 && suspect_of(0).heat == 200);
    reason_of(REASON_CLOCKS_WAIT);
    stage_put(first_brief().id, 5, 0);
    uint32_t arrival = await(EVENT_ARRIVED, 1).tick;
    stage_wait(2);
    cr_assert_eq(suspect_of(0).unseen_ticks, stage_frame()->tick - arrival + 1);
}

Test(contact, u2_far_from_any_road_the_nearest_spots_serve) {
    stage_set(0, 700, ROAD_AND_HOUSE);
    stage_heat(PLAYER(0), 60);
    EventsRow dispatch = await(EVENT_DISPATCH, 2.1).row;
    cr_assert_lt(hypotf(dispatch.x, dispatch.y - 700), 770);
}

Test(contact, u7_a_crew_that_has_spent_its_rounds_is_replaced) {
    Scene *scene =
        scene_from(ROAD_AND_HOUSE "police: {units_three: 1}\nsim: {loaded_rounds: 1, spare_rounds: 0}\n"
                                  "npc: {profiles: {shoot: {runs_down: false}}}\n"
                                  "players: [{at: [0, 7], script: [{time: 0, do: heat, amount: 700}]}]");
    cr_assert(scene_run_until(scene, EVENT_RELEASE, 60));
    cr_assert(scene_count(scene, EVENT_SHOT) == 2 && scene_suspect(scene, 0).stars == 3);
    scene_run(scene, 1);
    cr_assert_eq(scene_count(scene, EVENT_DISPATCH), 2);
    scene_free(scene);
}

static void drive_off_with_three_stars(const char *settings) {
    stage_set(0, 0, ROAD_AND_HOUSE "police: {" NO_UNITS ", " STEADY ", strip_memory: 10, %s}", settings);
    stage_push(stage_give_car(PLAYER(0)), 20, 0);
    stage_heat(PLAYER(0), 600);
}

Test(contact, n1_a_strip_takes_the_first_place_out_of_sight_and_needs_fresh_news) {
    drive_off_with_three_stars("strip_interval: 15");
    float lead = stage_frame()->strips.x[0] - body_of(PLAYER(0)).x;
    cr_assert(lead > 200 && lead < 212, "%g", lead);
    stage_wait(20);
    cr_assert_eq(count_of(EVENT_STRIP_LAID), 1);
    reason_of(REASON_STRIP_NO_NEWS);
    drive_off_with_three_stars("strip_farthest: 190");
    cr_assert_eq(reason_of(REASON_STRIP_IN_SIGHT).subject, PLAYER(0));
}
