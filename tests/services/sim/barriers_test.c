// Barriers stop cars, and nothing else.
#include "tests/services/sim/yard.h"

#include "common/city/walls.h"

#define BARRED(layer)                                                                                     \
    "map: {spawns: [[-90, 0]], barriers: [[0, 0]], roads: [{points: [[-200, 0], [200, 0]], layer: %d}]}", \
        layer

Test(barriers, no_car_passes_at_any_speed_on_any_part_of_the_road_or_any_layer) {
    for (int trial = 0; trial < 3 * 2 * 3 * 3; trial++) {
        int layer = trial % 3 - 1, across = trial / 6 % 3 - 1, pace = trial / 18;
        float side = trial / 3 % 2 ? 1 : -1;
        Yard *yard = yard_open(BARRED(layer));
        Id car = trial % 2 ? police_car(0) : own_car(0), driver = trial % 2 ? officer(0) : player(0);
        add_on_layer(yard, car, vec(9 * side, 4.5F * (float)across), side > 0 ? 180 : 0, 2 + 29 * (float)pace,
                     layer);
        add_aboard(yard, driver, car);
        drive(yard, driver, 1, 0);
        float nearest = INFINITY;
        for (int step = 0; step < 150; step++) {
            yard_step(yard);
            nearest = float_min(nearest, place_of(yard, car).x * side);
        }
        MUST(nearest > CAR_HALF_WIDTH - 0.1F && nearest < CAR_HALF_LENGTH + 1, "trial %d came to %g", trial,
             nearest);
        yard_close(yard);
    }
}

Test(barriers, a_car_passes_over_one_on_a_bridge) {
    Yard *yard = yard_open(
        "map: {spawns: [[-90, 0]], barriers: [[0, 0]], roads: [{points: [[-200, 0], [0, 0], [200, 0]]},"
        "{points: [[-200, 1], [200, 1]], layer: 1}]}");
    add_on_layer(yard, own_car(0), vec(-10, 0), 0, 30, 1);
    yard_run(yard, 1);
    cr_assert_gt(place_of(yard, own_car(0)).x, 5);
    yard_close(yard);
}

Test(barriers, people_pass_even_where_a_bridge_begins) {
    for (int layer = 0; layer <= 1; layer++) {
        Yard *yard =
            yard_open("map: {spawns: [[-90, 0]], barriers: [[0, 0]], roads: [{points: [[-200, 0], [0, 0]]},"
                      "{points: [[0, 0], [200, 0]], layer: %d}]}",
                      layer);
        add(yard, player(0), vec(-12, 1), 0, 0);
        control(yard, (ControlsRow){.id = player(0), .stick_x = 1});
        yard_run(yard, 5);
        cr_assert(place_of(yard, player(0)).x > 15 && body(yard, player(0)).layer == layer);
        yard_close(yard);
    }
}

Test(barriers, shots_and_sight_pass) {
    Yard *yard = yard_open(BARRED(0));
    add(yard, player(0), vec(-3, 0), 0, 0);
    add(yard, pedestrian(0), vec(3, 0), 0, 0);
    yard_step(yard);
    cr_assert(city_can_see(yard->world->frame->city, vec(-3, 0), 0, vec(3, 0), 0));
    for (int shot = 0; shot < 12; shot++) {
        act(yard, player(0), ACTION_SHOOT, pedestrian(0));
        yard_run(yard, 0.7);
    }
    cr_assert(body(yard, pedestrian(0)).flags & BODY_DOWN);
    yard_close(yard);
}
