// People: on foot, in seats, and armed.
#include "tests/services/sim/yard.h"

static Yard *player_beside(Id car, float speed) {
    Yard *yard = yard_open(THIN_WALL);
    add(yard, player(0), vec(0, 3), 0, 0);
    add(yard, car, vec(0, 0), 0, speed);
    yard_step(yard);
    return yard;
}

Test(people, the_stick_is_a_velocity_up_to_running_speed) {
    Yard *yard = player_beside(civilian(0), 0);
    Vec2 stick = person_stick_for_velocity(&yard->world->model, vec(0, 1.4F));
    control(yard, (ControlsRow){.id = player(0), .stick_x = stick.x, .stick_y = stick.y});
    yard_run(yard, 0.2);
    cr_assert_float_eq(body(yard, player(0)).vy, 1.4, 1e-4);
    control(yard, (ControlsRow){.id = player(0), .stick_x = -50, .stick_y = 50});
    yard_run(yard, 0.3);
    cr_assert_float_eq(speed_of(yard, player(0)), 6, 1e-4);
    control(yard, (ControlsRow){.id = player(0)});
    yard_run(yard, 0.2);
    cr_assert_eq(speed_of(yard, player(0)), 0);
    cr_assert_float_eq(degrees_of(yard, player(0)), 135, 0.01);
    yard_close(yard);
}

Test(people, a_car_is_stolen_once_and_ones_own_never) {
    Yard *yard = player_beside(civilian(0), 0);
    act(yard, player(0), ACTION_ENTER, civilian(0));
    EventsRow entered = last_of(yard, EVENT_ENTERED);
    cr_assert(entered.a == 1 && entered.b == 1 && entered.player == 0);
    cr_assert_eq(body(yard, civilian(0)).flags, BODY_OCCUPIED);
    act(yard, player(0), ACTION_EXIT, NO_ID);
    cr_assert_eq(body(yard, civilian(0)).flags, 0);
    cr_assert_float_eq(body(yard, player(0)).y, 1.45, 0.01, "a driver gets out on the left");
    act(yard, player(0), ACTION_ENTER, NO_ID);
    cr_assert(count_of(yard, EVENT_ENTERED) == 2 && last_of(yard, EVENT_ENTERED).a == 0);
    yard_close(yard);
    yard = player_beside(own_car(0), 0);
    act(yard, player(0), ACTION_ENTER, NO_ID);
    cr_assert_eq(last_of(yard, EVENT_ENTERED).a, 0);
    yard_close(yard);
}

Test(people, a_hijacker_throws_the_driver_out) {
    Yard *yard = player_beside(police_car(0), 0);
    add_aboard(yard, officer(0), police_car(0));
    act(yard, player(0), ACTION_ENTER, police_car(0));
    cr_assert_eq(body(yard, police_car(0)).link, player(0));
    cr_assert_eq(body(yard, officer(0)).link, NO_ID);
    cr_assert_eq(last_of(yard, EVENT_EXITED).actor, officer(0));
    yard_close(yard);
}

Test(people, no_one_gets_into_a_car_that_is_fast_far_wrecked_or_behind_a_wall) {
    Yard *yard = player_beside(civilian(0), 8);
    add(yard, player(1), vec(0, 50), 0, 0);
    add(yard, civilian(1), vec(0, 54.1F), 0, 0);
    add(yard, player(2), vec(0, 100), 0, 0);
    add(yard, civilian(2), vec(0, 103), 0, 0);
    add(yard, player(3), vec(49, 0), 0, 0);
    add(yard, civilian(3), vec(52, 0), 90, 0);
    yard_step(yard);
    yard->world->bodies.flags[body_row(&yard->world->bodies, civilian(2))] = BODY_DOWN;
    for (uint32_t number = 0; number < 4; number++) {
        act(yard, player(number), ACTION_ENTER, civilian(number));
    }
    cr_assert_eq(count_of(yard, EVENT_ENTERED), 0);
    yard_close(yard);
}

Test(people, a_car_takes_three_passengers_and_one_may_move_to_an_empty_wheel) {
    Yard *yard = player_beside(own_car(0), 0);
    act(yard, player(0), ACTION_ENTER, NO_ID);
    for (uint32_t number = 1; number <= 4; number++) {
        add(yard, player(number), vec(0, -2), 0, 0);
        act(yard, player(number), ACTION_RIDE, own_car(0));
        cr_assert_eq(body(yard, player(number)).link, number < 4 ? own_car(0) : NO_ID);
    }
    cr_assert_eq(last_of(yard, EVENT_ENTERED).a, 0, "to ride is no theft");
    act(yard, player(0), ACTION_EXIT, NO_ID);
    cr_assert(body(yard, own_car(0)).link == NO_ID && (body(yard, own_car(0)).flags & BODY_OCCUPIED));
    act(yard, player(2), ACTION_ENTER, NO_ID);
    cr_assert_eq(body(yard, own_car(0)).link, player(2));
    yard_close(yard);
}

Test(people, a_door_never_opens_into_or_through_a_wall) {
    Yard *yard = yard_open(THIN_WALL);
    add(yard, own_car(0), vec(49.09F, 0), -90, 0);
    add_aboard(yard, player(0), own_car(0));
    act(yard, player(0), ACTION_EXIT, NO_ID);
    cr_assert(body(yard, player(0)).link == NO_ID && body(yard, player(0)).x < 48);
    yard_close(yard);
}

Test(people, punches_reach_the_nearest_and_kill_in_the_end) {
    Yard *yard = yard_open(THIN_WALL);
    add(yard, player(0), vec(49.5F, 0), 0, 0);
    add(yard, pedestrian(0), vec(50.6F, 0), 0, 0);
    add(yard, pedestrian(1), vec(49.5F, 1.5F), 0, 0);
    add(yard, pedestrian(2), vec(49.5F, -1.9F), 0, 0);
    control(yard, (ControlsRow){.id = player(0), .actions = ACTION_PUNCH});
    yard_run(yard, 1);
    cr_assert_eq(body(yard, pedestrian(1)).health, 80);
    yard_run(yard, 9);
    cr_assert_eq(count_of(yard, EVENT_PUNCH), 10, "not through the wall, out of reach, or at the dead");
    cr_assert(last_of(yard, EVENT_DOWN).kind == HARM_PUNCH && last_of(yard, EVENT_DOWN).a == 1);
    yard_close(yard);
}

Test(people, a_pistol_has_seventeen_rounds_and_thirty_four_spare) {
    Yard *yard = yard_open(OPEN_GROUND);
    add(yard, officer(0), vec(0, 0), 0, 0);
    control(yard, (ControlsRow){.id = officer(0), .actions = ACTION_SHOOT});
    yard_step(yard);
    cr_assert(pockets_of(yard, officer(0)).loaded == 16 && pockets_of(yard, officer(0)).spare == 34);
    yard_run(yard, 9.9);
    cr_assert_eq(count_of(yard, EVENT_SHOT), 17, "then it reloads");
    yard_run(yard, 0.2);
    cr_assert_eq(count_of(yard, EVENT_SHOT), 18);
    yard_run(yard, 40);
    cr_assert_eq(count_of(yard, EVENT_SHOT), 51);
    cr_assert_eq(pockets_of(yard, officer(0)).loaded + pockets_of(yard, officer(0)).spare, 0);
    yard_close(yard);
}

// Of 300 shots by an officer at x = 40, at a player who is held in place.
static uint32_t hits_at(float x, float speed) {
    Yard *yard = yard_open(THIN_WALL);
    yard->world->settings.pistol_interval = yard->world->settings.pistol_damage = 0;
    yard->world->settings.loaded_rounds = 300;
    add(yard, officer(0), vec(40, 0), 90, 0);
    add(yard, player(0), vec(x, 0), 0, 0);
    control(yard, (ControlsRow){.id = officer(0), .actions = ACTION_SHOOT, .target = player(0)});
    uint32_t hits = 0;
    for (int shot = 0; shot < 300; shot++) {
        yard_step(yard);
        hits += last_of(yard, EVENT_SHOT).d != 0;
        yard->world->bodies.y[0] = 0;
        yard->world->bodies.vy[0] = speed;
    }
    cr_assert(last_of(yard, EVENT_SHOT).c == 1 && last_of(yard, EVENT_SHOT).player == 0);
    yard_close(yard);
    return hits;
}

Test(people, aim_worsens_with_range_and_speed_and_walls_stop_bullets) {
    uint32_t middle = hits_at(25, 0);
    cr_assert_eq(hits_at(37, 0), 300);
    cr_assert(middle < 250 && hits_at(6, 0) < middle - 50 && hits_at(6, 0) > 50);
    cr_assert_lt(hits_at(25, 6), middle - 30);
    cr_assert_eq(hits_at(4, 0), 0, "out of range");
    cr_assert_eq(hits_at(52, 0), 0, "behind the wall");
}

Test(people, ten_hits_kill_and_a_bystander_takes_the_bullet) {
    Yard *yard = yard_open(OPEN_GROUND);
    add(yard, player(0), vec(0, 0), 0, 0);
    add(yard, pedestrian(0), vec(2, 0), 0, 0);
    add(yard, pedestrian(1), vec(4, 0), 0, 0);
    control(yard, (ControlsRow){.id = player(0), .actions = ACTION_SHOOT, .target = pedestrian(1)});
    yard_run(yard, 5.2);
    cr_assert_eq(body(yard, pedestrian(0)).health, 0);
    cr_assert_eq(body(yard, pedestrian(1)).health, 90);
    cr_assert(last_of(yard, EVENT_DOWN).actor == player(0) && last_of(yard, EVENT_DOWN).kind == HARM_SHOT);
    yard_close(yard);
}

Test(people, shots_reach_the_people_in_a_car) {
    Yard *yard = yard_open(OPEN_GROUND);
    add(yard, own_car(0), vec(0, 0), 0, 0);
    add_aboard(yard, player(0), own_car(0));
    add(yard, officer(0), vec(0, 6), 0, 0);
    control(yard, (ControlsRow){.id = officer(0), .actions = ACTION_SHOOT, .target = player(0)});
    yard_run(yard, 25);
    cr_assert(last_of(yard, EVENT_DOWN).actor == officer(0) && last_of(yard, EVENT_DOWN).kind == HARM_SHOT);
    cr_assert_eq(body(yard, player(0)).link, NO_ID);
    cr_assert_lt(body(yard, own_car(0)).health, 100);
    yard_close(yard);
}
