// R1: roadblocks.
#include "tests/services/police/stage.h"

TestSuite(roadblocks, .fini = stage_strike);

#define LADDER "ladder: [{heat: 50, units: 0, crew: 2, profile: shoot, roadblocks: 1}]"
#define LONG_ROAD "map: {roads: [{points: [[-3000, 0], [3000, 0]]}]}\n"

static SceneEvent drive_at_a_roadblock(void) {
    stage_set(0, -2, LONG_ROAD "traffic: {patrols: 0}\npolice: {" LADDER "}");
    stage_push(stage_give_car(PLAYER(0)), 20, 0);
    stage_heat(PLAYER(0), 60);
    return count_of(EVENT_ROADBLOCK) > 0 ? last_of(EVENT_ROADBLOCK) : await(EVENT_ROADBLOCK, 1);
}

Test(roadblocks, r1_cars_stand_across_the_road_out_of_sight_with_their_officers_behind) {
    EventsRow block = drive_at_a_roadblock().row;
    stage_settle();
    cr_assert(block.x > 200 && block.x < 265 && block.b == 2, "%g cars at %g", block.b, block.x);
    BodiesRow left = body_of(unit_numbered(1).car), right = body_of(unit_numbered(2).car);
    cr_assert(left.x == block.x && right.x == block.x && fabsf(left.heading_y) == 1);
    float gap = fabsf(left.y - right.y) - 2 * CAR_HALF_LENGTH;
    cr_assert(gap > 0.5F && gap < 2 * CAR_HALF_WIDTH, "the weak spot is %g m wide", gap);
    BodiesRow officer = body_of(first_brief().id);
    cr_assert(officer.link == NO_ID && officer.x > block.x + CAR_HALF_WIDTH);
    cr_assert_eq(units_after(0), 0, "they do not count toward U1");
}

Test(roadblocks, r1_it_leaves_once_the_player_is_through) {
    EventsRow block = drive_at_a_roadblock().row;
    stage_wait((block.x - 30) / 20);
    cr_assert_eq(unit_numbered(1).task, TASK_PARK);
    stage_wait(3);
    cr_assert_eq(unit_numbered(1).task, TASK_LEAVE);
}

Test(roadblocks, r1_none_is_set_up_for_a_slow_player_or_without_news) {
    stage_set(0, -2, LONG_ROAD "police: {" LADDER "}");
    Id car = stage_give_car(PLAYER(0));
    stage_push(car, 3, 0);
    stage_heat(PLAYER(0), 60);
    stage_wait(11);
    reason_of(REASON_ROADBLOCK_SLOW);
    stage_push(car, 20, 0);
    stage_wait(2);
    reason_of(REASON_ROADBLOCK_NO_NEWS);
    cr_assert_eq(count_of(EVENT_ROADBLOCK), 0);
}

// How far beyond the roadblock a driver gets who goes straight at its weak spot, with the real sim.
static float charge_at(float speed) {
    Scene *scene = scene_from(
        LONG_ROAD "police: {strip_speed: 1, player_sight: 0, ladder: [{heat: 50, units: 0, roadblocks: 1}]}\n"
                  "players: [{at: [0, 0], car: true, speed: %g, bot: human, script: [{time: 0, do: heat, "
                  "amount: 60}]}]",
        speed);
    cr_assert(scene_run_until(scene, EVENT_ROADBLOCK, 1));
    EventsRow block = scene_event(scene, EVENT_ROADBLOCK, 0).row;
    inputs_add(scene_inputs(scene), (InputsRow){.id = 0});
    while (scene_count(scene, EVENT_COLLISION) == 0 && scene_time(scene) < 30) {
        scene_inputs(scene)->keys[0] = scene_player(scene, 0).vx < speed ? KEY_UP : 0;
        scene_step(scene);
    }
    cr_assert_gt(scene_count(scene, EVENT_COLLISION), 0, "no car fits through");
    scene_inputs(scene)->keys[0] = 0;
    scene_run(scene, 2);
    float beyond = scene_player(scene, 0).x - block.x;
    scene_free(scene);
    return beyond;
}

Test(roadblocks, r1_only_a_heavy_hit_gets_through) {
    cr_assert_lt(charge_at(10), CAR_HALF_LENGTH);
    cr_assert_gt(charge_at(22), 4 * CAR_HALF_LENGTH);
}
