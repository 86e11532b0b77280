// Bridges, tunnels and ramps.
#include "tests/services/sim/yard.h"

// The road along y = 0 is on `layer` from x = 0 to 100, across a street at x = 12 and a building at 50.
// Another street passes the ramp at x = 0.
static Yard *crossing_on(int layer) {
    return yard_open("map: {spawns: [[0, -55]], roads: [{points: [[-200, 0], [0, 0]]}, {points: [[0, 0], "
                     "[100, 0]], layer: %d},"
                     " {points: [[100, 0], [300, 0]]}, {points: [[12, -99], [12, 99]]}, {points: [[0, -99], "
                     "[0, 0], [0, 99]]}],"
                     " buildings: [[[40, -20], [60, -20], [60, 20], [40, 20]]]}",
                     layer);
}

Test(layers, a_car_goes_over_or_under_and_comes_back_to_the_ground) {
    for (int layer = -1; layer <= 1; layer += 2) {
        Yard *yard = crossing_on(layer);
        add(yard, civilian(0), vec(-30, -1.75F), 0, 40);
        add(yard, civilian(1), vec(12, -1), 90, 0);
        add(yard, pedestrian(0), vec(-5, 4.25F), 0, 0);
        drive(yard, civilian(0), 1, 0);
        control(yard, (ControlsRow){.id = pedestrian(0), .stick_x = 1});
        yard_run(yard, 2);
        cr_assert_eq(body(yard, civilian(0)).layer, layer);
        yard_run(yard, 8);
        cr_assert(body(yard, civilian(0)).layer == 0 && body(yard, civilian(0)).health == 100);
        cr_assert_gt(body(yard, civilian(0)).x, 300);
        cr_assert(body(yard, pedestrian(0)).layer == layer && body(yard, pedestrian(0)).x > 50);
        yard_close(yard);
    }
}

Test(layers, a_car_that_passes_a_ramp_or_goes_beneath_stays_on_the_ground) {
    Yard *yard = crossing_on(1);
    add(yard, civilian(0), vec(1.75F, -20), 90, 8);
    add(yard, civilian(1), vec(10.25F, 20), -90, 8);
    drive(yard, civilian(0), 0.2F, 0);
    drive(yard, civilian(1), 0.2F, 0);
    for (int tick = 0; tick < 150; tick++) {
        yard_step(yard);
        MUST(body(yard, civilian(0)).layer == 0 && body(yard, civilian(1)).layer == 0, "lifted at tick %d",
             tick);
    }
    yard_close(yard);
}

Test(layers, a_street_under_the_very_end_of_a_bridge_lifts_no_one) {
    Yard *yard = yard_open(
        "map: {spawns: [[0, 9]], roads: [{points: [[-99, 0], [0, 0]]}, {points: [[0, 0], [14, 0]], layer: 1},"
        " {points: [[14, 0], [99, 0]]}, {points: [[6, -99], [6, 99]]}]}");
    add(yard, civilian(0), vec(4.25F, 20), -90, 10);
    add(yard, civilian(1), vec(-40, -1.75F), 0, 10);
    drive(yard, civilian(0), 0.2F, 0);
    drive(yard, civilian(1), 0.2F, 0);
    for (int tick = 0; tick < 135; tick++) {
        yard_step(yard);
        MUST(body(yard, civilian(0)).layer == 0, "lifted at tick %d", tick);
    }
    cr_assert_eq(body(yard, civilian(1)).layer, 1);
    yard_close(yard);
}

Test(layers, cars_on_either_side_of_a_ramp_collide) {
    Yard *yard = crossing_on(1);
    add_on_layer(yard, civilian(0), vec(3, -1.75F), 0, 0, 1);
    add(yard, civilian(1), vec(-8, -1.75F), 0, 15);
    for (int tick = 0; tick < 60; tick++) {
        yard_step(yard);
        MUST(body(yard, civilian(0)).x - body(yard, civilian(1)).x > 4.4F, "they overlap at tick %d", tick);
    }
    yard_close(yard);
}

Test(layers, a_parapet_keeps_a_car_on_its_bridge) {
    Yard *yard = crossing_on(1);
    add_on_layer(yard, civilian(0), vec(30, 0), 40, 35, 1);
    drive(yard, civilian(0), 1, 0);
    for (int tick = 0; tick < 45; tick++) {
        yard_step(yard);
        MUST(body(yard, civilian(0)).y < 5.01F && body(yard, civilian(0)).layer == 1, "it fell at tick %d",
             tick);
    }
    yard_close(yard);
}

Test(layers, a_car_may_cut_the_corner_from_a_ramp_onto_the_next_road) {
    Yard *yard = yard_open(
        "map: {spawns: [[0, 9]], roads: [{points: [[-99, 0], [0, 0]], layer: 1}, {points: [[0, 0], [0, 3]]},"
        " {points: [[0, 3], [-12, 3]]}, {points: [[-12, 3], [-12, 99]]}]}");
    add_on_layer(yard, civilian(0), vec(-12, 0), 90, 8, 1);
    drive(yard, civilian(0), 0.2F, 0);
    yard_run(yard, 3);
    cr_assert(body(yard, civilian(0)).layer == 0 && body(yard, civilian(0)).y > 20);
    yard_close(yard);
}

Test(layers, a_slip_road_lifts_only_the_car_that_takes_it) {
    Yard *yard = yard_open("map: {spawns: [[0, -55]], roads: [{points: [[-200, 0], [0, 0], [400, 0]]}, "
                           "{points: [[0, 0], [400, -70]], layer: 1}]}");
    add(yard, civilian(0), vec(-50, -1.75F), 0, 20);
    add(yard, civilian(1), vec(-10, 0), -9.93F, 20);
    drive(yard, civilian(0), 0.2F, 0);
    drive(yard, civilian(1), 0.2F, 0);
    yard_run(yard, 8);
    cr_assert(body(yard, civilian(0)).layer == 0 && body(yard, civilian(1)).layer == 1);
    cr_assert_float_eq(body(yard, civilian(0)).y, -1.75, 0.01);
    yard_close(yard);
}

Test(layers, bullets_and_doors_keep_to_one_layer) {
    Yard *yard = crossing_on(1);
    add(yard, player(0), vec(25, 3), 0, 0);
    add_on_layer(yard, civilian(0), vec(25, 0), 0, 0, 1);
    act(yard, player(0), ACTION_ENTER | ACTION_SHOOT, civilian(0));
    cr_assert(count_of(yard, EVENT_ENTERED) == 0 && last_of(yard, EVENT_SHOT).d == 0);
    yard_close(yard);
}

// The street turns west into the ramp, and the person leaves its corner to the east.
Test(layers, a_person_behind_the_mouth_of_a_ramp_stays_on_the_ground) {
    for (int layer = -1; layer <= 1; layer += 2) {
        Yard *yard = yard_open("map: {spawns: [[9, -50]], roads: [{points: [[0, -99], [0, 0]]}, {points: "
                               "[[0, 0], [-99, 0]], layer: %d}]}",
                               layer);
        add(yard, pedestrian(0), vec(0.5F, 0), 0, 0);
        control(yard, (ControlsRow){.id = pedestrian(0), .stick_x = 1});
        yard_run(yard, 4);
        cr_assert(body(yard, pedestrian(0)).layer == 0 && body(yard, pedestrian(0)).x > 20);
        yard_close(yard);
    }
}

// A slip road joins the bridge 3 m past its foot, and passes over the street that leads there.
Test(layers, a_person_on_a_branch_just_past_a_ramp_does_not_drop_to_the_street) {
    Yard *yard =
        yard_open("map: {spawns: [[-50, 9]], roads: [{points: [[-99, 0], [0, 0]]}, {points: [[0, 0], [3, "
                  "0]], layer: 1},"
                  " {points: [[3, 0], [99, 0]], layer: 1}, {points: [[3, 0], [-37, 30]], layer: 1}]}");
    add(yard, pedestrian(0), vec(-9, 0), 0, 0);
    control(yard, (ControlsRow){.id = pedestrian(0), .stick_x = 1});
    yard_run(yard, 2);
    control(yard, (ControlsRow){.id = pedestrian(0), .stick_x = -0.8F, .stick_y = 0.6F});
    yard_run(yard, 4);
    cr_assert(body(yard, pedestrian(0)).layer == 1 && body(yard, pedestrian(0)).y > 10);
    yard_close(yard);
}
