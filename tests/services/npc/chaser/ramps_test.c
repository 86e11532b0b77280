// Officers where the ground meets a bridge or a tunnel.
#include "common/driving/ground.h"
#include "tests/services/npc/chaser/town.h"

TestSuite(ramps, .timeout = 300);

#define ON_FOOT "npc: {profiles: {tail: {top_speed: 0}}}\n"
#define DECK "layer: 1, lanes: 2, oneway: true"

static Vec2 point_at(int degrees, float distance) {
    return vec_scale(vec_from_angle((float)degrees * RADIANS_PER_DEGREE), distance);
}

// The unit starts on a deck to the east, and the way down is at the origin.
static void walk_down(int exit_angle, int player_angle, bool deck_goes_on) {
    Vec2 end = point_at(exit_angle, 30), player = point_at(player_angle, 50);
    Scene *scene =
        scene_from("map: {spawns: [[%f, %f]], roads: [{points: [[190, 0], [0, 0]], " DECK
                   "}, {points: [[0, 0], [%f, %f]]}%s]}\n"
                   "police: {" STEADY ", player_sight: 0, spawn_min: 100, spawn_max: 160}\n" ON_FOOT
                   "players: [{at: [%f, %f], wanted: true, stars: 1}]",
                   end.x, end.y, end.x, end.y, deck_goes_on ? ", {points: [[0, 0], [-40, 0]], " DECK "}" : "",
                   player.x, player.y);
    cr_assert(scene_run_until(scene, EVENT_ARREST, 70), "exit at %d, player at %d", exit_angle, player_angle);
    scene_free(scene);
}

Test(ramps, u9_an_officer_who_comes_down_does_not_turn_back_onto_the_deck) {
    for (int exit_angle = 20; exit_angle < 180; exit_angle += 48) {
        for (int player_angle = 25; player_angle < 360; player_angle += 90) {
            walk_down(exit_angle, player_angle, true);
            walk_down(exit_angle, player_angle, false);
        }
    }
}

// A tunnel, a street and a bridge meet at the origin. The runner goes from the first to the last.
Test(ramps, u9_an_officer_follows_a_runner_across_a_third_layer) {
    Scene *scene =
        scene_from("map: {spawns: [[-90, 108]], roads: [{points: [[0, 0], [-100, -100]], layer: -1}, "
                   "{points: [[-130, 120], [0, 0]]}, "
                   "{points: [[-4, 18], [0, 0]], " DECK "}, {points: [[-4, 120], [-4, 18]], " DECK "}, "
                   "{points: [[0, 0], [50, -95]], " DECK "}]}\n"
                   "posts: [{at: [-2, -36], heading: 90}]\npolice: {" STEADY "}\n" ON_FOOT
                   "players: [{at: [-3.4, -16], wanted: true, stars: 1, script: [{time: 9, do: go, to: [[-7, "
                   "16], [-5, 60]]}]}]");
    scene_run(scene, 14);
    cr_assert_geq(scene_count(scene, EVENT_UNSEEN), 2);
    cr_assert_gt(scene_count(scene, EVENT_SEEN), scene_count(scene, EVENT_UNSEEN));
    scene_free(scene);
}

// The shorter way round the building leads back into the tunnel by which the car came.
Test(ramps, u9_a_car_that_leaves_the_road_keeps_out_of_a_tunnels_mouth) {
    for (int x = -30; x < 0; x += 5) {
        Scene *scene = scene_from(
            "map: {spawns: [[-150, 0]], roads: [{points: [[-200, 0], [-60, 0]]}, "
            "{points: [[-60, 0], [-40, 0]], layer: -1}, {points: [[-40, 0], [40, 0]]}], buildings: "
            "[[[-48, 5], [50, 5], [50, 25], [-48, 25]], [[-48, -25], [30, -25], [30, -5], [-48, -5]]]}\n"
            "police: {player_sight: 0, spawn_min: 100, spawn_max: 200}\n"
            "players: [{at: [%d, 28], wanted: true, stars: 1}]",
            x);
        cr_assert(scene_run_until(scene, EVENT_SEEN, 25), "player at %d", x);
        scene_free(scene);
    }
}

// A street leaves a tunnel at the origin, and the car has just come up.
Test(ramps, a_car_in_a_tunnels_mouth_may_leave_by_its_side) {
    Scene *scene = scene_from("map: {spawns: [[0, 40]], roads: [{points: [[200, 0], [0, 0]], layer: -1}, "
                              "{points: [[0, 0], [-200, 0]], layer: -1}, {points: [[0, 0], [0, 50]]}]}\n"
                              "players: [{at: [0, 40]}]");
    Ground ground = {.city = scene_frame(scene)->city, .minds_ramps = true};
    Vec2 from = vec(-1, 2.5F), to = vec(-20, 30);
    GroundPath path = ground_path(&ground, from, to, CAR_HALF_WIDTH);
    cr_assert(path.arrives);
    cr_assert_float_eq(path.length, vec_distance(from, to), 0.01);
    scene_free(scene);
}

Test(ramps, u9_a_car_goes_round_a_ramp_to_a_player_in_the_open_beyond_it) {
    for (int x = 45; x <= 80; x += 35) {
        Scene *scene = scene_from("map: {spawns: [[-500, 0]], roads: [{points: [[-600, 0], [0, 0]]}, "
                                  "{points: [[0, 0], [20, 0]], layer: 1}]}\n"
                                  "players: [{at: [%d, 2], wanted: true, stars: 1}]",
                                  x);
        arrest_within(scene, 30);
        scene_free(scene);
    }
}
