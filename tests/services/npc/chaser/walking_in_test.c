// Where a car starts and stops when its crew must walk, and the walk itself.
#include "tests/services/npc/chaser/town.h"

TestSuite(walking_in, .timeout = 300);

#define ROAD "roads: [{points: [[-900, 0], [900, 0]]}], spawns: [[-800, 8]]"

static EventsRow first(const Scene *scene, EventType type) {
    return scene_event(scene, type, 0).row;
}

// The south road is the nearest, and the shortest walk to it starts by the long lane to the east.
Test(walking_in, u9_the_walk_starts_from_the_road_that_is_nearest_on_foot) {
    for (int seed = 1; seed <= 4; seed++) {
        Scene *scene = scene_from(
            "seed: %d\nmap: {roads: [{points: [[-300, 0], [300, 0], [300, 70], [-300, 70], [-300, 0]]}], "
            "spawns: [[-290, 8]], "
            "buildings: [[[-290, 8], [200, 8], [200, 18], [-290, 18]], [[-290, 18], [-20, 18], [-20, 62], "
            "[-290, 62]], "
            "[[-19, 30], [200, 30], [200, 62], [-19, 62]], [[10, 19], [200, 19], [200, 30], [10, 30]]]}\n"
            "players: [{at: [0, 24], wanted: true, stars: 1}]",
            seed);
        arrest_within(scene, 35);
        cr_assert_gt(first(scene, EVENT_EXITED).y, 60);
        scene_free(scene);
    }
}

// The yard lies along the road, and its gate is at the west end.
Test(walking_in, u2_a_car_starts_where_the_drive_to_the_gate_is_quickest) {
    for (int seed = 1; seed <= 8; seed++) {
        Scene *scene = scene_from(
            "seed: %d\nmap: {" ROAD
            ", buildings: [[[1, 8], [600, 8], [600, 18], [1, 18]], [[-600, 8], [0, 8], [0, 40], [-600, 40]], "
            "[[0, 22], [600, 22], [600, 40], [0, 40]]]}\nplayers: [{at: [150, 20], wanted: true, stars: 1}]",
            seed);
        cr_assert(scene_run_until(scene, EVENT_DISPATCH, 5));
        cr_assert_lt(fabsf(first(scene, EVENT_DISPATCH).x), 100);
        scene_free(scene);
    }
}

// A car could get there too, round the end of the terrace.
Test(walking_in, u9_a_short_walk_is_taken_before_a_long_drive_over_open_ground) {
    Scene *scene = scene_from(
        "map: {" ROAD
        ", buildings: [[[-300, 8], [-1, 8], [-1, 50], [-300, 50]], [[1, 8], [300, 8], [300, 50], [1, 50]]]}\n"
        "players: [{at: [-9, 55], wanted: true, stars: 1}]");
    cr_assert_eq(arrest_within(scene, 30), ARREST_STANDING);
    scene_free(scene);
}

// A car just fits the lane, and the player is round the corner at its end.
Test(walking_in, u9_a_car_does_not_plug_the_passage_that_its_crew_needs) {
    Scene *scene = scene_from("map: {" ROAD ", buildings: [[[-60, 8], [-1.5, 8], [-1.5, 40], [-6, 40], [-6, "
                              "44], [1.5, 44], [1.5, 8], [60, 8], [60, 60], [-60, 60]]]}\n"
                              "players: [{at: [-2.2, 43], wanted: true, stars: 1}]");
    cr_assert_eq(arrest_within(scene, 30), ARREST_STANDING);
    cr_assert_lt(first(scene, EVENT_EXITED).y, 8);
    scene_free(scene);
}

// The player's street ends 20 m short of the main road, and joins it only far away, through a barrier.
Test(walking_in, u9_a_street_behind_a_barrier_is_entered_from_the_road_beside_it) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-900, 0], [700, 0], [900, 0]]}, {points: [[700, 0], [700, 200], "
                   "[0, 200], [0, 20]]}], barriers: [[700, 100]], "
                   "spawns: [[-800, 8]], buildings: [[[-600, 8], [-1, 8], [-1, 14], [-8, 14], [-8, 190], "
                   "[-600, 190]], [[1, 8], [690, 8], [690, 190], [8, 190], [8, 14], [1, 14]]]}\n"
                   "players: [{at: [4, 30], wanted: true, stars: 1}]");
    arrest_within(scene, 28);
    cr_assert_lt(fabsf(first(scene, EVENT_EXITED).x), 15);
    scene_free(scene);
}

// Only a footpath leads to the field.
Test(walking_in, u9_a_driver_who_circles_far_from_any_road_is_watched_from_outside_the_circle) {
    Scene *scene = scene_from(
        "map: {" ROAD ", buildings: [[[-900, 8], [-0.6, 8], [-0.6, 60], [-900, 60]], [[0.6, 8], [900, 8], "
        "[900, 60], [0.6, 60]]]}\n"
        "players: [{at: [49, 150], heading: 90, car: true, wanted: true, stars: 1, script: [{time: 0, do: "
        "go, speed: 8, laps: 99, "
        "to: [[46, 156], [40, 159], [34, 156], [31, 150], [34, 144], [40, 141], [46, 144], [49, 150]]}]}]");
    arrest_within(scene, 90);
    for (int nth = 0; nth < (int)scene_count(scene, EVENT_DOWN); nth++) {
        cr_assert_not(id_is_officer(scene_event(scene, EVENT_DOWN, nth).row.target));
    }
    scene_free(scene);
}

// The mouth of a tunnel fills the near way in. The other is a long way round, and starts more than 40 m from
// it.
Test(walking_in, u9_an_officer_who_goes_round_the_mouth_of_a_tunnel_does_not_turn_back_to_it) {
    Scene *scene = scene_from("map: {roads: [{points: [[-900, 0], [0, 0], [900, 0]]}, {points: [[0, 0], [0, "
                              "12]]}, {points: [[0, 12], [0, 200]], layer: -1}], spawns: [[-800, 8]], "
                              "buildings: [[[-400, 8], [-4.2, 8], [-4.2, 40], [-400, 40]], [[4.2, 8], [70, "
                              "8], [70, 40], [4.2, 40]], [[71, 8], [400, 8], [400, 40], [71, 40]]]}\n"
                              "players: [{at: [-20, 44], wanted: true, stars: 1}]");
    arrest_within(scene, 50);
    scene_free(scene);
}

// The roads go far round, and the straight way lies across the mouth of a tunnel.
Test(walking_in, a_short_cut_does_not_lead_into_a_tunnel) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-30, 170], [2000, 170], [2000, 60], [2000, 0], [-30, 0]]}, "
                   "{points: [[2000, 60], [1900, 100], [4, 100]], lanes: 3}, "
                   "{points: [[4, 100], [-300, -200]], layer: -1, lanes: 3}], spawns: [[1900, 8]]}\n"
                   "posts: [{at: [0, 170], heading: -90}]\npolice: {sight_reach: 200}\nplayers: [{at: [0, "
                   "0], wanted: true, stars: 1}]");
    scene_run(scene, 3);
    while (scene_time(scene) < 25 && scene_count(scene, EVENT_ARREST) == 0) {
        cr_assert_eq(unit_car(scene, 0).layer, 0);
        scene_step(scene);
    }
    scene_free(scene);
}

// The roads go far round. Where the car starts, the mouth of a tunnel lies in the straight way.
Test(walking_in, a_short_cut_that_was_refused_is_taken_once_it_is_open) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-30, 170], [2000, 170], [2000, 60], [2000, 0], [-30, 0]]}, "
                   "{points: [[2000, 60], [1900, 100], [4, 100]]}, {points: [[4, 100], [-300, -200]], layer: "
                   "-1}], spawns: [[1900, 8]]}\n"
                   "posts: [{at: [0, 170], heading: 0}]\npolice: {sight_reach: 175, sight_cone: "
                   "360}\nplayers: [{at: [0, 0], wanted: true, stars: 1}]");
    arrest_within(scene, 40);
    cr_assert_eq(scene_count(scene, EVENT_EXITED), 0);
    scene_free(scene);
}

// The nearest road is joined to no other, and from the main roads only a footpath leads in.
Test(walking_in, u9_a_car_crosses_open_country_to_a_player_far_from_any_road) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-200, 0], [3000, 0]], oneway: true}, {points: [[-2000, 400], "
                   "[2000, 400], [2000, 900], [-2000, 900], [-2000, 400]]}], spawns: [[1900, 408]], "
                   "buildings: [[[-20, 145], [20, 145], [20, 160], [-20, 160]], [[-900, 370], [-0.6, 370], "
                   "[-0.6, 380], [-900, 380]], [[0.6, 370], [900, 370], [900, 380], [0.6, 380]]]}\n"
                   "players: [{at: [0, 140], wanted: true, stars: 1}]");
    arrest_within(scene, 45);
    scene_free(scene);
}

// A shot gives the player away to an officer whose car does not go.
#define HEARD_ON_FOOT "police: {" STEADY ", hearing_reach: 200}\nnpc: {profiles: {tail: {top_speed: 0}}}\n"

// By the roads, the tunnel that starts 70 m from the officer is 800 m away.
Test(walking_in, u9_an_officer_crosses_open_ground_to_the_mouth_of_a_ramp) {
    Scene *scene = scene_from("map: {roads: [{points: [[-100, 0], [400, 0], [400, 50], [0, 50], [0, 60]]}, "
                              "{points: [[0, 60], [0, 200]], layer: -1}], spawns: [[-90, 8]]}\n"
                              "posts: [{at: [30, 0], heading: 120}]\n" HEARD_ON_FOOT
                              "players: [{at: [0, 50], wanted: true, stars: 1, script: [{time: 2.5, do: go, "
                              "to: [[0, 70]]}, {time: 6.5, do: shoot}]}]");
    arrest_within(scene, 30);
    scene_free(scene);
}

// The player is on a slip road that joins the bridge just past its foot.
Test(walking_in, u9_an_officer_does_not_go_to_and_fro_at_the_foot_of_a_ramp) {
    Scene *scene =
        scene_from("map: {spawns: [[-90, 9]], roads: [{points: [[-99, 0], [0, 0]], lanes: 2, oneway: true}, "
                   "{points: [[0, 0], [2.6, 0]], layer: 1, lanes: 2, oneway: true}, "
                   "{points: [[2.6, 0], [99, 0]], layer: 1, lanes: 2, oneway: true}, {points: [[-37, 33], "
                   "[2.6, 0]], layer: 1, lanes: 1, oneway: true}]}\n"
                   "posts: [{at: [-30, 0], heading: 0}]\n" HEARD_ON_FOOT
                   "players: [{at: [-3, 0], wanted: true, stars: 1, script: [{time: 2.1, do: go, to: [[8, "
                   "0], [2.6, 0], [-3.5, 5]]}, {time: 6.5, do: shoot}]}]");
    arrest_within(scene, 45);
    scene_free(scene);
}

// No one can pass a car in it, and the way round the block is 500 m.
#define TIGHT_LANE                                                                                        \
    "map: {" ROAD ", buildings: [[[-160, 6], [-1.4, 6], [-1.4, 160], [-160, 160]], [[1.4, 6], [160, 6], " \
    "[160, 160], [1.4, 160]]]}\nposts: [{at: [0, -3], heading: 90}]\n"

Test(walking_in, u10_a_driver_backs_out_of_a_tight_lane_before_getting_out) {
    for (int depth = 14; depth <= 30; depth += 16) {
        Scene *scene = scene_from(
            TIGHT_LANE "players: [{at: [0, %d], heading: 90, car: true, wanted: true, stars: 1}]", depth);
        arrest_within(scene, 50);
        cr_assert_lt(first(scene, EVENT_EXITED).y, 6);
        scene_free(scene);
    }
}

// Hauling out leaves the officer beyond the player's car. The second star then calls for its own.
Test(walking_in, u9_an_officer_does_not_leave_the_player_to_walk_round_the_block_to_its_car) {
    Scene *scene = scene_from(
        TIGHT_LANE
        "police: {resist_time: 9}\nplayers: [{at: [0, 9], heading: -90, car: true, wanted: true, stars: 1}]");
    while (scene_time(scene) < 18) {
        scene_step(scene);
        const Bodies *bodies = &scene_frame(scene)->bodies;
        Rows officers = bodies_people_of(bodies, ROLE_POLICE);
        cr_assert(officers.first == officers.end || bodies->y[officers.first] < 17, "at %g s",
                  scene_time(scene));
    }
    cr_assert(scene_count(scene, EVENT_STARS) >= 2 && officers_on_foot(scene) > 0);
    scene_free(scene);
}

// The player is beside their car, which stands at the foot of a narrow bridge, where no one on the ground
// sees it.
Test(walking_in, u9_an_officer_whom_a_car_on_another_layer_holds_up_steps_round_it) {
    for (int seed = 1; seed <= 6; seed++) {
        Scene *scene = scene_from(
            "seed: %d\nmap: {roads: [{points: [[-600, 0], [0, 0]], oneway: true}, {points: [[0, 0], [60, "
            "0]], oneway: true, layer: 1}], spawns: [[-500, 8]], "
            "buildings: [[[-300, 3], [-4, 3], [-4, 20], [-300, 20]], [[-300, -20], [-4, -20], [-4, -3], "
            "[-300, -3]]]}\n"
            "players: [{at: [2.6, 0], car: true, wanted: true, stars: 1, script: [{time: 2, do: exit}]}]",
            seed);
        cr_assert_eq(arrest_within(scene, 45), ARREST_STANDING);
        scene_free(scene);
    }
}

// The car chases the runner into a corner, where a gap opens beside its nose.
Test(walking_in, u9_a_driver_whose_own_car_plugs_the_way_backs_it_out) {
    Scene *scene = scene_from(
        "map: {roads: [{points: [[0, -900], [0, 900]]}], spawns: [[8, -800]], buildings: [[[-30.6, 1], [-8, "
        "1], [-8, 40], [-30.6, 40]], "
        "[[-90, -20], [-32, -20], [-32, 14], [-44, 14], [-44, 16], [-30.6, 16], [-30.6, 40], [-90, 40]]]}\n"
        "posts: [{at: [2, -25], heading: 90}]\n"
        "players: [{at: [0, 0], wanted: true, stars: 2, script: [{time: 2, do: go, to: [[-31.3, 0], [-31.3, "
        "15], [-40, 15]]}]}]");
    arrest_within(scene, 35);
    scene_free(scene);
}

// The car does not go. A shot gives the player away behind a wall, whose one gap is 140 m off.
Test(walking_in, u9_an_officer_whose_walk_leads_away_from_the_player_is_not_outrun) {
    Scene *scene = scene_from(
        "map: {roads: [{points: [[-900, 0], [0, 0]]}], spawns: [[-800, 8]], buildings: [[[-900, 8], [-150, "
        "8], [-150, 18], [-900, 18]], "
        "[[-149, 8], [9, 8], [9, 18], [-149, 18]], [[9, -300], [20, -300], [20, 18], [9, 18]]]}\n"
        "posts: [{at: [-10, 0], heading: 0}]\npolice: {" STEADY "}\nnpc: {profiles: {tail: {top_speed: 0}}}\n"
        "players: [{at: [-10, 4], wanted: true, stars: 1, script: [{time: 2.5, do: teleport, to: [-10, 30]}, "
        "{time: 3, do: shoot}]}]");
    cr_assert_eq(arrest_within(scene, 70), ARREST_STANDING);
    scene_free(scene);
}

// One road leads into the district, and none out. Its street ends at the foot of a bridge, by the player.
Test(walking_in, u9_a_car_drives_into_a_district_that_is_not_connected) {
    Scene *scene = scene_from("map: {spawns: [[-890, 8]], roads: [{points: [[-900, 0], [-330, 0], [-330, "
                              "300], [-900, 300], [-900, 0]]}, "
                              "{points: [[-330, 0], [-30, 0]], oneway: true}, {points: [[-30, 0], [0, 0]]}, "
                              "{points: [[0, 0], [200, 0]], layer: 1}], "
                              "buildings: [[[-30, -30], [20, -30], [20, -15], [-30, -15]]]}\n"
                              "players: [{at: [1, -34], wanted: true, stars: 1}]");
    arrest_within(scene, 40);
    scene_free(scene);
}

// The connected roads are 330 m off, with a tunnel from them within spawn_max.
Test(walking_in, u2_a_car_does_not_start_for_a_long_walk_when_an_outlying_road_is_much_nearer) {
    Scene *scene =
        scene_from("map: {spawns: [[-890, 8]], roads: [{points: [[-900, 0], [-500, 0], [-500, -330], [0, "
                   "-330], [900, -330], "
                   "[900, -900], [-900, -900], [-900, 0]]}, {points: [[-500, 0], [-500, 150], [200, 150]], "
                   "oneway: true}, "
                   "{points: [[0, -330], [0, -300], [-40, -240], [-400, -240], [-400, -400]], layer: -1}]}\n"
                   "players: [{at: [0, 0], wanted: true, stars: 1}]");
    arrest_within(scene, 40);
    scene_free(scene);
}
