// Players on foot who run round and round a building.
#include "tests/services/npc/chaser/town.h"

TestSuite(laps, .timeout = 300);

#define ROAD "roads: [{points: [[-900, 0], [900, 0]]}], spawns: [[-800, 8]]"
#define RUNS "wanted: true, stars: 1, script: [{time: 0, do: go, laps: 99, to: "

// A block with alleys round it that no car fits. The car comes from so far that the player is well on the way
// round before it does.
static Scene *round_a_block(int east) {
    int beyond = east + 2;
    return scene_from(
        "seed: %d\nmap: {" ROAD
        ", buildings: [[[0, 12], [%d, 12], [%d, 52], [0, 52]], [[-60, 8], [-2.2, 8], [-2.2, 70], [-60, 70]], "
        "[[%d, 8], [120, 8], [120, 70], [%d, 70]], [[-2.2, 54.2], [%d, 54.2], [%d, 70], [-2.2, 70]]]}\n"
        "police: {spawn_min: 400, spawn_max: 500}\nplayers: [{at: [-1, 11], " RUNS
        "[[%d, 11], [%d, 53], [-1, 53], [-1, 11]]}]}]",
        east, east, east, beyond, beyond, beyond, beyond, east + 1, east + 1);
}

Test(laps, u9_a_runner_who_is_seen_once_is_met_on_the_way_round_and_not_lost_again) {
    uint32_t met = 0;
    for (int east = 30; east <= 60; east += 5) {
        Scene *scene = round_a_block(east);
        if (scene_run_until(scene, EVENT_SEEN, 60)) {
            arrest_within(scene, 56);
            met++;
        }
        scene_free(scene);
    }
    cr_assert_geq(met, 4);
}

// One who stood to aim while the runner crosses the mouth of the court would fall back, and miss.
Test(laps, u9_an_officer_at_a_runners_shoulder_stays_there_to_shoot) {
    for (int seed = 1; seed <= 4; seed++) {
        Scene *scene = scene_from(
            "seed: %d\nmap: {" ROAD
            ", buildings: [[[0, 12], [40, 12], [40, 52], [37, 52], [37, 22], [3, 22], [3, 52], [0, 52]]]}\n"
            "police: {units_two: 1, units_three: 1}\nplayers: [{at: [-1, 11], " RUNS
            "[[41, 11], [41, 53], [-1, 53], [-1, 11]]}]}]",
            seed);
        cr_assert_eq(arrest_within(scene, 55), ARREST_SHOT);
        scene_free(scene);
    }
}

// The runner goes to and fro in a crooked passage that crosses the lane. No building there has a way round
// it.
Test(laps, u9_one_who_crosses_a_lane_in_a_terrace_is_not_sought_on_its_far_side) {
    Scene *scene =
        scene_from("map: {" ROAD ", buildings: [[[-200, 8], [-1, 8], [-1, 50], [-30, 50], [-30, 52], [-1, "
                   "52], [-1, 120], [-200, 120]], "
                   "[[1, 8], [200, 8], [200, 120], [14, 120], [14, 50], [1, 50]], [[-1, 52], [12, 52], [12, "
                   "120], [-1, 120]], [[-200, 120], [200, 120], [200, 130], [-200, 130]]]}\n"
                   "police: {spawn_min: 300, spawn_max: 400}\nplayers: [{at: [13, 62], " RUNS
                   "[[13, 51], [-12, 51], [13, 51], [13, 62]]}]}]");
    arrest_within(scene, 60);
    scene_free(scene);
}
