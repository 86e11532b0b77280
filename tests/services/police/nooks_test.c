// Where a search goes first: into the nooks to which a runner may have gone, and up the ramp at which a car
// vanished.
#include "services/police/nooks.h"
#include "tests/services/npc/chaser/town.h"

TestSuite(nooks, .timeout = 300);

#define ROAD "roads: [{points: [[-900, 0], [900, 0]]}], spawns: [[-800, 8]]"
// The player runs north from the road, in front of a police car, and then stands.
#define WATCHED_RUN                                                                                         \
    "posts: [{at: [-25, -2]}]\nplayers: [{at: [0, -2], wanted: true, stars: 1, script: [{time: 2, do: go, " \
    "to: "

Test(nooks, u9_both_branches_of_a_passage_are_looked_into) {
    for (int side = -1; side <= 1; side += 2) {
        Scene *scene =
            scene_from("map: {" ROAD ", buildings: [[[-40, 6], [-0.6, 6], [-0.6, 36], [-40, 36]], [[0.6, 6], "
                       "[40, 6], [40, 36], [0.6, 36]], "
                       "[[-40, 37.2], [-10, 37.2], [-10, 80], [-40, 80]], [[-8.8, 37.2], [8.8, 37.2], [8.8, "
                       "80], [-8.8, 80]], [[10, 37.2], [40, 37.2], [40, 80], [10, 80]]]}\n" WATCHED_RUN
                       "[[0, 36.6], [%g, 36.6], [%g, 60]]}]}]",
                       9.4 * side, 9.4 * side);
        cr_assert_eq(arrest_within(scene, 35), ARREST_STANDING);
        scene_free(scene);
    }
}

// Both ends of the back wall show from the road.
Test(nooks, u9_the_back_of_a_shed_beside_the_road_is_looked_at) {
    Scene *scene = scene_from("map: {" ROAD ", buildings: [[[1, 4], [25, 4], [25, 7], [1, 7]]]}\n"
                              "players: [{at: [0, 5], wanted: true, stars: 1, script: [{time: 1, do: go, to: "
                              "[[0, 7.5], [13, 7.5]]}]}]");
    cr_assert_eq(arrest_within(scene, 30), ARREST_STANDING);
    scene_free(scene);
}

Test(nooks, u9_so_is_a_gap_that_narrows_to_nothing) {
    Scene *scene =
        scene_from("map: {" ROAD ", buildings: [[[-60, 6], [-1, 6], [-1, 15.9], [-50, 16.9], [-60, 16.9]], "
                   "[[1, 6], [60, 6], [60, 40], [-60, 40], [-60, 17], [1, 17]]]}\n" WATCHED_RUN
                   "[[0, 16.5], [-12, 16.6]]}]}]");
    cr_assert_eq(arrest_within(scene, 25), ARREST_STANDING);
    scene_free(scene);
}

// The officer sees the recess's south corner, but not its north one, 2 m from that.
Test(nooks, u9_a_recess_where_the_trail_ends_is_the_first_nook) {
    Scene *scene = scene_from(
        "map: {roads: [{points: [[-900, 62], [900, 62]]}], spawns: [[-800, 70]], buildings: [[[0.5, 30], "
        "[0.5, 1.5], [2, 1.5], [2, -1.5], [-80, -1.5], [-80, -20], [30, -20], [30, 30]]]}\n"
        "posts: [{at: [-8, 12], heading: -90}]\nplayers: [{at: [-800, 70]}]");
    scene_run(scene, 1);
    const Frame *frame = scene_frame(scene);
    Searcher searcher = {eyesight_of(&(SightSettings){.sight_reach = 80, .sight_cone = 360}, frame->city),
                         &frame->bodies, bodies_people_of(&frame->bodies, ROLE_POLICE).first};
    for (int step = -2; step <= 2; step++) {
        ColdTrail trail = {.position = {-0.4F, 0.5F * (float)step}, .heading = {0, -1}};
        Nook nook;
        cr_assert(nooks_choose(trail, &searcher, &(NookSet){0}, &nook));
        cr_assert(nook.position.x > 0.5F && nook.position.y < 1.5F, "%g, %g", nook.position.x,
                  nook.position.y);
    }
    scene_free(scene);
}

Test(nooks, u9_a_runner_who_took_a_ramp_unseen_is_sought_on_the_other_layer) {
    for (int layer = -1; layer <= 1; layer += 2) {
        Scene *scene = scene_from("map: {roads: [{points: [[-900, 0], [0, 0], [900, 0]]}, {points: [[0, 0], "
                                  "[0, 300]], layer: %d}], spawns: [[-800, 8]]}\n"
                                  "players: [{at: [-25, 4], wanted: true, stars: 1, script: [{time: 0, do: "
                                  "go, to: [[0, 0], [0, 25]]}]}]",
                                  layer);
        arrest_within(scene, 45);
        scene_free(scene);
    }
}

Test(nooks, u5_a_car_that_vanishes_at_a_turning_into_a_tunnel_is_sought_in_the_tunnel) {
    for (int stars = 1; stars <= 2; stars++) {
        Scene *scene = scene_from("map: {roads: [{points: [[-900, 0], [0, 0], [900, 0]]}, {points: [[0, 0], "
                                  "[0, 300]], layer: -1}], spawns: [[-800, 8]]}\n"
                                  "posts: [{at: [-55, -2]}]\nplayers: [{at: [-30, -2], car: true, wanted: "
                                  "true, stars: %d, script: [{time: 2, do: go, speed: 12, "
                                  "to: [[-2, -2], [0, 6], [0, 45]]}]}]",
                                  stars);
        arrest_within(scene, 60);
        scene_free(scene);
    }
}
