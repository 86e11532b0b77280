// Drivers who go round and round, or to and fro, are brought to a stand.
#include "tests/services/npc/chaser/town.h"

TestSuite(trail, .timeout = 300);

#define TIMES_4(text) text text text text
#define TIMES_16(text) TIMES_4(TIMES_4(text))
#define DOUGHNUTS TIMES_16("[104, 38], [96, 38], [91, 30], [96, 22], [104, 22], [109, 30], ")

// The longest for which the player's car stands, or forever if the chase ends.
static double longest_stand(Scene *scene, double seconds) {
    double longest = 0, stand = 0;
    while (scene_time(scene) < seconds) {
        Vec2 before = position_of(scene, 0);
        if (scene_run_until(scene, EVENT_ARREST, 0.5)) {
            return INFINITY;
        }
        stand = vec_distance(before, position_of(scene, 0)) < 0.25F ? stand + 0.5 : 0;
        longest = stand > longest ? stand : longest;
    }
    return longest;
}

Test(trail, one_tail_stops_a_car_that_drives_in_circles) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-600, 0], [600, 0]]}], spawns: [[-590, 8]]}\n"
                   "players: [{at: [109, 30], heading: 90, car: true, script: [{do: heat, amount: %d},"
                   "{do: go, speed: 7, to: [" DOUGHNUTS "[104, 38]]}]}]\npolice: {" STEADY "}",
                   ONE_STAR);
    scene_run(scene, 1);
    cr_assert_geq(longest_stand(scene, 70), 2);
    scene_free(scene);
}

// The circle is 52 m across. These cars may only follow, so nothing else would end it.
Test(trail, u3_officers_get_out_to_shoot_at_a_car_that_goes_round_a_wide_circle) {
    Scene *scene = scene_from(
        "map: {roads: [{points: [[-600, 0], [600, 0]]}], spawns: [[-590, 8]]}\n"
        "posts: [{at: [60, 40], heading: 180}]\nnpc: {profiles: {shoot: {rams: false, box_speed: 0}}}\n"
        "players: [{at: [26, 40], heading: 90, car: true, wanted: true, stars: 3, script: [{do: go, speed: "
        "6, laps: 20, "
        "to: [[24, 50], [18, 58], [10, 64], [0, 66], [-10, 64], [-18, 58], [-24, 50], [-26, 40], [-24, 30], "
        "[-18, 22], [-10, 16], [0, 14], [10, 16], [18, 22], [24, 30], [26, 40]]}]}]");
    arrest_within(scene, 60);
    scene_free(scene);
}
