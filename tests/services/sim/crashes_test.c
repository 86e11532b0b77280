// Collisions, and what comes of them.
#include "tests/services/sim/yard.h"

static void add_driven(Yard *yard, Id driver, Vec2 at, float degrees, float speed) {
    Id car = car_id(id_owner(driver), id_slot(driver), 0);
    add(yard, car, at, degrees, speed);
    add_aboard(yard, driver, car);
    drive(yard, driver, 0, 0);
}

Test(crashes, nothing_passes_a_thin_wall_at_any_speed_angle_or_tick_rate) {
    const int rates[] = {5, 10, 30, 120};
    for (int rate = 0; rate < 4; rate++) {
        Yard *yard = yard_open(THIN_WALL "\ntick_rate: %d", rates[rate]);
        for (uint32_t index = 0; index < 20; index++) {
            float y = 18 * (float)index - 190;
            add(yard, civilian(index), vec(44 - 0.37F * (float)index, y), (float)(index % 5) * 15 - 30,
                5 + 5 * (float)index);
            drive(yard, civilian(index), 1, 0);
            add(yard, pedestrian(index), vec(49, y + 9), 0, 5 * (float)index);
            control(yard, (ControlsRow){.id = pedestrian(index), .stick_x = 1});
        }
        for (int tick = 0; tick < 2 * rates[rate] + 1; tick++) {
            yard_step(yard);
            for (uint32_t row = 0; row < 40; row++) {
                Box box = world_box(yard->world, row);
                float east = box.centre.x + (row < 20 ? box_reach(box, vec(1, 0)) : PERSON_RADIUS);
                MUST(east < 50.03F || fabsf(box.centre.y) > 197, "row %u reaches x = %g at %d Hz", row, east,
                     rates[rate]);
            }
        }
        yard_close(yard);
    }
}

Test(crashes, cars_that_meet_head_on_never_swap_sides) {
    Yard *yard = yard_open(OPEN_GROUND);
    for (uint32_t pair = 0; pair < 60; pair++) {
        uint32_t tens = 1 + pair / 6;
        add(yard, civilian(2 * pair), vec(-6 - 0.31F * (float)(pair % 6), 20 * (float)pair), 0,
            10 * (float)tens);
        add(yard, civilian(2 * pair + 1), vec(6, 20 * (float)pair), 180, 10 * (float)tens);
    }
    for (int tick = 0; tick < 30; tick++) {
        yard_step(yard);
        for (uint32_t pair = 0; pair < 60; pair++) {
            float gap = body(yard, civilian(2 * pair + 1)).x - body(yard, civilian(2 * pair)).x;
            MUST(gap > 2 * CAR_HALF_LENGTH - 0.05F, "pair %u is %g m apart", pair, gap);
        }
    }
    yard_close(yard);
}

static float turn_after_a_ram_at(float x) {
    Yard *yard = yard_open(OPEN_GROUND);
    add(yard, civilian(0), vec(0, 0), 0, 0);
    add_driven(yard, officer(0), vec(x, -8), 90, 15);
    yard_run(yard, 3);
    float degrees = degrees_of(yard, civilian(0));
    yard_close(yard);
    return degrees;
}

Test(crashes, an_off_centre_ram_spins_a_car_and_a_square_one_does_not) {
    cr_assert_float_eq(turn_after_a_ram_at(0), 0, 2);
    cr_assert_gt(turn_after_a_ram_at(2), 45);
    cr_assert_lt(turn_after_a_ram_at(-2), -45);
}

Test(crashes, momentum_is_kept_and_energy_is_lost) {
    Yard *yard = yard_open(OPEN_GROUND);
    add_driven(yard, officer(0), vec(0, 0), 0, 20);
    add(yard, civilian(0), vec(4.8F, 0), 0, 0);
    drive(yard, civilian(0), 0, 0);
    yard_step(yard);
    yard_step(yard);
    float rammer = body(yard, police_car(0)).vx, rammed = body(yard, civilian(0)).vx;
    cr_assert_float_eq((1700 * rammer + 1400 * rammed) / 1700, 20, 0.05);
    cr_assert_float_eq(rammed - rammer, 0.2 * 20, 0.05);
    yard_close(yard);
}

Test(crashes, a_contact_is_reported_once_with_each_closing_speed) {
    Yard *yard = yard_open(OPEN_GROUND);
    add_driven(yard, player(2), vec(0, 0), 0, 5);
    add_driven(yard, officer(0), vec(-5, 0), 0, 11);
    drive(yard, officer(0), 1, 0);
    yard_run(yard, 0.5);
    cr_assert_eq(count_of(yard, EVENT_COLLISION), 1);
    EventsRow event = last_of(yard, EVENT_COLLISION);
    cr_assert(event.actor == own_car(2) && event.target == police_car(0) && event.player == 2);
    cr_assert_float_eq(event.a, -5, 0.2);
    cr_assert_float_eq(event.b, 11.3, 0.2);
    yard_run(yard, 2);
    uint32_t before = count_of(yard, EVENT_COLLISION);
    yard_run(yard, 3);
    cr_assert_gt(speed_of(yard, own_car(2)), 12, "it is being pushed");
    cr_assert_eq(count_of(yard, EVENT_COLLISION), before, "which is one long contact");
    yard_close(yard);
}

Test(crashes, traffic_crashes_in_silence_but_takes_damage) {
    Yard *yard = yard_open(OPEN_GROUND);
    add(yard, civilian(0), vec(0, 0), 0, 25);
    add(yard, civilian(1), vec(6, 0), 0, 0);
    yard_run(yard, 1);
    cr_assert_eq(count_of(yard, EVENT_COLLISION), 0);
    cr_assert_lt(body(yard, civilian(1)).health, 90);
    yard_close(yard);
}

Test(crashes, a_car_slides_along_a_wall_past_its_joints) {
    Yard *yard = yard_open("map: {spawns: [[0, -55]], roads: [{points: [[0, -50], [99, -50]]}], buildings: "
                           "[[[0, 0], [20, 0], [20, 9], [0, 9]],"
                           " [[20, 0], [40, 0], [40, 9], [20, 9]], [[40, 0], [90, 0], [90, 9], [40, 9]]]}");
    for (uint32_t run = 0; run < 100; run++) {
        add(yard, civilian(run), vec(5 + 0.15F * (float)run, -1.3F), (float)(run % 9), 15);
        drive(yard, civilian(run), 1, 0.1F);
        yard_run(yard, 3);
        MUST(body(yard, civilian(run)).x > 50 && body(yard, civilian(run)).health > 95, "run %u caught", run);
        ask(yard, ROLE_NPC, (RequestsRow){.type = REQUEST_REMOVE, .id = civilian(run)});
    }
    yard_close(yard);
}

Test(crashes, a_wreck_puts_its_people_out_knocked_down_by_whoever_wrecked_it) {
    Yard *yard = yard_open(OPEN_GROUND);
    add_driven(yard, player(1), vec(0, 0), 0, 0);
    add_aboard(yard, player(2), own_car(1));
    add_driven(yard, officer(0), vec(0, -8), 90, 30);
    yard_step(yard);
    yard->world->bodies.health[0] = 10;
    yard_run(yard, 1);
    cr_assert(body(yard, own_car(1)).flags & BODY_DOWN);
    cr_assert_not(body(yard, own_car(1)).flags & BODY_OCCUPIED);
    cr_assert_eq(last_of(yard, EVENT_WRECKED).actor, officer(0));
    cr_assert_eq(count_of(yard, EVENT_DOWN), 2);
    cr_assert(last_of(yard, EVENT_DOWN).actor == officer(0) && last_of(yard, EVENT_DOWN).kind == HARM_WRECK);
    cr_assert((body(yard, player(1)).flags & BODY_DOWN) && body(yard, player(1)).link == NO_ID);
    yard_close(yard);
}

Test(crashes, one_who_wrecks_their_own_car_has_only_themselves_to_blame) {
    Yard *yard = yard_open(OPEN_GROUND);
    add_driven(yard, player(0), vec(0, 0), 0, 30);
    add_driven(yard, officer(0), vec(10, 0), 90, 0);
    yard_step(yard);
    yard->world->bodies.health[0] = 10;
    yard_run(yard, 1);
    cr_assert_eq(last_of(yard, EVENT_DOWN).actor, player(0));
    yard_close(yard);
}

Test(crashes, a_car_that_is_rammed_into_a_wall_blames_the_rammer) {
    Yard *yard = yard_open(THIN_WALL);
    add_driven(yard, player(0), vec(44, 0), 0, 0);
    add_driven(yard, officer(0), vec(38, 0), 0, 20);
    yard_step(yard);
    yard->world->bodies.health[0] = 48;
    yard_run(yard, 0.2);
    cr_assert_eq(count_of(yard, EVENT_WRECKED), 0);
    yard_run(yard, 1);
    cr_assert_eq(last_of(yard, EVENT_WRECKED).actor, officer(0));
    yard_close(yard);
}

static Yard *person_hit_at(float speed) {
    Yard *yard = yard_open(OPEN_GROUND);
    add_driven(yard, player(0), vec(0, 0), 0, speed);
    add(yard, pedestrian(0), vec(2.7F, 0), 0, 0);
    yard_run(yard, 0.5);
    return yard;
}

Test(crashes, a_car_knocks_a_person_down_only_at_over_four_metres_a_second) {
    Yard *slow = person_hit_at(3.9F), *fast = person_hit_at(4.2F), *deadly = person_hit_at(90);
    cr_assert_eq(count_of(slow, EVENT_DOWN), 0);
    cr_assert_gt(body(slow, pedestrian(0)).x - body(slow, own_car(0)).x, 2.55, "pushed, not passed through");
    EventsRow down = last_of(fast, EVENT_DOWN);
    cr_assert(down.actor == player(0) && down.kind == HARM_CAR && down.a == 0);
    cr_assert_eq(last_of(deadly, EVENT_DOWN).a, 1);
    yard_run(fast, 11);
    yard_run(deadly, 11);
    cr_assert_not(body(fast, pedestrian(0)).flags & BODY_DOWN, "the living get up");
    cr_assert(body(deadly, pedestrian(0)).flags & BODY_DOWN);
    yard_close(slow);
    yard_close(fast);
    yard_close(deadly);
}

Test(crashes, a_person_who_runs_into_a_parked_car_moves_neither_it_nor_through_it) {
    Yard *yard = yard_open(OPEN_GROUND);
    add(yard, civilian(0), vec(0, 0), 0, 0);
    add(yard, player(0), vec(0.5F, -4), 0, 0);
    control(yard, (ControlsRow){.id = player(0), .stick_y = 1});
    yard_run(yard, 5);
    cr_assert_float_eq(body(yard, player(0)).y, -1.25, 0.02);
    cr_assert_eq(body(yard, player(0)).health, 100);
    cr_assert_eq(vec_length(place_of(yard, civilian(0))), 0);
    yard_close(yard);
}

Test(crashes, a_person_pinned_to_a_wall_stops_a_slow_car) {
    Yard *yard = yard_open(THIN_WALL);
    add(yard, civilian(0), vec(46, 0), 0, 0);
    add(yard, pedestrian(0), vec(49, 0), 0, 0);
    drive(yard, civilian(0), 1, 0);
    yard_run(yard, 4);
    cr_assert_float_eq(body(yard, pedestrian(0)).x, 49.65, 0.03);
    cr_assert_float_eq(body(yard, civilian(0)).x, 47.05, 0.06);
    yard_close(yard);
}

Test(crashes, a_blow_passes_down_a_queue) {
    Yard *yard = yard_open(THIN_WALL);
    for (uint32_t index = 0; index < 6; index++) {
        add(yard, civilian(index), vec(47.5F - 4.7F * (float)index, 0), 0, 0);
    }
    add(yard, civilian(6), vec(10, 0), 0, 60);
    for (int tick = 0; tick < 45; tick++) {
        yard_step(yard);
        for (uint32_t index = 0; index < 6; index++) {
            float gap = vec_distance(place_of(yard, civilian(index)), place_of(yard, civilian(index + 1)));
            MUST(gap > 4.3F, "cars %u and %u are %g m apart at tick %d", index, index + 1, gap, tick);
        }
    }
    cr_assert_lt(body(yard, civilian(0)).health, 100);
    yard_close(yard);
}
