// Players on foot who run about one place, in and out of sight, and cars in the way of officers on foot.
#include "tests/services/npc/chaser/town.h"

TestSuite(runners, .timeout = 300);

#define ROAD "roads: [{points: [[-900, 0], [900, 0]]}], spawns: [[-800, 8]]"
#define ONE_STAR_AND "wanted: true, stars: 1, script: [{time: 0, do: go, speed: 6, laps: 99, "

// The lane runs north between two terraces, and the slot leads east off it. The runner shows for a moment
// each time.
Test(runners, u9_one_who_runs_in_and_out_of_a_slot_is_not_taken_to_be_lapping_the_terrace) {
    Scene *scene = scene_from(
        "map: {" ROAD ", buildings: [[[-40, 8], [-0.8, 8], [-0.8, 20], [-4, 20], [-4, 110], [-40, 110]], "
        "[[0.8, 8], [30, 8], [30, 50], [0.8, 50]], [[0.8, 50], [30, 50], [30, 110], [0.8, 110], [0.8, 101], "
        "[14, 101], [14, 99], [0.8, 99]], [[-40, 110], [30, 110], [30, 119], [-40, 119]]]}\n"
        "players: [{at: [12, 99.6], " ONE_STAR_AND "to: [[12, 99.6], [-0.7, 99.6]]}]}]");
    arrest_within(scene, 80);
    scene_free(scene);
}

Test(runners, u9_a_first_glimpse_after_a_long_walk_is_no_sign_of_lapping) {
    for (int seed = 1; seed <= 8; seed++) {
        Scene *scene = scene_from(
            "seed: %d\nmap: {" ROAD
            ", buildings: [[[-40, 8], [-0.8, 8], [-0.8, 20], [-4, 20], [-4, 200], [-40, 200]], "
            "[[0.8, 8], [30, 8], [30, 200], [0.8, 200], [0.8, 191], [28, 191], [28, 189], [0.8, 189]], "
            "[[-40, 200], [30, 200], [30, 209], [-40, 209]]]}\n"
            "players: [{at: [26, 189.6], " ONE_STAR_AND "to: [[26, 189.6], [0.2, 189.6]]}]}]",
            seed);
        arrest_within(scene, 78);
        scene_free(scene);
    }
}

Test(runners, u9_running_in_and_out_of_a_tunnel_is_no_stalemate) {
    for (int seed = 1; seed <= 5; seed++) {
        Scene *scene = scene_from(
            "seed: %d\nmap: {roads: [{points: [[-600, 0], [0, 0]], layer: -1}, {points: [[0, 0], [600, 0]], "
            "layer: -1}, {points: [[0, 0], [0, 600]]}], spawns: [[8, 500]]}\n"
            "players: [{at: [-4, 5], " ONE_STAR_AND "to: [[0, 5], [-4, 5], [-4, 0], [0, 0]]}]}]",
            seed);
        arrest_within(scene, 90);
        scene_free(scene);
    }
}

// To go straight at the player from the road is to go into the tunnel.
Test(runners, u9_the_ground_over_a_tunnel_is_no_refuge) {
    for (int stars = 1; stars <= 3; stars++) {
        Scene *scene = scene_from("map: {roads: [{points: [[-60, 0], [0, 0]], layer: -1}, {points: [[0, 0], "
                                  "[600, 0]]}], spawns: [[500, 8]]}\n"
                                  "players: [{at: [-80, 0], wanted: true, stars: %d, script: [{time: 0, do: "
                                  "go, laps: 99, to: [[-80, 0], [-45, 0]]}]}]",
                                  stars);
        arrest_within(scene, 70);
        scene_free(scene);
    }
}

// The car is close behind, and from there sees the place where the runner turned, but not into the nook.
Test(runners, u9_one_who_ducks_into_a_nook_is_looked_for_there) {
    Scene *scene = scene_from(
        "map: {" ROAD
        ", buildings: [[[-20, 30], [-2, 30], [-2, 44], [-6, 44], [-6, 46], [-2, 46], [-2, 60], [-20, 60]]]}\n"
        "posts: [{at: [8, -2], heading: 100}]\nplayers: [{at: [0, 24], wanted: true, stars: 1, script: "
        "[{time: 2, do: go, "
        "to: [[-1, 45], [-5.4, 45]]}]}]");
    arrest_within(scene, 30);
    scene_free(scene);
}

// These cars do not go, so their crews walk the whole way.
Test(runners, u9_an_officer_does_not_leave_a_player_to_fetch_a_car_that_is_far_off) {
    Scene *scene =
        scene_from("map: {" ROAD "}\nnpc: {profiles: {ram: {top_speed: 0}, shoot: {top_speed: 0}}}\n"
                   "players: [{at: [0, 30], wanted: true, stars: 2}]");
    cr_assert_eq(arrest_within(scene, 70), ARREST_SHOT);
    scene_free(scene);
}

Test(runners, u9_nor_is_the_ground_over_a_tunnel_that_bends_at_its_mouth) {
    Scene *scene = scene_from(
        "map: {roads: [{points: [[-16, 3], [-6, -2.5], [0, 0]], layer: -1}, {points: [[0, 0], [560, 230]]}], "
        "spawns: [[500, 8]], buildings: [[[-14, 7], [-6, 3], [0, 6], [30, 20], [30, 60], [-14, 60]]]}\n"
        "players: [{at: [-15, 22], " ONE_STAR_AND "to: [[-15, 22], [-15, 0]]}]}]");
    arrest_within(scene, 70);
    scene_free(scene);
}

// The post's car stands across the mouth of a gap that leads to a yard.
Test(runners, u9_officers_shoot_past_a_police_car_that_plugs_the_only_way_in) {
    Scene *scene = scene_from(
        "map: {" ROAD
        ", buildings: [[[-40, 8], [-1, 8], [-1, 30], [-40, 30]], [[1, 8], [40, 8], [40, 30], [1, 30]], "
        "[[-40, 30], [40, 30], [40, 40], [-40, 40]]]}\nposts: [{at: [0, 11], heading: 90}]\n"
        "police: {recruit_patrols: false}\nplayers: [{at: [0, 22], wanted: true, stars: 3}]");
    cr_assert_eq(arrest_within(scene, 45), ARREST_SHOT);
    scene_free(scene);
}

Test(runners, u9_an_officer_who_goes_round_a_plugged_gap_does_not_turn_back_to_it) {
    Scene *scene = scene_from(
        "map: {" ROAD
        ", buildings: [[[-30, 8], [-1, 8], [-1, 30], [-30, 30]], [[1, 8], [30, 8], [30, 30], [1, 30]]]}\n"
        "posts: [{at: [0, 11], heading: 90}]\npolice: {recruit_patrols: false, " STEADY "}\n"
        "players: [{at: [0, 18], wanted: true, stars: 1}]");
    cr_assert_eq(arrest_within(scene, 60), ARREST_STANDING);
    scene_free(scene);
}
