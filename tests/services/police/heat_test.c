// Heat and stars: H1 to H7.
#include "common/memory.h"
#include "tests/services/police/stage.h"

TestSuite(heat, .timeout = 300, .fini = stage_strike);

#define WALKER person_id(ROLE_NPC, 1, 0)
#define OTHER_WALKER person_id(ROLE_NPC, 2, 0)
#define TRAFFIC car_id(ROLE_NPC, 1, 0)
#define NO_DECAY "police: {heat_decay: 0, " NO_UNITS

static void punch(Id victim) {
    stage_act((EventsRow){.type = EVENT_PUNCH, .actor = PLAYER(0), .target = victim});
}

static EventsRow collision(Id car, Id other, float closing, float other_closing) {
    return (EventsRow){
        .type = EVENT_COLLISION, .actor = car, .target = other, .a = closing, .b = other_closing};
}

static EventsRow down(Id victim, HarmCause cause, bool dead) {
    return (EventsRow){.type = EVENT_DOWN, .actor = PLAYER(0), .target = victim, .kind = cause, .a = dead};
}

Test(heat, h1_an_unseen_crime_raises_heat_up_to_the_most) {
    stage_set(500, 0, ROAD_AND_HOUSE NO_DECAY "}");
    punch(WALKER);
    cr_assert_eq(suspect_of(0).heat, 5);
    stage_heat(PLAYER(0), 5000);
    cr_assert_eq(suspect_of(0).heat, 875);
    cr_assert_eq(last_of(EVENT_CRIME).row.b, 875);
}

Test(heat, h1_a_passenger_gets_nothing) {
    stage_set(-60, 0, ROAD_AND_HOUSE ONE_POST NO_DECAY "}");
    Id car = stage_give_car(PLAYER(0));
    stage_add(PLAYER(1), -60, 0);
    stage_seat(PLAYER(1), car);
    stage_push(car, 30, 0);
    stage_act(collision(car, TRAFFIC, 30, 0));
    cr_assert_eq(count_of(EVENT_CRIME), 2, "a collision, and speeding");
    cr_assert_eq(suspect_of(1).heat, 0);
}

Test(heat, h1_the_same_crime_on_the_same_victim_counts_once_but_for_shots) {
    stage_set(500, 0, ROAD_AND_HOUSE NO_DECAY "}");
    punch(WALKER);
    uint32_t first = last_of(EVENT_CRIME).tick;
    while (count_of(EVENT_CRIME) == 1 && scene_time(stage()) < 20) {
        stage_happen((EventsRow){.type = EVENT_PUNCH, .actor = PLAYER(0), .target = WALKER});
        scene_step(stage());
    }
    cr_assert_eq(last_of(EVENT_CRIME).tick - first, 300);
    punch(OTHER_WALKER);
    cr_assert_eq(suspect_of(0).heat, 15);
    stage_act((EventsRow){.type = EVENT_SHOT, .actor = PLAYER(0), .target = WALKER});
    stage_act((EventsRow){.type = EVENT_SHOT, .actor = PLAYER(0), .target = WALKER});
    cr_assert_eq(suspect_of(0).heat, 75);
}

static void commit_a_crime_elsewhere(const char *settings, float heat) {
    stage_set(500, 0, ROAD_AND_HOUSE NO_DECAY "%s}", settings);
    stage_heat(PLAYER(0), 60);
    cr_assert_eq(suspect_of(0).known_x, 500);
    stage_wait(5);
    stage_put(PLAYER(0), 700, 0);
    stage_heat(PLAYER(0), heat);
}

Test(heat, h1_only_a_crime_that_raises_the_stars_gives_the_player_away) {
    commit_a_crime_elsewhere("", 10);
    cr_assert(suspect_of(0).known_x == 500 && suspect_of(0).unseen_ticks == 152);
    commit_a_crime_elsewhere("", 120);
    cr_assert(suspect_of(0).known_x == 700 && suspect_of(0).unseen_ticks == 0);
    commit_a_crime_elsewhere(", crime_reveals: true", 10);
    cr_assert(suspect_of(0).known_x == 700 && suspect_of(0).unseen_ticks == 0);
}

static void expect_crime(EventsRow act, CrimeKind kind, float amount) {
    size_t before = count_of(EVENT_CRIME);
    stage_act(act);
    cr_assert_eq(count_of(EVENT_CRIME), before + 1, "kind %d", kind);
    cr_assert_eq(last_of(EVENT_CRIME).row.kind, kind);
    cr_assert_eq(last_of(EVENT_CRIME).row.a, amount, "kind %d", kind);
}

Test(heat, h2_each_crime_has_its_heat) {
    stage_set(500, 0, ROAD_AND_HOUSE ONE_POST NO_DECAY "}");
    Id me = PLAYER(0), car = stage_give_car(me), officer = first_brief().id, patrol = first_brief().car;
    expect_crime(collision(car, TRAFFIC, 9, 0), CRIME_HIT_CAR, 2);
    expect_crime((EventsRow){.type = EVENT_PUNCH, .actor = me, .target = WALKER}, CRIME_PUNCH, 5);
    expect_crime((EventsRow){.type = EVENT_ENTERED, .actor = me, .target = TRAFFIC, .a = 1}, CRIME_STEAL_CAR,
                 15);
    expect_crime(collision(car, WALKER, 9, 0), CRIME_RUN_OVER, 18);
    expect_crime((EventsRow){.type = EVENT_SHOT, .actor = me}, CRIME_SHOOT, 30);
    expect_crime((EventsRow){.type = EVENT_PUNCH, .actor = me, .target = officer}, CRIME_PUNCH_OFFICER, 45);
    expect_crime(collision(patrol, car, 0, 9), CRIME_RAM_POLICE, 45);
    expect_crime(down(WALKER, HARM_PUNCH, true), CRIME_KILL, 50);
    expect_crime((EventsRow){.type = EVENT_WRECKED, .actor = me, .target = TRAFFIC}, CRIME_WRECK_CAR, 70);
    expect_crime((EventsRow){.type = EVENT_SHOT, .actor = me, .target = officer}, CRIME_SHOOT_OFFICER, 80);
    expect_crime(down(officer, HARM_CAR, false), CRIME_RUN_OVER_OFFICER, 80);
    expect_crime((EventsRow){.type = EVENT_ENTERED, .actor = me, .target = patrol, .a = 1},
                 CRIME_STEAL_POLICE_CAR, 80);
    expect_crime(down(officer, HARM_SHOT, true), CRIME_KILL_OFFICER, 200);
    stage_act((EventsRow){.type = EVENT_ENTERED, .actor = me, .target = car});
    cr_assert_eq(count_of(EVENT_CRIME), 13, "to get into one's own car is no crime");
}

Test(heat, h2_a_kill_adds_to_the_act_which_counts_once) {
    stage_set(500, 0, ROAD_AND_HOUSE NO_DECAY ", crime_repeat: 0}");
    stage_happen(collision(stage_give_car(PLAYER(0)), WALKER, 20, 0));
    stage_act(down(WALKER, HARM_CAR, true));
    cr_assert_eq(suspect_of(0).heat, 18 + 50);
}

Test(heat, h3_stars_come_at_their_heat) {
    stage_set(500, 0, ROAD_AND_HOUSE NO_DECAY "}");
    const float steps[] = {49, 1, 129, 1, 369, 1};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        stage_heat(PLAYER(0), steps[i]);
        cr_assert_eq(suspect_of(0).stars, (i + 1) / 2, "at %g Heat", suspect_of(0).heat);
    }
    cr_assert_eq(count_of(EVENT_STARS), 3);
    cr_assert_eq(last_of(EVENT_STARS).row.kind, STARS_CRIME);
}

Test(heat, h3_a_crime_that_is_seen_lifts_to_one_star_but_for_hitting_a_car) {
    stage_set(40, 0, ROAD_AND_HOUSE ONE_POST NO_DECAY "}");
    stage_act(collision(stage_give_car(PLAYER(0)), TRAFFIC, 9, 0));
    cr_assert_eq(suspect_of(0).heat, 2);
    punch(WALKER);
    cr_assert(suspect_of(0).heat == 50 && suspect_of(0).stars == 1);
}

Test(heat, h3_the_most_heat_may_be_below_a_star) {
    stage_set(40, 0, ROAD_AND_HOUSE ONE_POST "police: {heat_max: 40, heat_decay: 0}");
    punch(WALKER);
    stage_wait(10);
    cr_assert_eq(suspect_of(0).heat, 40);
    cr_assert_eq(count_of(EVENT_STARS) + count_of(EVENT_SEEN) + count_of(EVENT_RECRUIT), 0);
}

Test(heat, h4_a_collision_is_a_crime_only_for_the_one_closing_faster) {
    stage_set(500, 0, ROAD_AND_HOUSE NO_DECAY "}");
    Id car = stage_give_car(PLAYER(0));
    stage_act(collision(car, TRAFFIC, 3, 1));
    stage_act(collision(car, TRAFFIC, 8, 9));
    stage_act(collision(car, TRAFFIC, 20, -19));
    stage_act(collision(car, NO_ID, 20, 0));
    cr_assert_eq(count_of(EVENT_CRIME), 0);
    stage_act(collision(TRAFFIC, car, 1, 3.1F));
    cr_assert_eq(count_of(EVENT_CRIME), 1);
}

Test(heat, h4_being_rammed_never_raises_heat) {
    stage_set(40, 0, ROAD_AND_HOUSE ONE_POST "police: {" STEADY "}");
    Id car = stage_give_car(PLAYER(0));
    stage_heat(PLAYER(0), 200);
    await(EVENT_RECRUIT, 3);
    stage_happen(collision(first_brief().car, car, 25, 5));
    stage_act((EventsRow){.type = EVENT_WRECKED, .actor = PLAYER(0), .target = first_brief().car});
    cr_assert_eq(last_of(EVENT_RAM).row.actor, first_brief().unit);
    stage_happen(collision(car, WALKER, 12, 0));
    stage_act(down(WALKER, HARM_CAR, true));
    cr_assert_eq(suspect_of(0).heat, 200, "not for the wreck, nor for what the car was thrown into");
    stage_wait(1);
    stage_act(collision(car, first_brief().car, 12, 0));
    cr_assert_eq(suspect_of(0).heat, 245);
    cr_assert_eq(count_of(EVENT_RAM), 1);
}

// Gives the Heat that comes of it.
static float fire_while_rammed(bool at_the_rammer, bool shot_wrecks_it) {
    stage_set(40, 0, ROAD_AND_HOUSE ONE_POST "police: {" STEADY "}");
    Id car = stage_give_car(PLAYER(0));
    stage_heat(PLAYER(0), 200);
    await(EVENT_RECRUIT, 3);
    Id rammer = first_brief().car;
    EventsRow wreck = {.type = EVENT_WRECKED, .actor = PLAYER(0), .target = rammer};
    stage_happen(
        (EventsRow){.type = EVENT_SHOT, .actor = PLAYER(0), .target = at_the_rammer ? rammer : NO_ID});
    stage_happen(shot_wrecks_it ? wreck : collision(car, rammer, 15, 12));
    stage_happen(shot_wrecks_it ? collision(car, rammer, 15, 12) : wreck);
    stage_happen(collision(car, WALKER, 12, 0));
    stage_act(down(WALKER, HARM_CAR, true));
    return suspect_of(0).heat - 200;
}

Test(heat, h4_a_player_who_fires_as_they_are_rammed_answers_for_the_bullet_alone) {
    cr_assert_eq(fire_while_rammed(false, false), 30);
    cr_assert_eq(fire_while_rammed(true, false), 80);
    cr_assert_eq(fire_while_rammed(true, true), 80 + 70);
}

static void meet_head_on(float heat) {
    stage_set(40, 0, ROAD_AND_HOUSE ONE_POST "police: {ram_grace: 0, " STEADY "}");
    Id car = stage_give_car(PLAYER(0));
    stage_heat(PLAYER(0), heat);
    await(EVENT_RECRUIT, 3);
    stage_act(collision(car, first_brief().car, 15, 12));
}

Test(heat, h4_a_ram_from_ahead_is_no_crime_though_the_player_was_the_faster) {
    meet_head_on(200);
    cr_assert(suspect_of(0).heat == 200 && count_of(EVENT_RAM) == 1);
    meet_head_on(60);
    cr_assert(suspect_of(0).heat == 105 && count_of(EVENT_RAM) == 0, "a unit that tails is not ramming");
}

Test(heat, h4_to_be_shoved_over_the_limit_is_not_speeding) {
    stage_set(10, 0, ROAD_AND_HOUSE ONE_POST "police: {" STEADY "}");
    Id car = stage_give_car(PLAYER(0));
    stage_push(car, 26, 0);
    stage_act(collision(first_brief().car, car, 35, -20));
    stage_wait(0.9);
    cr_assert_eq(count_of(EVENT_CRIME), 0);
    cr_assert_eq(await(EVENT_CRIME, 0.2).row.kind, CRIME_SPEEDING, "to keep that speed up is");
}

Test(heat, h4_a_driver_answers_for_the_crash_that_wrecks_their_own_car) {
    stage_set(500, 0, ROAD_AND_HOUSE NO_DECAY "}");
    Id car = stage_give_car(PLAYER(0));
    stage_unseat(PLAYER(0));
    stage_flag(car, BODY_DOWN, true);
    stage_happen(collision(car, TRAFFIC, 30, 0));
    stage_happen((EventsRow){.type = EVENT_WRECKED, .actor = PLAYER(0), .target = car});
    stage_act((EventsRow){.type = EVENT_EXITED, .actor = PLAYER(0), .target = car});
    cr_assert_eq(suspect_of(0).heat, 2);
}

static size_t crimes_when_driving(float x, float y, float speed) {
    stage_set(x, y,
              "map:\n  roads: [{points: [[-500, 0], [500, 0]]}, {points: [[-500, 50], [500, 50]]}]\n"
              "  buildings: [[[0, 10], [60, 10], [60, 40], [0, 40]]]\n" ONE_POST NO_DECAY "}");
    stage_push(stage_give_car(PLAYER(0)), speed, 0);
    stage_wait(0.5);
    return count_of(EVENT_CRIME);
}

Test(heat, h5_speeding_is_a_crime_when_noticed_all_around) {
    cr_assert_eq(crimes_when_driving(-70, 0, 24), 0, "at the limit plus the margin");
    cr_assert_eq(crimes_when_driving(-120, 0, 24.5F), 0, "out of reach");
    cr_assert_eq(crimes_when_driving(20, 50, 24.5F), 0, "behind the house");
    cr_assert_eq(crimes_when_driving(-70, -30, 24.5F), 0, "open ground has no limit");
    cr_assert_eq(crimes_when_driving(-70, 0, 24.5F), 1, "behind the officer, outside its cone");
    EventsRow crime = last_of(EVENT_CRIME).row;
    cr_assert(crime.kind == CRIME_SPEEDING && crime.a == 15 && crime.b == 50);
}

Test(heat, h5_to_cross_a_slow_street_on_a_fast_one_is_not_speeding) {
    stage_set(-40, -2,
              "map:\n  roads: [{points: [[0, -99], [0, 0], [0, 99]], limit: 5},\n"
              "          {points: [[-500, 0], [0, 0], [500, 0]], limit: 20}]\n" ONE_POST);
    stage_push(stage_give_car(PLAYER(0)), 25, 0);
    stage_wait(4);
    cr_assert_eq(count_of(EVENT_CRIME), 0);
}

static void visit_garage(Id car, float entry_x, float painted_x) {
    stage_put(car, entry_x, 0);
    stage_flag(car, BODY_IN_GARAGE, true);
    stage_act((EventsRow){.type = EVENT_GARAGE_ENTERED, .target = car});
    stage_put(car, painted_x, 0);
    stage_wait(1);
    stage_act((EventsRow){.type = EVENT_REPAINTED, .target = car});
}

Test(heat, h6_a_respray_clears_all_in_the_car_unless_it_was_seen_going_in) {
    stage_set(500, 0, ROAD_AND_HOUSE ONE_POST NO_DECAY "}");
    Id car = stage_give_car(PLAYER(0));
    stage_add(PLAYER(1), 500, 0);
    stage_add(PLAYER(2), 500, 0);
    stage_seat(PLAYER(1), car);
    for (int player = 0; player < 3; player++) {
        stage_heat(PLAYER(player), 200);
    }
    visit_garage(car, 79, 85);
    cr_assert(count_of(EVENT_RESPRAY) == 2 && last_of(EVENT_RESPRAY).row.a == 0 && suspect_of(0).stars == 2);
    cr_assert_eq(reason_of(REASON_GARAGE_WATCHED).subject, first_brief().id);

    stage_flag(car, BODY_IN_GARAGE, false);
    stage_settle();
    visit_garage(car, 85, 79);
    cr_assert(count_of(EVENT_RESPRAY) == 4 && last_of(EVENT_RESPRAY).row.a == 1);
    cr_assert(suspect_of(0).heat == 0 && suspect_of(1).heat == 0 && suspect_of(2).heat == 200);
    cr_assert_eq(last_of(EVENT_STARS).row.kind, STARS_RESPRAY);
}

Test(heat, h7_heat_below_one_star_falls) {
    stage_set(500, 0, ROAD_AND_HOUSE);
    stage_heat(PLAYER(0), 40);
    stage_wait(10 - 1.0 / 30);
    cr_assert_eq(suspect_of(0).heat, 30);
    stage_wait(40);
    cr_assert_eq(suspect_of(0).heat, 0);
}
