// Cars answer their controls as common/car_model.h says.
#include "tests/services/sim/yard.h"

static Yard *one_car(float speed) {
    Yard *yard = yard_open(OPEN_GROUND);
    add(yard, civilian(0), vec(0, 0), 0, speed);
    yard_step(yard);
    return yard;
}

Test(cars, the_pursuit_tune_is_quicker_and_faster) {
    Yard *yard = one_car(0);
    add(yard, police_car(0), vec(0, 10), 0, 0);
    add_aboard(yard, officer(0), police_car(0));
    ask(yard, ROLE_POLICE, (RequestsRow){.type = REQUEST_TUNE, .id = police_car(0), .flags = BODY_TUNED});
    yard_step(yard);
    drive(yard, civilian(0), 1, 0);
    drive(yard, officer(0), 1, 0);
    yard_run(yard, 2);
    cr_assert_float_eq(speed_of(yard, civilian(0)), 6.6, 0.01);
    cr_assert_float_eq(speed_of(yard, police_car(0)), 9.4, 0.01);
    yard_run(yard, 20);
    cr_assert_float_eq(speed_of(yard, civilian(0)), 40, 0.01);
    cr_assert_float_eq(speed_of(yard, police_car(0)), 48, 0.01);
    yard_close(yard);
}

Test(cars, with_no_controls_a_car_brakes_to_a_dead_stop) {
    Yard *yard = one_car(30);
    yard_run(yard, 5);
    cr_assert_eq(speed_of(yard, civilian(0)), 0);
    float promised = car_stopping_distance(&yard->world->model, 30), x = body(yard, civilian(0)).x;
    cr_assert(x <= promised && x > 0.9F * promised, "stopped after %g m", x);
    yard_close(yard);
}

Test(cars, the_throttle_against_the_roll_brakes_and_then_reverses) {
    Yard *yard = one_car(9);
    drive(yard, civilian(0), -1, 0);
    yard_run(yard, 1);
    cr_assert_float_eq(body(yard, civilian(0)).vx, 0, 0.3);
    yard_run(yard, 6);
    cr_assert_float_eq(body(yard, civilian(0)).vx, -10, 0.01);
    drive(yard, civilian(0), -1, 1);
    yard_run(yard, 0.5);
    cr_assert_lt(degrees_of(yard, civilian(0)), -10, "left lock in reverse swings the nose to the right");
    yard_close(yard);
}

Test(cars, pedals_give_the_acceleration_that_they_were_chosen_for) {
    for (int wanted = -8; wanted <= 3; wanted++) {
        Yard *yard = one_car(15);
        Pedals pedals = car_pedals_for_acceleration(&yard->world->model, 0, 15, (float)wanted);
        control(yard, (ControlsRow){.id = civilian(0), .stick_y = pedals.stick_y, .brake = pedals.brake});
        yard_run(yard, 1);
        cr_assert_float_eq(speed_of(yard, civilian(0)), 15 + wanted, 0.05);
        yard_close(yard);
    }
}

static float curvature_at_full_lock(Yard *yard, float speed) {
    control(yard, (ControlsRow){.id = civilian(0),
                                .stick_x = 1,
                                .stick_y = car_pedals_for_acceleration(
                                               &yard->world->model, body(yard, civilian(0)).flags, speed, 0)
                                               .stick_y});
    yard_run(yard, 1);
    BodiesRow car = body(yard, civilian(0));
    cr_assert_float_eq(vec_cross(vec(car.heading_x, car.heading_y), vec(car.vx, car.vy)), 0, 0.01,
                       "no slide");
    cr_assert_float_eq(speed_of(yard, civilian(0)), speed, 0.05);
    return yard->world->motions.spin[0] / speed;
}

Test(cars, full_lock_follows_the_model_at_every_speed) {
    for (int speed = 2; speed < 40; speed += 6) {
        Yard *yard = one_car((float)speed);
        float promised = car_full_curvature(&yard->world->model, 0, (float)speed);
        cr_assert_float_eq(curvature_at_full_lock(yard, (float)speed) / promised, 1, 0.01);
        yard_close(yard);
    }
}

Test(cars, a_punctured_car_has_half_its_top_speed_and_less_grip) {
    Yard *yard = one_car(40);
    yard->world->bodies.flags[0] |= BODY_PUNCTURED;
    drive(yard, civilian(0), 1, 0);
    yard_run(yard, 3);
    cr_assert_float_eq(speed_of(yard, civilian(0)), 20, 0.01);
    cr_assert_float_eq(curvature_at_full_lock(yard, 20) * 20 * 20, 6, 0.1);
    yard_close(yard);
}

Test(cars, the_handbrake_makes_a_car_slide) {
    Yard *yard = one_car(20);
    control(yard, (ControlsRow){.id = civilian(0), .stick_x = 1, .actions = ACTION_HANDBRAKE});
    yard_run(yard, 1);
    BodiesRow car = body(yard, civilian(0));
    cr_assert_lt(vec_cross(vec(car.heading_x, car.heading_y), vec(car.vx, car.vy)), -3);
    yard_close(yard);
}

Test(cars, the_tick_rate_hardly_changes_a_path) {
    Vec2 ends[4];
    const int rates[] = {30, 5, 10, 240};
    for (int index = 0; index < 4; index++) {
        Yard *yard = yard_open(OPEN_GROUND "\ntick_rate: %d", rates[index]);
        add(yard, civilian(0), vec(0, 0), 0, 10);
        drive(yard, civilian(0), 1, 0.3F);
        yard_step(yard);
        yard_run(yard, 4);
        ends[index] = place_of(yard, civilian(0));
        cr_assert_lt(vec_distance(ends[index], ends[0]), 1, "at %d ticks a second", rates[index]);
        yard_close(yard);
    }
}

Test(cars, only_its_driver_controls_a_car) {
    Yard *yard = yard_open(OPEN_GROUND);
    add(yard, own_car(0), vec(0, 0), 0, 0);
    add_aboard(yard, player(0), own_car(0));
    add_aboard(yard, player(1), own_car(0));
    add(yard, civilian(0), vec(0, 20), 0, 0);
    drive(yard, own_car(0), 1, 0);
    drive(yard, player(1), 1, 0);
    controls_add(&yard->npc_controls, (ControlsRow){.id = player(0), .stick_y = 1});
    controls_add(&yard->player_controls, (ControlsRow){.id = civilian(0), .stick_y = 1});
    yard_run(yard, 1);
    cr_assert_eq(speed_of(yard, own_car(0)), 0);
    cr_assert_eq(speed_of(yard, civilian(0)), 0);
    drive(yard, player(0), 1, 0);
    yard_run(yard, 1);
    cr_assert_gt(speed_of(yard, own_car(0)), 3);
    cr_assert_eq(body(yard, player(1)).x, body(yard, own_car(0)).x, "a passenger goes along");
    yard_close(yard);
}

Test(cars, a_siren_sounds_while_it_is_held) {
    Yard *yard = one_car(0);
    add(yard, police_car(0), vec(0, 10), 0, 0);
    add_aboard(yard, officer(0), police_car(0));
    control(yard, (ControlsRow){.id = civilian(0), .actions = ACTION_SIREN});
    act(yard, officer(0), ACTION_SIREN, NO_ID);
    cr_assert(body(yard, police_car(0)).flags & BODY_SIREN);
    cr_assert_not(body(yard, civilian(0)).flags & BODY_SIREN);
    yard_step(yard);
    cr_assert_not(body(yard, police_car(0)).flags & BODY_SIREN);
    yard_close(yard);
}
