// All that the traffic remembers is in its tables, and nothing else changes what it does.
#include "services/npc/npc.h"
#include "tests/services/npc/survey.h"

#include <criterion/criterion.h>

static void expect_the_same(Scene *a, Scene *b) {
    cr_assert_eq(scene_hash(a, ROLE_NPC), scene_hash(b, ROLE_NPC), "at %.2f s", scene_time(a));
    cr_assert_eq(scene_hash(a, ROLE_SIM), scene_hash(b, ROLE_SIM), "at %.2f s", scene_time(a));
}

Test(determinism, a_world_that_is_restored_again_and_again_goes_on_the_same) {
    const char *yaml = "{map: city, city: {size: 600}, traffic: {cars: 200, pedestrians: 200, patrols: 3},"
                       " players: [{bot: rampage, count: 3, car: true}]}";
    Scene *warm = scene_from("%s", yaml), *cold = scene_from("%s", yaml);
    while (scene_time(warm) < 90) {
        scene_run(warm, 0.7);
        scene_run(cold, 0.7);
        expect_the_same(warm, cold);
        scene_restore(cold);
    }
    scene_free(warm);
    scene_free(cold);
}

Test(determinism, threads_change_no_bit) {
    const char *yaml =
        "{map: city, city: {size: 3000}, tick_rate: 6, traffic: {cars: 3000, pedestrians: 3000},"
        " players: [{bot: rampage, count: 2, car: true}]}";
    Scene *one = scene_from("%s", yaml), *three = scene_from("%s", yaml);
    scene_use_threads(three, 3);
    scene_run(one, 20);
    scene_run(three, 20);
    const NpcWorld *world = scene_world(three, ROLE_NPC);
    cr_assert_geq(world->traffic.due.count, THOUGHTS_FOR_THREADS);
    cr_assert_geq(world->crowd.due.count, THOUGHTS_FOR_THREADS);
    expect_the_same(one, three);
    scene_free(one);
    scene_free(three);
}

Test(determinism, chasers_on_threads_change_no_bit_and_publish_each_route_once) {
    const char *yaml =
        "{map: city, city: {size: 4200}, tick_rate: 10, police: {dispatch_delay: 0, dispatch_interval: 0.2},"
        " players: [{bot: rampage, count: 300, car: true}]}";
    Scene *one = scene_from("%s", yaml), *three = scene_from("%s", yaml);
    scene_use_threads(three, 3);
    scene_run(one, 4);
    scene_run(three, 4);
    const Chase *chase = &((const NpcWorld *)scene_world(three, ROLE_NPC))->chase;
    cr_assert_gt(chase->chasers.count, 1024, "so many that their routes are renewed in turns");
    cr_assert_not_null(chase->thread_routers[2]);
    expect_the_same(one, three);
    uint8_t routes[4096] = {0};
    uint32_t units = 0, doubled = 0;
    for (uint32_t row = 0; row < chase->routes.count; row++) {
        if (row == 0 || chase->routes.unit[row] != chase->routes.unit[row - 1]) {
            units++;
            doubled += routes[chase->routes.unit[row] % sizeof routes]++;
        }
    }
    cr_expect(units > 500 && doubled == 0, "%u routes, %u doubled", units, doubled);
    scene_free(one);
    scene_free(three);
}

Test(determinism, one_more_police_car_changes_nothing_far_away) {
    static const char FORMAT[] =
        "{map: city, city: {size: 600}, traffic: {cars: 60, pedestrians: 60}, posts: [%s]}";
    Scene *without = scene_from(FORMAT, ""), *with = scene_from(FORMAT, "{at: [900, 900]}");
    scene_run(without, 60);
    scene_run(with, 60);
    const NpcWorld *a = scene_world(without, ROLE_NPC), *b = scene_world(with, ROLE_NPC);
    cr_expect_eq(scene_frame(with)->bodies.count, scene_frame(without)->bodies.count + 2);
    cr_expect_eq(table_hash(&a->traffic.motorists.table), table_hash(&b->traffic.motorists.table));
    cr_expect_eq(table_hash(&a->crowd.pedestrians.table), table_hash(&b->crowd.pedestrians.table));
    scene_free(without);
    scene_free(with);
}

// As after a fork from another implementation, whose private tables are of no use.
Test(determinism, bodies_that_it_has_never_seen_are_taken_over_on_the_move) {
    Scene *scene = scene_from("{map: city, city: {size: 800}, traffic: {cars: 80, pedestrians: 80}}");
    scene_run(scene, 30);
    NpcWorld *world = scene_world(scene, ROLE_NPC);
    world->traffic.motorists.count = world->crowd.pedestrians.count = 0;
    scene_run(scene, 20);
    Survey survey = survey_run(scene, 60);
    cr_expect_gt(survey.car_speed, 7);
    cr_expect_gt(survey.walking_speed, 1.25);
    cr_expect_eq(survey.hurt + survey.removed + survey.wrong_side, 0);
    scene_free(scene);
}
