// Routes: they are connected, they arrive, and what the router keeps never changes one.
#include "common/driving/router.h"
#include "common/random.h"
#include "tests/support/scene.h"

#include <criterion/criterion.h>

TestSuite(router, .timeout = 300);

static RouteQuestion random_question(const City *city, uint32_t key) {
    Way way = random_below(1, DRAWS_USER, key, 0, 2 * city->roads.count);
    uint32_t road = random_below(1, DRAWS_USER, key % 40, 1, city->roads.count);
    return (RouteQuestion){.mode = key % ROUTE_MODES,
                           .from = {way, way_length(city, way) * random_share(1, DRAWS_USER, key, 2)},
                           .turn_round_seconds = 5,
                           .goal = road_spot(city, road, city->roads.length[road] / 2)};
}

static bool routes_match(const Route *a, const Route *b) {
    bool same = a->count == b->count && a->arrives == b->arrives && a->seconds == b->seconds;
    for (uint32_t i = 0; same && i < a->count; i++) {
        same = a->ways[i] == b->ways[i];
    }
    return same;
}

Test(router, a_warm_router_answers_as_a_cold_one) {
    Scene *scene = scene_from("city: {size: 1500}");
    const City *city = scene_frame(scene)->city;
    Router *warm = router_open(city, FIELDS_FOR_DRIVERS);
    for (uint32_t key = 0; key < 200; key++) {
        RouteQuestion question = random_question(city, key);
        Router *cold = router_open(city, FIELDS_FOR_ONE_GOAL);
        Route kept = router_find(warm, &question), fresh = router_find(cold, &question);
        router_close(cold);
        cr_assert(routes_match(&kept, &fresh), "question %u", key);
    }
    router_close(warm);
    scene_free(scene);
}

static bool is_connected(const City *city, const Route *route) {
    bool connected = route->count > 0;
    for (uint32_t i = 1; i < route->count; i++) {
        connected &= way_end(city, route->ways[i - 1]) == way_start(city, route->ways[i]);
    }
    return connected;
}

Test(router, asking_again_further_on_reaches_any_goal) {
    Scene *scene = scene_from("city: {size: 3000}");
    const City *city = scene_frame(scene)->city;
    Router *router = router_open(city, FIELDS_FOR_DRIVERS);
    for (uint32_t key = 0; key < 100; key++) {
        RouteQuestion question = random_question(city, key);
        Route route = {0};
        for (int asks = 0; asks < 30 && !route.arrives; asks++) {
            route = router_find(router, &question);
            cr_assert(is_connected(city, &route), "question %u", key);
            question.from = (WayPlace){route.ways[route.count - 1], 0};
        }
        cr_assert(route.arrives && way_road(route.ways[route.count - 1]) == question.goal.road, "question %u",
                  key);
    }
    router_close(router);
    scene_free(scene);
}

Test(router, only_an_urgent_route_takes_a_one_way_street_backward) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-100, 0], [0, 0]]}, {points: [[100, 0], [0, 0]], oneway: true},"
                   "{points: [[0, 0], [0, 200], [100, 200], [100, 0]]}, {points: [[100, 0], [200, 0]]}]}");
    const City *city = scene_frame(scene)->city;
    Router *router = router_open(city, FIELDS_FOR_DRIVERS);
    RouteQuestion question = {.turn_round_seconds = 5};
    cr_assert(way_place_near(city, vec(-50, 0), 0, vec(1, 0), 5, &question.from));
    cr_assert(road_spot_near(city, vec(150, 0), 0, 5, &question.goal));
    for (question.mode = 0; question.mode < ROUTE_MODES; question.mode++) {
        Route route = router_find(router, &question);
        cr_assert(route.arrives);
        cr_assert_eq(way_lanes(city, route.ways[1]) == 0, question.mode == ROUTE_URGENT);
    }
    router_close(router);
    scene_free(scene);
}
