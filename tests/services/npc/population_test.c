// The counts of cars and pedestrians hold, and no one sees a body come or go.

#include "tests/services/npc/survey.h"

#include <criterion/criterion.h>

Test(population, all_are_there_from_the_first_tick_among_players_and_patrols) {
    for (int seed = 1; seed <= 10; seed++) {
        Scene *scene = scene_from(
            "{map: city, city: {size: 400}, seed: %d, traffic: {cars: 200, pedestrians: 300, patrols: 8},"
            " players: [{bot: citizen, count: 6, car: true}]}",
            seed);
        scene_step(scene);
        cr_expect_eq(npc_cars(scene), 200, "seed %d", seed);
        cr_expect_eq(npc_people(scene), 300, "seed %d", seed);
        scene_free(scene);
    }
}

static uint32_t count_with(const Bodies *bodies, Rows rows, uint8_t flag) {
    uint32_t count = 0;
    for (uint32_t row = rows.first; row < rows.end; row++) {
        count += (bodies->flags[row] & flag) != 0;
    }
    return count;
}

static void expect_out_of_sight(const Scene *scene, Vec2 place) {
    BodiesRow player = scene_player(scene, 0);
    cr_assert_gt(vec_distance(place, vec(player.x, player.y)), 195, "at %.1f s", scene_time(scene));
}

// Steps to `until`, on open ground. Returns the most bodies that were down at once.
static uint32_t watch_comings_and_goings(Scene *scene, double until) {
    const Frame *frame = scene_frame(scene);
    Bodies before;
    table_init(&before.table, bodies_schema());
    uint32_t most = 0;
    while (scene_time(scene) < until) {
        table_copy(&before.table, &frame->bodies.table);
        scene_step(scene);
        const Requests *requests = &frame->npc_requests;
        for (uint32_t row = 0; row < requests->count; row++) {
            bool adds = requests->type[row] == REQUEST_ADD;
            expect_out_of_sight(scene, adds ? vec(requests->x[row], requests->y[row])
                                            : body_position(&before, body_row(&before, requests->id[row])));
        }
        Rows own = {bodies_cars_of(&frame->bodies, ROLE_NPC).first, frame->bodies.count};
        uint32_t down = count_with(&frame->bodies, own, BODY_DOWN);
        most = down > most ? down : most;
    }
    table_free(&before.table);
    return most;
}

// The player drives the wrong way at 40 m/s, `y` from the middle of the road, stays a minute, and leaves.
static void expect_replacing(const char *traffic, float y) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-600, 0], [600, 0]]}]}\ntraffic: {%s}\n"
                   "police: {units_one: 0, units_two: 0, units_three: 0}\nsim: {crash_damage: 20}\n"
                   "players: [{at: [-100, %g], car: true, speed: 40, script: [{time: 0, do: go, to: [[100, "
                   "%g]], speed: 40},"
                   " {time: 60, do: teleport, to: [0, 900]}]}]",
                   traffic, y, y);
    scene_step(scene);
    uint32_t bodies = npc_cars(scene) + npc_people(scene);
    watch_comings_and_goings(scene, 50);
    cr_expect_gt(watch_comings_and_goings(scene, 59), 0, "what is in sight stays");
    watch_comings_and_goings(scene, 80);
    cr_expect_eq(watch_comings_and_goings(scene, 81), 0);
    cr_expect_eq(npc_cars(scene) + npc_people(scene), bodies);
    scene_free(scene);
}

Test(population, wrecks_are_replaced_out_of_sight) {
    expect_replacing("cars: 20", 1.75F);
}

Test(population, the_dead_are_replaced_out_of_sight) {
    expect_replacing("pedestrians: 100", 4.25F);
}

Test(population, a_stolen_car_is_replaced_and_goes_once_it_is_left_behind) {
    Scene *scene = scene_from("map: {roads: [{points: [[-400, 0], [400, 0]]}]}\ntraffic: {cars: 10}\n"
                              "police: {units_one: 0}\nnpc: {traffic: {patience: 600}}\n"
                              "players: [{at: [0, -1.75], script: [{time: 25, do: enter}, {time: 40, do: "
                              "exit}, {time: 45, do: teleport, to: [0, 900]}]}]");
    cr_assert(scene_run_until(scene, EVENT_ENTERED, 35));
    Id stolen = scene_event(scene, EVENT_ENTERED, 0).row.target;
    const Bodies *bodies = &scene_frame(scene)->bodies;
    scene_run(scene, 5);
    cr_expect_eq(count_with(bodies, bodies_cars_of(bodies, ROLE_NPC), BODY_CIVILIAN), 10);
    scene_run(scene, 44 - scene_time(scene));
    cr_expect_neq(body_row(bodies, stolen), NO_ROW, "it is in sight");
    scene_run(scene, 10);
    cr_expect_eq(body_row(bodies, stolen), NO_ROW);
    cr_expect_eq(count_with(bodies, bodies_cars_of(bodies, ROLE_NPC), BODY_CIVILIAN), 10);
    cr_expect_eq(npc_cars(scene), 10);
    scene_free(scene);
}
