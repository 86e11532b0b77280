// Barriers, limits and lanes by direction, and the police's own roads: from a drawn map to a played run.
#include "common/city/barriers.h"
#include "common/city/roads.h"
#include "tests/support/scene.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

// A block with two streets through it: one has a barrier at its mouth, and the other is the police's.
#define TOWN                                                                                                \
    "map:\n  roads:\n"                                                                                      \
    "    - {points: [[0, 0], [100, 0], [200, 0], [300, 0]], limit: 25, limit_backward: 8, lanes_backward: " \
    "2}\n"                                                                                                  \
    "    - {points: [[300, 0], [300, 200], [200, 200], [100, 200], [0, 200], [0, 0]]}\n"                    \
    "    - {points: [[100, 0], [100, 200]]}\n"                                                              \
    "    - {points: [[200, 0], [200, 200]], police_only: true}\n"                                           \
    "  barriers: [[101, 2.5]]\n  spawns: [[50, 208]]\n"

Test(road_rules, a_drawn_map_has_them_all) {
    Scene *scene = scene_from(TOWN);
    const City *city = scene_frame(scene)->city;
    cr_assert(way_limit(city, 0) == 25 && way_limit(city, 1) == 8);
    cr_assert(way_lanes(city, 0) == 1 && way_lanes(city, 1) == 2 && city->roads.half_width[0] == 5.25F);
    RoadSpot spot;
    cr_assert(road_nearest(city, vec(200, 100), 0, 1, &spot));
    cr_assert(road_is_police_only(city, spot.road) && !(city->roads.flags[spot.road] & ROAD_CONNECTED));
    cr_assert(!road_is_police_only(city, 0) && city->barriers.count == 2);
    scene_free(scene);
}

Test(road_rules, a_barrier_at_the_mouth_of_a_street_closes_it_and_leaves_the_main_road_free) {
    Scene *scene = scene_from(TOWN);
    const City *city = scene_frame(scene)->city;
    WallHit hit;
    for (int metres = -4; metres <= 4; metres++) {
        cr_assert(
            city_first_barrier(city, vec(100 + (float)metres, 0), vec(100 + (float)metres, 10), 0, &hit));
        cr_assert_gt(10 * hit.share, 5.25);
    }
    scene_free(scene);
}

Test(road_rules, a_barrier_reaches_to_the_buildings_beside_it) {
    Scene *scene = scene_from("map: {roads: [{points: [[-99, 0], [99, 0]]}], barriers: [[0, 0]], buildings: "
                              "[[[-9, 11], [9, 11], [0, 30]]]}");
    const City *city = scene_frame(scene)->city;
    WallHit hit;
    cr_assert(city_first_barrier(city, vec(-5, 10.9F), vec(5, 10.9F), 0, &hit));
    cr_assert(city_first_barrier(city, vec(-5, -4.9F), vec(5, -4.9F), 0, &hit));
    cr_assert_not(city_first_barrier(city, vec(-5, -5.1F), vec(5, -5.1F), 0, &hit));
    scene_free(scene);
}

Test(road_rules, they_are_drawn_and_read_back_from_the_geometry) {
    scratch_write("town.yaml", TOWN);
    shell_ok("dragnet map town.yaml --svg town.svg --json --geometry >first.json && grep -q 'class=.barrier' "
             "town.svg && "
             "dragnet map first.json --json --geometry >second.json && cmp first.json second.json");
    cr_assert_str_eq(shell_ok("jq -c '.map | [.barriers, .roads[0].limit_backward, .roads[0].lanes_backward, "
                              ".roads[-1].police_only] | flatten | map(if . == true then . else . * 10 | "
                              "round end)' second.json"),
                     "[1000,25,80,20,true]\n");
}

Test(road_rules, what_cannot_be_meant_is_refused) {
    scratch_write("stray.yaml", "map: {roads: [{points: [[0, 0], [99, 0]]}], barriers: [[50, 9]]}");
    scratch_write("oneway.yaml",
                  "map: {roads: [{points: [[0, 0], [99, 0]], oneway: true, lanes_backward: 1}]}");
    Outcome stray = shell("dragnet map stray.yaml"), oneway = shell("dragnet map oneway.yaml");
    cr_assert(stray.code == 2 && contains(stray.err, "must be on a road"), "%s", stray.err);
    cr_assert(oneway.code == 2 && contains(oneway.err, "a one-way road has no"), "%s", oneway.err);
}

// A driver passes a post at 22 m/s.
#define PASSING                                                                                              \
    TOWN                                                                                                     \
        "posts: [{at: [150, -9]}]\nduration: 6\nplayers: [{at: [%d, 0], heading: %d, car: true, speed: 22, " \
        "script: [{time: 0, do: go, to: [[%d, 0]], speed: 22}]}]\n"

Test(road_rules, speeding_goes_by_the_direction_driven_for_the_police_and_the_checker) {
    for (int westward = 0; westward <= 1; westward++) {
        char scenario[1024];
        snprintf(scenario, sizeof scenario, PASSING, westward ? 240 : 60, 180 * westward, westward ? 0 : 300);
        scratch_write("pass.yaml", scenario);
        shell_ok("rm -rf run; dragnet run pass.yaml --out run --no-report && dragnet check run");
        cr_assert_eq(contains(shell_ok("dragnet events run --json"), "speeding"), westward);
    }
}

Test(road_rules, the_police_come_by_their_own_road) {
    Scene *scene = scene_from("map: {roads: [{points: [[-600, 0], [0, 0]]}, {points: [[0, 0], [150, 0]], "
                              "police_only: true}], spawns: [[-500, 8]]}\n"
                              "police: {cool_rate: 0, lose_one: 999}\n"
                              "players: [{at: [140, 5], script: [{time: 0, do: heat, amount: 100}]}]");
    cr_assert(scene_run_until(scene, EVENT_ARREST, 60));
    scene_free(scene);
}

// Walls line a dead end, so the only way to the suspect is on foot.
Test(road_rules, the_police_arrest_a_suspect_who_waits_behind_a_barrier) {
    for (int depth = 10; depth <= 130; depth += 60) {
        Scene *scene = scene_from(
            "map: {roads: [{points: [[-600, 0], [140, 0]]}], barriers: [[0, 0]], spawns: [[-500, 0]], "
            "buildings: [[[-60, 6], [150, 6], [150, -6], [-60, -6], [-60, -30], [170, -30], [170, 30], [-60, "
            "30]]]}\n"
            "police: {cool_rate: 0, lose_one: 999}\n"
            "players: [{at: [%d, 0], script: [{time: 0, do: heat, amount: 100}]}]",
            depth);
        cr_assert(scene_run_until(scene, EVENT_ARREST, 70), "%d m behind it", depth);
        scene_free(scene);
    }
}
