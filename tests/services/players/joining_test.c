// Joining and leaving.
#include "common/city/roads.h"
#include "common/city/walls.h"
#include "tests/services/players/watch.h"

#include <criterion/criterion.h>

TestSuite(joining, .timeout = 300);

Test(joining, a_player_comes_and_goes_on_time_and_takes_their_car) {
    Scene *scene = scene_from(OPEN_ROAD "players: [{at: [7, -2], heading: 90, car: true, join: 1, "
                                        "script: [{time: 2, do: leave}]}]");
    cr_assert(scene_run_until(scene, EVENT_JOINED, 2));
    BodiesRow body = scene_player(scene, 0);
    cr_assert_eq(scene_frame(scene)->tick, 30);
    cr_assert(body.x == 7 && body.y == -2 && body.heading_y == 1 && body.link != NO_ID);
    scene_run(scene, 3);
    cr_assert_eq(scene_event(scene, EVENT_LEFT, 0).tick, 60);
    cr_assert_eq(scene_frame(scene)->bodies.count, 0);
    cr_assert_eq(scene_count(scene, EVENT_REFUSED), 0);
    scene_free(scene);
}

Test(joining, a_placed_player_is_on_the_layer_of_the_road_under_them) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-500, 0], [500, 0]]}, {points: [[0, -500], [0, 500]], "
                   "layer: 1}], spawns: [[9, 9]]}\n"
                   "players: [{at: [2, 100]}, {at: [1, 1]}, {at: [50, 100]}]");
    scene_step(scene);
    cr_assert_eq(scene_player(scene, 0).layer, 1);
    cr_assert_eq(scene_player(scene, 1).layer, 0);
    cr_assert_eq(scene_player(scene, 2).layer, 0);
    scene_free(scene);
}

Test(joining, unplaced_players_are_spread_over_free_spots_by_the_roads) {
    enum { PLAYERS = 200 };
    Scene *scene = scene_from("city: {size: 1000}\nplayers: [{count: 100, car: true}, {count: 100}]");
    scene_step(scene);
    const City *city = scene_frame(scene)->city;
    int quarters[4] = {0};
    for (int player = 0; player < PLAYERS; player++) {
        Vec2 at = position_of(scene, player);
        RoadSpot spot;
        cr_assert(road_nearest(city, at, 0, 12, &spot) && city_building_at(city, at) == NO_ROW);
        quarters[(at.x > 0) + 2 * (at.y > 0)]++;
        for (int other = 0; other < player; other++) {
            cr_assert_gt(vec_distance(at, position_of(scene, other)), 7);
        }
    }
    for (int quarter = 0; quarter < 4; quarter++) {
        cr_assert_gt(quarters[quarter], PLAYERS / 8);
    }
    scene_free(scene);
}

Test(joining, every_bot_can_play_on_open_ground_with_no_road) {
    Scene *scene =
        scene_from("map: {spawns: [[0, -50]]}\n"
                   "players: [{bot: citizen}, {bot: outlaw, car: true}, {bot: outlaw}, {bot: rampage}]");
    scene_run(scene, 60);
    cr_assert(is_in_game(scene, 0) && is_in_game(scene, 3));
    cr_assert_gt(scene_count(scene, EVENT_STARS), 2);
    scene_free(scene);
}
