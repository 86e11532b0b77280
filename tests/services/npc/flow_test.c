// Traffic that nothing disturbs: it keeps the rules, never crashes, and never gridlocks.
#include "common/memory.h"
#include "common/model/capacity.h"
#include "tests/services/npc/survey.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

// Returns the survey of the last minute. No body may have been hurt, or stuck, on the way.
static Survey survey_unharmed(Scene *scene, double seconds) {
    scene_step(scene);
    Survey early = survey_run(scene, seconds - 60), late = survey_run(scene, 60);
    cr_expect_eq(early.hurt + late.hurt, 0, "there was a crash");
    cr_expect_eq(early.stuck + late.stuck, 0, "a body was stuck");
    late.wrong_side += early.wrong_side;
    late.most_over_limit = float_max(late.most_over_limit, early.most_over_limit);
    scene_free(scene);
    return late;
}

static void expect_a_lawful_city(const char *side, int tick_rate) {
    Survey survey =
        survey_unharmed(scene_from("{map: city, city: {size: 800, seed: 3}, driving_side: %s, tick_rate: %d,"
                                   " traffic: {cars: 150, pedestrians: 150, patrols: 3}}",
                                   side, tick_rate),
                        600);
    cr_expect_gt(survey.car_speed, 6);
    cr_expect_gt(survey.patrol_speed, 4);
    cr_expect_eq(survey.wrong_side, 0);
    cr_expect_lt(survey.most_over_limit, 0.1);
    cr_expect_eq(survey.fewest_cars, 150);
    cr_expect_eq(survey.fewest_people, 150);
    cr_expect_float_eq(survey.walking_speed, 1.4, 0.15);
    cr_expect_gt(survey.paved_share, 0.8, "pedestrians keep to the pavements");
    cr_expect_lt(survey.paved_share, 0.98, "and they cross roads");
}

Test(flow, keeps_right_and_still_flows_after_ten_minutes) {
    expect_a_lawful_city("right", 30);
}

Test(flow, keeps_left_at_a_low_tick_rate_too) {
    expect_a_lawful_city("left", 10);
}

Test(flow, as_many_cars_as_the_roads_hold_all_appear_and_keep_creeping) {
    static const char FORMAT[] =
        "{map: city, city: {size: 350}, tick_rate: 15, npc: {traffic: {stuck_time: 3600}},"
        " traffic: {cars: %u, pedestrians: 100}}";
    Scene *empty = scene_from(FORMAT, 0U);
    scene_step(empty);
    uint32_t limit = capacity_limit(scene_frame(empty)->city).cars;
    scene_free(empty);
    Survey survey = survey_unharmed(scene_from(FORMAT, limit), 400);
    cr_expect_eq(survey.fewest_cars, limit);
    cr_expect_gt(survey.car_speed, 1);
}

static Survey survey_drawn(const char *map, int cars) {
    return survey_unharmed(scene_from("{map: %s, traffic: {cars: %d}}", map, cars), 300);
}

Test(flow, obeys_one_way_streets_and_their_limits) {
    Survey survey =
        survey_drawn("{roads: [{points: [[0, 0], [300, 0], [300, 200]], oneway: true, lanes: 2, limit: 25},"
                     " {points: [[300, 200], [0, 200], [0, 0]], oneway: true, limit: 7},"
                     " {points: [[300, 200], [0, 0]]}]}",
                     20);
    cr_expect_gt(survey.car_speed, 5);
    cr_expect_eq(survey.wrong_side, 0);
    cr_expect_lt(survey.most_over_limit, 0.1);
}

Test(flow, turns_round_at_the_ends_of_a_fast_road) {
    Survey survey = survey_drawn("{roads: [{points: [[-1000, 0], [1000, 0]], limit: 35}]}", 30);
    cr_expect_gt(survey.car_speed, 18);
    cr_expect_eq(survey.wrong_side, 0);
}

// The player looks down the whole street, so no car can leave at its ends.
Test(flow, turns_in_three_points_between_walls) {
    Scene *scene = scene_from(
        "{map: {roads: [{points: [[-300, 0], [300, 0]]}], buildings: ["
        "[[-330, 5], [330, 5], [330, 20], [-330, 20]], [[-330, -5], [330, -5], [330, -20], [-330, -20]]]},"
        " traffic: {cars: 4}, players: [{at: [400, 0]}], police: {player_sight: 1000}}");
    Survey survey = survey_unharmed(scene, 300);
    cr_expect_gt(survey.car_speed, 5);
    cr_expect_eq(survey.removed, 0);
}

Test(flow, takes_turns_where_roads_cross_without_joining) {
    Survey survey = survey_drawn("{roads: [{points: [[-200, 0], [200, 0], [200, 150]]},"
                                 " {points: [[200, 150], [0, 150], [0, -200]]}]}",
                                 30);
    cr_expect_gt(survey.car_speed, 4);
}

Test(flow, takes_turns_where_a_road_crosses_itself) {
    Survey survey =
        survey_drawn("{roads: [{points: [[-200, 0], [200, 0], [200, 150], [0, 150], [0, -200]]}]}", 30);
    cr_expect_gt(survey.car_speed, 4);
}

Test(flow, the_gentlest_drivers_still_pull_away) {
    Scene *scene = scene_from("{map: {roads: [{points: [[-500, 0], [500, 0]]}]}, traffic: {cars: 6},"
                              " npc: {traffic: {acceleration: 0.1}}, sim: {acceleration: 0.1}}");
    cr_expect_gt(survey_unharmed(scene, 120).car_speed, 2);
}

Test(flow, a_post_stays_parked) {
    Scene *scene = scene_from("{map: {roads: [{points: [[-300, 0], [300, 0]]}]}, posts: [{at: [0, -6]}], "
                              "traffic: {cars: 8, pedestrians: 20}}");
    cr_expect_lt(survey_unharmed(scene, 120).patrol_speed, 0.01);
}

static void expect_flow_on(const char *name, const char *side) {
    const char *folder = getenv("DRAGNET_MAPS");
    char *path = memory_format("%s/%s", folder ? folder : ".", name);
    Scene *scene =
        access(path, R_OK) == 0
            ? scene_from(
                  "{map: '%s', driving_side: %s, tick_rate: 15, traffic: {cars: 200, pedestrians: 100}}",
                  path, side)
            : NULL;
    free(path);
    if (!scene) {
        cr_skip_test("DRAGNET_MAPS has no %s", name);
    }
    cr_expect_gt(survey_unharmed(scene, 600).car_speed, 4);
}

Test(flow, in_london) {
    expect_flow_on("london.osm.pbf", "left");
}

Test(flow, in_manhattan) {
    expect_flow_on("manhattan.osm.pbf", "right");
}

Test(flow, in_west_oakland) {
    expect_flow_on("west-oakland.osm.bz2", "right");
}
