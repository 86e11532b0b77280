// The shared driver and walker, in charge of player 0.
#include "common/memory.h"
#include "services/players/players.h"
#include "tests/services/players/watch.h"

#include <criterion/criterion.h>

TestSuite(driver, .timeout = 300);

#define WALLED_CORNER                                                                                      \
    "map: {roads: [{points: [[-300, 0], [0, 0], [0, 300]]}], spawns: [[0, 290]], buildings: [[[-300, 5], " \
    "[-5, 5], [-5, 300], [-300, 300]],"                                                                    \
    "[[-300, -20], [20, -20], [20, 300], [5, 300], [5, -5], [-300, -5]]]}\n"

// The stock players, but for the controls of the first.
typedef struct {
    PlayersWorld players;
    DriveOrder order;
} Puppet;

static void puppet_tick(void *state, const Frame *frame) {
    Puppet *puppet = state;
    PlayersWorld *world = &puppet->players;
    PLAYERS_SERVICE.tick(world, frame);
    uint32_t body = body_row(&frame->bodies, world->roster.id[0]);
    if (body == NO_ROW) {
        return;
    }
    DriversRow driver = drivers_get(&world->drivers, 0);
    WalkersRow walker = walkers_get(&world->walkers, 0);
    controls_set(
        &world->controls, 0,
        body_is_aboard(&frame->bodies, body)
            ? driver_drive(&world->driving, &driver, body_row(&frame->bodies, frame->bodies.link[body]),
                           &puppet->order)
            : walker_walk(&world->driving, &walker, body, puppet->order.goal, puppet->order.top_speed));
    drivers_set(&world->drivers, 0, driver);
    walkers_set(&world->walkers, 0, walker);
}

static Scene *send_to(Scene *scene, Vec2 goal, RouteMode mode) {
    static Service service;
    service = PLAYERS_SERVICE;
    service.world_size = sizeof(Puppet);
    service.tick = puppet_tick;
    scene_swap(scene, &service);
    scene_step(scene);
    Puppet *puppet = scene_world(scene, ROLE_PLAYERS);
    puppet->order = (DriveOrder){.goal = goal, .mode = mode, .top_speed = 40, .daring = 0.9F};
    return scene;
}

// Runs until the player rests at the goal, and gives the highest speed on the way.
static float assert_arrives(Scene *scene, double seconds) {
    const Puppet *puppet = scene_world(scene, ROLE_PLAYERS);
    float fastest = 0;
    while (scene_time(scene) < seconds &&
           (vec_distance(position_of(scene, 0), puppet->order.goal) > 3 || speed_of(scene, 0) > 0.5F)) {
        scene_step(scene);
        fastest = float_max(fastest, speed_of(scene, 0));
    }
    cr_assert_lt(scene_time(scene), seconds, "it got to %g, %g", position_of(scene, 0).x,
                 position_of(scene, 0).y);
    return fastest;
}

Test(driver, slows_for_a_walled_corner_and_touches_nothing) {
    Scene *scene = send_to(scene_from(WALLED_CORNER "players: [{at: [-280, -2], car: true}]"), vec(2, 200),
                           ROUTE_URGENT);
    cr_assert_gt(assert_arrives(scene, 32), 28);
    cr_assert_eq(scene_count(scene, EVENT_COLLISION), 0);
    scene_free(scene);
}

// The road goes 400 m out and back, round a block that has an alley with two square bends in it.
static Scene *beside_an_alley(double width) {
    Scene *scene = scene_from("map: {roads: [{points: [[-30, 0], [400, 0], [400, 100], [-30, 100]]}], "
                              "spawns: [[200, 0]], buildings: ["
                              "[[-900, 20], [0, 20], [0, %g], [20, %g], [20, 80], [-900, 80]],"
                              "[[%g, 20], [385, 20], [385, 80], [%g, 80], [%g, 50], [%g, 50]]]}\n"
                              "players: [{at: [-20, -2], car: true}]",
                              50 + width, 50 + width, width, 20 + width, 20 + width, width);
    return send_to(scene, vec(20, 100), ROUTE_URGENT);
}

Test(driver, cuts_through_a_wide_alley_and_goes_round_one_that_it_could_not_turn_in) {
    Scene *wide = beside_an_alley(9);
    assert_arrives(wide, 25);
    scene_free(wide);
    Scene *narrow = beside_an_alley(3.6);
    assert_arrives(narrow, 45);
    cr_assert_eq(scene_count(narrow, EVENT_COLLISION), 0);
    scene_free(narrow);
}

// A walled street with a barrier, and a way round the block.
#define BARRED_STREET                                                                                        \
    "map: {roads: [{points: [[-100, 0], [100, 0], [100, 80], [-100, 80], [-100, 0]]}], barriers: [[0, 0]], " \
    "spawns: [[0, 80]], "                                                                                    \
    "buildings: [[[-90, 6], [90, 6], [90, 70], [-90, 70]], [[-900, -6], [900, -6], [0, -90]]]}\n"

Test(driver, a_car_goes_round_a_barrier_and_a_walker_through_it) {
    for (RouteMode mode = 0; mode < ROUTE_MODES; mode++) {
        Scene *scene =
            send_to(scene_from(BARRED_STREET "players: [{at: [-12, -2], car: true}]"), vec(8, 2), mode);
        assert_arrives(scene, 80);
        cr_assert_gt(scene_time(scene), 20);
        cr_assert_eq(scene_count(scene, EVENT_COLLISION), 0);
        scene_free(scene);
    }
    Scene *scene = send_to(scene_from(BARRED_STREET "players: [{at: [-12, -2]}]"), vec(8, 2), ROUTE_URGENT);
    assert_arrives(scene, 5);
    scene_free(scene);
}

Test(driver, a_lawful_driver_keeps_to_the_limit_of_its_direction) {
    Scene *scene = send_to(scene_from("map: {roads: [{points: [[200, 0], [-99, 0]], limit_backward: 9}]}\n"
                                      "players: [{at: [0, -2], car: true}]"),
                           vec(150, -2), ROUTE_LAWFUL);
    cr_assert_float_eq(assert_arrives(scene, 30), 9, 0.3);
    scene_free(scene);
}

Test(driver, a_lawful_driver_keeps_to_the_limit) {
    Scene *scene = send_to(scene_from(WALLED_CORNER "players: [{at: [-280, -2], car: true}]"), vec(2, 200),
                           ROUTE_LAWFUL);
    cr_assert_float_eq(assert_arrives(scene, 45), 15, 0.3);
    scene_free(scene);
}

Test(driver, goes_round_cars_and_people_in_its_lane) {
    Scene *scene = send_to(scene_from(WALLED_CORNER
                                      "players: [{at: [-290, -2], car: true}, {at: [-220, -1.75], car: true},"
                                      "{at: [-160, 1.75], car: true}, {at: [-100, -1.75]}]"),
                           vec(-30, -2), ROUTE_URGENT);
    assert_arrives(scene, 22);
    cr_assert_eq(scene_count(scene, EVENT_COLLISION) + scene_count(scene, EVENT_DOWN), 0);
    scene_free(scene);
}

Test(driver, gets_going_from_any_heading_between_walls) {
    for (int heading = 0; heading < 360; heading += 30) {
        Scene *scene =
            scene_from(WALLED_CORNER "players: [{at: [-200, 2.4], heading: %d, car: true}]", heading);
        assert_arrives(send_to(scene, vec(-100, -2), ROUTE_URGENT), 19);
        scene_free(scene);
    }
}

Test(driver, works_its_way_round_when_it_is_wedged_across_an_alley) {
    for (int centimetres = 280; centimetres <= 320; centimetres += 20) {
        for (int heading = 70; heading <= 110; heading += 20) {
            double side = centimetres / 100.0;
            Scene *scene = scene_from("map: {roads: [{points: [[-300, 0], [300, 0]], lanes: 1, oneway: "
                                      "true}], spawns: [[-290, 0]], "
                                      "buildings: [[[-300, %g], [300, %g], [300, 30], [-300, 30]],"
                                      "[[-300, -30], [300, -30], [300, -%g], [-300, -%g]]]}\n"
                                      "players: [{at: [0, 0], heading: %d, car: true}]",
                                      side, side, side, side, heading);
            scene_run(send_to(scene, vec(200, 0), ROUTE_URGENT), 40);
            cr_expect_gt(fabsf(position_of(scene, 0).x), 20, "%g m wide, heading %d", 2 * side, heading);
            scene_free(scene);
        }
    }
}

Test(driver, takes_another_street_when_one_is_blocked) {
    Scene *scene = scene_from(
        "map: {roads: [{points: [[-100, 0], [0, 0], [200, 0], [300, 0]]}, {points: [[0, 0], [0, 80], [200, "
        "80], [200, 0]]}],"
        "buildings: [[[6, 4], [194, 4], [194, 74], [6, 74]], [[6, -30], [194, -30], [194, -4], [6, -4]]]}\n"
        "players: [{at: [-50, -2], car: true}, {at: [60, -2.7], car: true}, {at: [60, 0], car: true}, {at: "
        "[60, 2.7], car: true}]");
    send_to(scene, vec(280, -2), ROUTE_URGENT);
    ((Puppet *)scene_world(scene, ROLE_PLAYERS))->order.flags = ORDER_NO_SHOVING;
    assert_arrives(scene, 75);
    scene_free(scene);
}

Test(driver, crosses_open_ground_only_if_it_is_urgent_and_the_roads_go_far_round) {
    for (RouteMode mode = 0; mode < ROUTE_MODES; mode++) {
        Scene *scene = scene_from(
            "map: {roads: [{points: [[0, 0], [500, 0], [500, 120], [0, 120]]}], spawns: [[0, 0]],"
            "buildings: [[[0, 40], [60, 40], [60, 60], [0, 60]]]}\nplayers: [{at: [20, -2], car: true}]");
        assert_arrives(send_to(scene, vec(20, 120), mode), 120);
        cr_assert_eq(scene_time(scene) < 25, mode == ROUTE_URGENT, "%g s", scene_time(scene));
        scene_free(scene);
    }
}

Test(driver, a_car_and_a_walker_find_the_way_into_a_yard) {
    for (int car = 0; car <= 1; car++) {
        Scene *scene = scene_from(
            "map: {roads: [{points: [[-200, 0], [200, 0]]}], buildings: [[[0, 10], [40, 10], [40, 50],"
            "[32, 50], [32, 18], [8, 18], [8, 50], [0, 50]]]}\nplayers: [{at: [-30, -2], car: %s}]",
            car ? "true" : "false");
        assert_arrives(send_to(scene, vec(20, 26), ROUTE_URGENT), 30);
        scene_free(scene);
    }
}
