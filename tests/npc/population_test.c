// The counts of cars and pedestrians hold, and no one sees a body come or go.
#include "common/city/walls.h"
#include "tests/npc/survey.h"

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

static bool is_in_view(const Frame *frame, Vec2 point) {
    Rows players = bodies_people_of(&frame->bodies, ROLE_PLAYERS);
    for (uint32_t row = players.first; row < players.end; row++) {
        Vec2 eye = body_position(&frame->bodies, row);
        if (vec_distance(eye, point) < 200 && city_line_is_clear(frame->city, eye, point)) {
            return true;
        }
    }
    return false;
}

// Checks this tick's requests against the frame that they were made from. Counts removals of cars and people.
static void check_requests(const Frame *before, const Requests *requests, int removed[2]) {
    for (uint32_t row = 0; row < requests->count; row++) {
        bool removes = requests->type[row] == REQUEST_REMOVE;
        Vec2 place = removes ? body_position(&before->bodies, body_row(&before->bodies, requests->id[row]))
                             : vec(requests->x[row], requests->y[row]);
        cr_assert_not(is_in_view(before, place), "at %.0f, %.0f", place.x, place.y);
        removed[id_is_person(requests->id[row])] += removes;
    }
}

static uint32_t count_with(const Bodies *bodies, Rows rows, uint8_t flag) {
    uint32_t count = 0;
    for (uint32_t row = rows.first; row < rows.end; row++) {
        count += (bodies->flags[row] & flag) != 0;
    }
    return count;
}

Test(population, wrecks_and_the_dead_are_replaced_out_of_sight) {
    Scene *scene =
        scene_from("{map: city, city: {size: 900}, traffic: {cars: 120, pedestrians: 300},"
                   " players: [{bot: rampage, count: 3, car: true}, {bot: outlaw, count: 3, stars: 3}]}");
    scene_step(scene);
    const Frame *frame = scene_frame(scene);
    Frame before = {.city = frame->city};
    table_init(&before.bodies.table, bodies_schema());
    int removed[2] = {0};
    while (scene_time(scene) < 300) {
        table_copy(&before.bodies.table, &frame->bodies.table);
        scene_step(scene);
        check_requests(&before, &frame->npc_requests, removed);
        cr_assert_geq(npc_cars(scene), 118);
        cr_assert_leq(npc_cars(scene), 135);
        cr_assert_geq(npc_people(scene), 298);
        cr_assert_leq(npc_people(scene), 300);
    }
    cr_expect_gt(removed[0], 0);
    cr_expect_gt(removed[1], 0);
    cr_expect_lt(count_with(&frame->bodies, bodies_cars_of(&frame->bodies, ROLE_NPC), BODY_DOWN), 6);
    table_free(&before.bodies.table);
    scene_free(scene);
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
