// Sight and the clocks: S1 to S3.
#include "common/memory.h"
#include "tests/services/police/stage.h"

TestSuite(sight, .timeout = 300, .fini = stage_strike);

static bool is_seen_at(float x, float y) {
    stage_put(PLAYER(0), x, y);
    stage_settle();
    return suspect_of(0).seen;
}

static void set_wanted(float heat, const char *settings) {
    stage_set(500, 0, ROAD_AND_HOUSE ONE_POST "police: {" NO_UNITS "%s}", settings);
    stage_heat(PLAYER(0), heat);
}

Test(sight, s1_an_officer_sees_by_reach_cone_and_cover) {
    set_wanted(200, "");
    cr_assert(is_seen_at(80, 0) && !is_seen_at(80.1F, 0));
    cr_assert(is_seen_at(0.1F, -70) && !is_seen_at(-0.1F, -70));
    cr_assert(is_seen_at(-25, 0) && !is_seen_at(-25.1F, 0));
    cr_assert(is_seen_at(10, 45) && !is_seen_at(45, 45));
    set_wanted(200, ", sight_cone: 90, sight_near: 0");
    cr_assert(is_seen_at(30, -29) && !is_seen_at(29, -30) && !is_seen_at(-1, 0));
    set_wanted(200, ", sight_cone: 360");
    cr_assert(is_seen_at(-79, 0));
    set_wanted(200, ", sight_reach: 0");
    cr_assert(!is_seen_at(5, 0), "sight_near does not reach beyond sight_reach");
}

Test(sight, s1_an_officer_that_is_down_sees_no_one) {
    set_wanted(200, "");
    stage_flag(first_brief().id, BODY_DOWN, true);
    cr_assert(!is_seen_at(10, 0));
    stage_flag(first_brief().id, BODY_DOWN, false);
    cr_assert(is_seen_at(10, 0));
}

Test(sight, s1_a_crowd_of_officers_is_seen_through_the_grid_as_one_by_one) {
    stage_set(0, 0,
              "map: {roads: [{points: [[-3000, 0], [3000, 0]]}]}\ntraffic: {patrols: 300}\n"
              "police: {sight_cone: 360, " NO_UNITS "}");
    stage_add(PLAYER(1), 2000, 0);
    stage_heat(PLAYER(0), 200);
    const Frame *frame = stage_frame();
    Rows officers = bodies_people_of(&frame->bodies, ROLE_POLICE);
    cr_assert_eq(officers.end - officers.first, 300);
    uint32_t listed = 0;
    for (uint32_t row = officers.first; row < officers.end; row++) {
        if (vec_length(body_position(&frame->bodies, row)) <= 80) {
            cr_assert_eq(frame->sightings.officer[listed++], frame->bodies.id[row]);
        }
    }
    cr_assert(listed > 1 && listed == frame->sightings.count);
}

Test(sight, s2_what_any_officer_sees_is_on_the_radio_in_the_same_tick) {
    stage_set(500, 0, ROAD_AND_HOUSE ONE_POST "police: {" STEADY "}");
    stage_heat(PLAYER(0), 60);
    await(EVENT_DISPATCH, 3);
    stage_put(PLAYER(0), 50, -5);
    stage_push(PLAYER(0), 0, 3);
    await(EVENT_SEEN, 1);
    BriefsRow far_off = briefs_get(&stage_frame()->briefs, 1);
    cr_assert(far_off.target_x == 50 && far_off.target_vy == 3);
    cr_assert_eq(far_off.flags, BRIEF_DRIVER | BRIEF_RADIO | BRIEF_ON_FOOT);
    cr_assert_eq(last_of(EVENT_SEEN).row.actor, first_brief().id);
    cr_assert_eq(first_brief().target, NO_ID, "the post is after no one");
    stage_wait(1);
    is_seen_at(900, 0);
    stage_wait(1);
    cr_assert(count_of(EVENT_SEEN) == 1 && count_of(EVENT_UNSEEN) == 1);
}

Test(sight, s2_a_clean_player_is_never_seen) {
    stage_set(10, 0, ROAD_AND_HOUSE ONE_POST);
    stage_wait(1);
    cr_assert(!suspect_of(0).seen && stage_frame()->sightings.count == 0);
}

Test(sight, s3_heat_cools_after_the_delay_but_not_below_one_star) {
    set_wanted(200, "");
    stage_wait(10);
    cr_assert_eq(suspect_of(0).heat, 200);
    stage_wait(1);
    cr_assert(suspect_of(0).heat == 180 && suspect_of(0).stars == 2);
    scene_step(stage());
    cr_assert(suspect_of(0).stars == 1 && last_of(EVENT_STARS).row.kind == STARS_COOLING);
    stage_wait(20);
    cr_assert_eq(suspect_of(0).heat, 50);
}

Test(sight, s3_the_escape_goes_by_the_stars_when_the_clock_started_at_any_tick_rate) {
    const float heats[] = {50, 180, 550};
    const double times[] = {30, 37.5, 45};
    const int rates[] = {10, 30, 120};
    for (size_t i = 0; i < COUNT_OF(heats) * COUNT_OF(rates); i++) {
        int rate = rates[i / 3];
        stage_set(500, 0, ROAD_AND_HOUSE "tick_rate: %d\npolice: {" NO_UNITS "}", rate);
        stage_heat(PLAYER(0), heats[i % 3]);
        stage_wait(50);
        SceneEvent escape = last_of(EVENT_STARS);
        cr_assert(escape.row.kind == STARS_ESCAPE && suspect_of(0).heat == 0);
        cr_assert_eq(escape.tick - last_of(EVENT_CRIME).tick, times[i % 3] * rate);
    }
}

Test(sight, s3_being_seen_restarts_both_clocks) {
    set_wanted(200, "");
    stage_wait(29);
    cr_assert(is_seen_at(50, 0) && !is_seen_at(500, 0));
    stage_heat(PLAYER(0), 20);
    stage_wait(9);
    cr_assert_eq(suspect_of(0).heat, 70);
    uint32_t last_seen = last_of(EVENT_UNSEEN).tick - 1;
    cr_assert_eq(await(EVENT_STARS, 40).tick - last_seen, 30 * 30,
                 "it had cooled to one star when it was seen");
}

Test(sight, s3_all_of_a_ticks_crimes_count_toward_the_losing_time) {
    stage_set(500, 0, ROAD_AND_HOUSE);
    stage_happen((EventsRow){.type = EVENT_SCRIPTED_HEAT, .actor = PLAYER(0), .a = 60});
    stage_heat(PLAYER(0), 500);
    cr_assert_eq(suspect_of(0).lose_ticks, 45 * 30);
    cr_assert_eq(count_of(EVENT_STARS), 1);
}

Test(sight, s3_no_one_escapes_while_seen_however_short_the_clock) {
    stage_set(50, 0, ROAD_AND_HOUSE ONE_POST "police: {lose_two: 0, cool_delay: 0}");
    stage_heat(PLAYER(0), 200);
    stage_wait(1);
    cr_assert_eq(suspect_of(0).heat, 200);
    is_seen_at(500, 0);
    cr_assert_eq(suspect_of(0).heat, 0);
}
