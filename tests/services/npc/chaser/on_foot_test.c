// U9 and U10: officers go on foot where no car can, and pull players out of cars that stand.
#include "common/memory.h"
#include "tests/services/npc/chaser/town.h"

#include <stdio.h>

TestSuite(on_foot, .timeout = 300);

#define ROAD "roads: [{points: [[-600, 0], [0, 0], [600, 0]]}], spawns: [[-590, 8]]"
// A yard whose one gate, of 0.8 m, is on the side away from the road.
#define YARD                                                                                            \
    "map: {" ROAD ", buildings: [[[-40, 10], [40, 10], [40, 20], [-40, 20]], [[-40, 20], [-30, 20], "   \
    "[-30, 50], [-40, 50]], [[30, 20], [40, 20], [40, 50], [30, 50]], [[-40, 50], [10, 50], [10, 60], " \
    "[-40, 60]], [[10.8, 50], [40, 50], [40, 60], [10.8, 60]]]}\n"
#define GAP(half_width)                                                                                  \
    "map: {" ROAD ", buildings: [[[-40, 10], [-" half_width ", 10], [-" half_width ", 40], [-40, 40]], " \
    "[[" half_width ", 10], [40, 10], [40, 40], [" half_width ", 40]]]}\n"
#define WANTED "script: [{time: 0, do: heat, amount: %d}"

static const int HEATS[] = {ONE_STAR, TWO_STARS, THREE_STARS};

Test(on_foot, u9_a_yard_with_a_narrow_gate_at_the_back_is_no_refuge_at_any_star) {
    for (size_t i = 0; i < COUNT_OF(HEATS); i++) {
        Scene *scene = scene_from(YARD "players: [{at: [-20, 30], " WANTED "]}]", HEATS[i]);
        arrest_within(scene, 100);
        cr_assert_gt(officers_on_foot(scene), 0);
        scene_free(scene);
    }
}

Test(on_foot, u9_the_car_goes_to_the_street_with_the_gate_and_not_to_the_nearest) {
    Scene *scene = scene_from(
        "map: {roads: [{points: [[-600, 0], [-250, 0], [600, 0]]}, {points: [[-250, 0], [-250, 70], [0, "
        "70]]}], "
        "spawns: [[-590, 8]], buildings: [[[-200, 10], [200, 10], [200, 20], [-200, 20]], [[-200, 20], "
        "[-190, 20], "
        "[-190, 50], [-200, 50]], [[190, 20], [200, 20], [200, 50], [190, 50]], [[-200, 50], [-10, 50], "
        "[-10, 60], "
        "[-200, 60]], [[-9, 50], [200, 50], [200, 60], [-9, 60]]]}\nplayers: [{at: [0, 24], " WANTED "]}]",
        ONE_STAR);
    cr_assert(scene_run_until(scene, EVENT_EXITED, 60));
    cr_assert_lt(vec_distance(unit_position(scene, 0), vec(-10, 70)), 15);
    cr_assert_eq(arrest_within(scene, 20), ARREST_STANDING);
    scene_free(scene);
}

Test(on_foot, u9_officers_walk_up_a_ramp_that_a_barrier_closes) {
    for (int layer = -1; layer <= 1; layer += 2) {
        Scene *scene = scene_from(
            "map: {roads: [{points: [[-600, 0], [0, 0], [600, 0]]}, {points: [[0, 0], [0, 20], [0, 40]]}, "
            "{points: [[0, 40], [40, 40], [40, -40]], layer: %d}], barriers: [[0, 20]], spawns: [[-590, "
            "8]]}\n"
            "police: {" STEADY "}\nplayers: [{at: [40, -20], " WANTED "]}]",
            layer, ONE_STAR);
        cr_assert_eq(arrest_within(scene, 90), ARREST_STANDING);
        scene_free(scene);
    }
}

// How often the first officer changes layer before the arrest of one who gets in and out of a car there.
static int layer_changes_at(int x, int y) {
    char steps[2048] = "";
    for (int time = 2, length = 0; time < 90; time += 2) {
        length += snprintf(steps + length, sizeof steps - (size_t)length, ", {time: %d, do: %s}", time,
                           time % 4 ? "exit" : "enter");
    }
    Scene *scene = scene_from(
        "map: {roads: [{points: [[-300, 0], [0, 0], [300, 0]]}, {points: [[0, 0], [30, 14], [100, 60]], "
        "layer: 1}], spawns: [[-290, 8]]}\nplayers: [{at: [%d, %d], heading: 160, car: true, " WANTED "%s]}]",
        x, y, 100, steps);
    cr_assert(scene_run_until(scene, EVENT_SEEN, 30));
    int changes = 0;
    for (int layer = 0; scene_count(scene, EVENT_ARREST) == 0; scene_step(scene)) {
        cr_assert_lt(scene_time(scene), 90);
        const Bodies *bodies = &scene_frame(scene)->bodies;
        int now = (int)bodies->layer[bodies_people_of(bodies, ROLE_POLICE).first];
        changes += now != layer;
        layer = now;
    }
    scene_free(scene);
    return changes;
}

Test(on_foot, u9_an_officer_at_the_mouth_of_a_ramp_does_not_keep_stepping_on_and_off_it) {
    int changes = 0;
    for (int x = 2; x <= 4; x++) {
        changes += layer_changes_at(x, 0) + layer_changes_at(x, 1);
    }
    cr_assert_leq(changes, 90, "%d changes of layer", changes);
}

Test(on_foot, u9_a_search_goes_round_the_corner_from_the_last_known_position) {
    Scene *scene = scene_from(GAP("0.75") "police: {" STEADY "}\nplayers: [{at: [0, 30], " WANTED
                                          ", {time: 1, do: go, to: [[0, 41], [-41, 41], [-41, 30]]}]}]",
                              ONE_STAR);
    cr_assert(scene_run_until(scene, EVENT_SEARCH, 60));
    cr_assert_eq(officers_on_foot(scene), 1);
    cr_assert_eq(arrest_within(scene, 120), ARREST_STANDING);
    scene_free(scene);
}

Test(on_foot, u9_where_an_unseen_player_is_makes_no_difference_to_a_walk) {
    Scene *scenes[2];
    for (int i = 0; i < 2; i++) {
        scenes[i] = scene_from(YARD "police: {" STEADY
                                    ", sight_reach: 0, sight_near: 0}\nplayers: [{at: [-20, 30], " WANTED
                                    ", {time: 6, do: teleport, to: [%d, 100]}]}]",
                               ONE_STAR, 60 * i);
        scene_run(scenes[i], 70);
        cr_assert_eq(officers_on_foot(scenes[i]), 1);
    }
    const Bodies *one = &scene_frame(scenes[0])->bodies, *other = &scene_frame(scenes[1])->bodies;
    uint32_t officer = bodies_people_of(one, ROLE_POLICE).first;
    cr_assert_eq(vec_distance(body_position(one, officer), body_position(other, officer)), 0);
    scene_free(scenes[0]);
    scene_free(scenes[1]);
}

Test(on_foot, u9_every_officer_who_is_out_gets_a_shot_in) {
    Scene *scene = scene_from(YARD "sim: {pistol_damage: 0}\npolice: {" STEADY ", dispatch_interval: 1}\n"
                                   "players: [{at: [-10, 30], " WANTED "]}]",
                              THREE_STARS);
    cr_assert(scene_run_until(scene, EVENT_SHOT, 60));
    scene_run(scene, 22);
    const Frame *frame = scene_frame(scene);
    Rows officers = bodies_people_of(&frame->bodies, ROLE_POLICE);
    cr_assert_eq(officers_on_foot(scene), 8);
    for (uint32_t row = officers.first; row < officers.end; row++) {
        uint32_t pocket = table_find(&frame->pockets.table, frame->bodies.id[row]);
        cr_expect_lt(frame->pockets.loaded[pocket] + frame->pockets.spare[pocket], 17 + 34);
        for (uint32_t other = officers.first; other < row; other++) {
            cr_expect_gt(
                vec_distance(body_position(&frame->bodies, row), body_position(&frame->bodies, other)), 0.7);
        }
    }
    scene_free(scene);
}

Test(on_foot, u10_a_parked_player_is_pulled_out_unharmed_and_then_arrested) {
    Scene *scene = scene_from(STREET "players: [{at: [0, -2], car: true, " WANTED "]}]", ONE_STAR);
    cr_assert(scene_run_until(scene, EVENT_ENTERED, 40));
    cr_assert(id_is_officer(scene_event(scene, EVENT_ENTERED, 0).row.actor));
    cr_assert_eq(scene_player(scene, 0).link, NO_ID);
    cr_assert_eq(scene_player(scene, 0).health, 100);
    cr_assert_not(scene_run_until(scene, EVENT_ARREST, 2.5));
    cr_assert_eq(arrest_within(scene, 2), ARREST_STANDING);
    scene_free(scene);
}

Test(on_foot, u10_a_car_in_a_gap_is_no_refuge) {
    Scene *scene =
        scene_from(GAP("1.2") "players: [{at: [0, 18], heading: 90, car: true, " WANTED "]}]", TWO_STARS);
    cr_assert(scene_run_until(scene, EVENT_ENTERED, 60));
    cr_assert_eq(scene_player(scene, 0).link, NO_ID);
    arrest_within(scene, 60);
    scene_free(scene);
}

Test(on_foot, u10_a_player_with_no_door_free_is_not_left_within_the_car) {
    Scene *scene = scene_from("map: {" ROAD
                              ", buildings: [[[-40, 10], [-1.2, 10], [-1.2, 20.4], [1.2, 20.4], [1.2, 10], "
                              "[40, 10], [40, 40], [-40, 40]]]}\n"
                              "players: [{at: [0, 18], heading: 90, car: true, " WANTED "]}]",
                              ONE_STAR);
    cr_assert(scene_run_until(scene, EVENT_ENTERED, 60));
    cr_assert_lt(position_of(scene, 0).y, 18 - CAR_HALF_LENGTH);
    scene_free(scene);
}

Test(on_foot, u10_a_passenger_is_hauled_out_and_the_driver_is_left) {
    Scene *scene =
        scene_from(STREET "police: {resist_time: 0}\nplayers:\n"
                          "- {at: [0, 0], script: [{do: enter}, {time: 2, do: heat, amount: 60}]}\n"
                          "- {at: [0, -2], car: true}");
    scene_run(scene, 2);
    Id car = scene_player(scene, 1).link;
    cr_assert_eq(scene_player(scene, 0).link, car);
    cr_assert_eq(arrest_within(scene, 60), ARREST_STANDING);
    cr_assert_eq(scene_player(scene, 1).link, car);
    scene_free(scene);
}

Test(on_foot, u10_is_off_at_0) {
    Scene *scene = scene_from(
        STREET "police: {haul_time: 0, resist_time: 0}\nplayers: [{at: [0, -2], car: true, " WANTED "]}]",
        ONE_STAR);
    cr_assert_not(scene_run_until(scene, EVENT_EXITED, 60));
    scene_free(scene);
}

static double share_of_hits(double sim_shake, const char *steps) {
    Scene *scene =
        scene_from("map: {" ROAD "}\nsim: {pistol_damage: 0, officer_shake: %g, knock_down_speed: 100}\n"
                   "police: {" STEADY "}\nplayers: [{at: [0, 10], " WANTED "%s]}]",
                   sim_shake, THREE_STARS, steps);
    scene_run(scene, 45);
    int shots = (int)scene_count(scene, EVENT_SHOT), hits = 0;
    for (int nth = 0; nth < shots; nth++) {
        hits += id_player(scene_event(scene, EVENT_SHOT, nth).row.target) == 0;
    }
    cr_assert_gt(shots, 40);
    scene_free(scene);
    return (double)hits / shots;
}

Test(on_foot, a_player_who_runs_is_hit_far_less_often_than_one_who_stands) {
    const char *runs = ", {do: go, to: [[60, 10], [0, 10], [60, 10], [0, 10], [60, 10]]}";
    cr_assert_gt(share_of_hits(4, ""), 0.5);
    cr_assert_lt(share_of_hits(4, runs), 0.35);
    cr_assert_gt(share_of_hits(0, runs), 0.4);
}

Test(on_foot, u9_running_round_a_building_is_no_stalemate) {
    for (int side = 12; side <= 30; side += 6) {
        Scene *scene = scene_from(
            "map: {" ROAD
            ", buildings: [[[0, 30], [%d, 30], [%d, 56], [0, 56]], [[-20, 10], [-4, 10], [-4, 80], "
            "[-20, 80]], [[-2, 59], [60, 59], [60, 80], [-2, 80]]]}\npolice: {lose_one: 90}\nplayers: [{at: "
            "[-1, 29], " WANTED ", {do: go, laps: 20, to: [[%d, 29], [%d, 57], [-1, 57], [-1, 29]]}]}]",
            side, side, ONE_STAR, side + 1, side + 1);
        arrest_within(scene, 90);
        scene_free(scene);
    }
}

Test(on_foot, u9_a_player_who_is_seen_to_run_into_a_passage_is_followed_to_its_corner) {
    Scene *scene = scene_from(
        "map: {" ROAD
        ", buildings: [[[-60, 6], [-1, 6], [-1, 36], [-60, 36]], [[1, 6], [60, 6], [60, 70], [1, 70]], "
        "[[-60, 38], [0.99, 38], [0.99, 70], [-60, 70]]]}\npolice: {resist_time: 0}\nposts: [{at: [-25, "
        "-2]}]\nplayers: [{at: [0, "
        "-2], " WANTED ", {time: 2, do: go, to: [[0, 37], [-38, 37]]}]}]",
        ONE_STAR);
    cr_assert_eq(arrest_within(scene, 25), ARREST_STANDING);
    scene_free(scene);
}

// The road to the player goes round a long wall, through which there is a footpath.
Test(on_foot, u9_officers_walk_where_the_roads_go_far_round) {
    Scene *scene =
        scene_from("map: {roads: [{points: [[-40, 170], [1500, 170], [1500, 0], [0, 0]]}], "
                   "spawns: [[1490, 8]], buildings: ["
                   "[[-300, 100], [20, 100], [20, 120], [-300, 120]], [[21, 100], [1480, 100], "
                   "[1480, 120], [21, 120]]]}\n"
                   "police: {spawn_max: 190, resist_time: 0}\nplayers: [{at: [0, 0], " WANTED "]}]",
                   ONE_STAR);
    cr_assert_eq(arrest_within(scene, 42), ARREST_STANDING);
    cr_assert_gt(unit_position(scene, 0).y, 120);
    scene_free(scene);
}

// Traffic keeps off a one-way road that leaves the map. The streets beside it join it only far away.
Test(on_foot, u2_a_unit_starts_on_the_outlying_road_that_the_player_is_on) {
    Scene *scene = scene_from(
        "map: {roads: [{points: [[-900, 100], [2000, 100], [2000, 220], [-900, 220], [-900, 100]]}, "
        "{points: [[2000, 100], [1900, 0]], oneway: true}, {points: [[1900, 0], [-900, 0]], oneway: true, "
        "layer: -1}], "
        "spawns: [[-890, 108]]}\nplayers: [{at: [0, 0], " WANTED "]}]",
        ONE_STAR);
    arrest_within(scene, 30);
    scene_free(scene);
}

Test(on_foot, u9_a_crooked_passage_is_followed_to_its_end) {
    Scene *scene =
        scene_from("map: {" ROAD ", buildings: [[[-60, 6], [-1, 6], [-1, 22], [14, 22], [14, 32], [30, 32], "
                   "[30, 44], [46, 44], [46, 60], [-60, 60]], "
                   "[[1, 6], [60, 6], [60, 60], [46.01, 60], [46.01, 42], [32, 42], [32, 30], [16, 30], [16, "
                   "20], [1, 20]]]}\n"
                   "posts: [{at: [-25, -2]}]\nplayers: [{at: [0, -2], " WANTED
                   ", {time: 2, do: go, to: [[0, 21], [15, 21], [15, 31], [31, 31], [31, 43], [44, 43]]}]}]",
                   ONE_STAR);
    cr_assert_eq(arrest_within(scene, 32), ARREST_STANDING);
    scene_free(scene);
}

// Its far corners are further apart than the place in which a car counts as circling.
Test(on_foot, u9_running_round_a_long_building_is_no_stalemate) {
    for (size_t i = 0; i < COUNT_OF(HEATS); i++) {
        Scene *scene = scene_from(
            "map: {" ROAD
            ", buildings: [[[0, 9], [56, 9], [56, 33], [0, 33]], [[-40, 9], [-4, 9], [-4, 60], [-40, 60]], "
            "[[-3.99, 37], [70, 37], [70, 60], [-3.99, 60]], [[60, 9], [90, 9], [90, 36.99], [60, 36.99]]]}\n"
            "players: [{at: [30, 34], " WANTED
            ", {do: go, laps: 20, to: [[57, 34], [57, 8], [-1, 8], [-1, 34]]}]}]",
            HEATS[i]);
        arrest_within(scene, 90);
        scene_free(scene);
    }
}
