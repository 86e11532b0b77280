// Requests, strips and garages.
#include "tests/services/sim/yard.h"

static RefusalCause refusal_of(Yard *yard, Role role, RequestsRow request) {
    uint32_t before = count_of(yard, EVENT_REFUSED);
    ask(yard, role, request);
    yard_step(yard);
    cr_assert_eq(count_of(yard, EVENT_REFUSED), before + 1);
    return last_of(yard, EVENT_REFUSED).kind;
}

static Yard *player_in_a_car(const char *map, float speed) {
    Yard *yard = yard_open("%s", map);
    add_aboard(yard, player(0), own_car(0));
    add(yard, own_car(0), vec(0, 0), 0, speed);
    yard_step(yard);
    return yard;
}

Test(requests, a_new_body_shows_unmoved) {
    Yard *yard = player_in_a_car(OPEN_GROUND "\ntick_rate: 5", 20);
    BodiesRow car = body(yard, own_car(0));
    cr_assert(car.x == 0 && car.vx == 20 && car.link == player(0) && car.health == 100);
    cr_assert_eq(last_of(yard, EVENT_JOINED).actor, player(0));
    cr_assert_eq(pockets_of(yard, player(0)).money, 1000);
    yard_close(yard);
}

Test(requests, each_refusal_names_its_cause) {
    Yard *yard = player_in_a_car(THIN_WALL, 0);
    RequestsRow car = {.type = REQUEST_ADD, .id = civilian(0), .kind = BODY_CAR, .x = 4};
    cr_assert_eq(refusal_of(yard, ROLE_NPC, car), REFUSED_BLOCKED);
    car.x = 48;
    cr_assert_eq(refusal_of(yard, ROLE_NPC, car), REFUSED_BLOCKED);
    car.x = 20;
    cr_assert_eq(refusal_of(yard, ROLE_POLICE, car), REFUSED_FORBIDDEN);
    car.id = own_car(0);
    cr_assert_eq(refusal_of(yard, ROLE_PLAYERS, car), REFUSED_OCCUPIED);
    cr_assert_eq(refusal_of(yard, ROLE_PLAYERS, (RequestsRow){.type = REQUEST_ADD, .id = player(8)}),
                 REFUSED_FORBIDDEN);
    cr_assert_eq(refusal_of(yard, ROLE_PLAYERS, (RequestsRow){.type = REQUEST_REMOVE, .id = own_car(0)}),
                 REFUSED_OCCUPIED);
    cr_assert_eq(refusal_of(yard, ROLE_NPC, (RequestsRow){.type = REQUEST_REMOVE, .id = civilian(3)}),
                 REFUSED_UNKNOWN);
    cr_assert_eq(refusal_of(yard, ROLE_POLICE, (RequestsRow){.type = REQUEST_TELEPORT, .id = player(0)}),
                 REFUSED_FORBIDDEN);
    cr_assert_eq(refusal_of(yard, ROLE_POLICE, (RequestsRow){.type = REQUEST_RESPAWN, .id = player(0)}),
                 REFUSED_FORBIDDEN);
    cr_assert_eq(refusal_of(yard, ROLE_PLAYERS, (RequestsRow){.type = REQUEST_ARREST, .id = player(0)}),
                 REFUSED_FORBIDDEN);
    cr_assert_eq(refusal_of(yard, ROLE_POLICE, (RequestsRow){.type = REQUEST_LIFT_STRIP, .id = 1}),
                 REFUSED_UNKNOWN);
    cr_assert_eq(yard->world->bodies.count, 2);
    yard_close(yard);
}

Test(requests, of_many_who_want_one_place_the_lowest_id_gets_it) {
    Yard *yard = yard_open(OPEN_GROUND);
    for (uint32_t index = 400; index-- > 0;) {
        add(yard, civilian(index), vec(10 * (float)(index % 200), 0), 0, 0);
    }
    yard_step(yard);
    cr_assert(yard->world->bodies.count == 200 && exists(yard, civilian(199)));
    yard_close(yard);
}

Test(requests, an_arrest_puts_the_player_on_foot_at_the_spawn_and_money_stops_at_nothing) {
    Yard *yard = player_in_a_car(OPEN_GROUND, 20);
    RequestsRow arrest = {.type = REQUEST_ARREST,
                          .id = player(0),
                          .kind = ARREST_CAR,
                          .flags = 3,
                          .amount = 400,
                          .x = 90,
                          .y = 7};
    yard->world->bodies.health[1] = 30;
    ask(yard, ROLE_POLICE, arrest);
    control(yard, (ControlsRow){.id = player(0), .stick_y = 1});
    yard_step(yard);
    BodiesRow person = body(yard, player(0));
    cr_assert(person.x == 90 && person.y == 7 && person.link == NO_ID && person.health == 100 &&
              person.vx == 0);
    cr_assert(body(yard, own_car(0)).link == NO_ID && body(yard, own_car(0)).flags == 0);
    EventsRow event = last_of(yard, EVENT_ARREST);
    cr_assert(event.kind == ARREST_CAR && event.x == 0 && event.a == 90 && event.c == 3 && event.d == 400);
    cr_assert_eq(pockets_of(yard, player(0)).money, 600);
    ask(yard, ROLE_POLICE, arrest);
    ask(yard, ROLE_POLICE, arrest);
    yard_step(yard);
    cr_assert_eq(pockets_of(yard, player(0)).money, 0);
    yard_close(yard);
}

Test(requests, a_teleport_takes_the_car_along_and_never_ends_in_a_building) {
    Yard *yard = player_in_a_car("map: {spawns: [[0, -55]], roads: [{points: [[0, 0], [9, 0]]}], buildings: "
                                 "[[[100, 0], [160, 0], [160, 60], [100, 60]]]}",
                                 20);
    ask(yard, ROLE_PLAYERS, (RequestsRow){.type = REQUEST_TELEPORT, .id = player(0), .x = -70, .y = 30});
    yard_step(yard);
    cr_assert(body(yard, own_car(0)).x == -70 && last_of(yard, EVENT_TELEPORTED).x == -70);
    ask(yard, ROLE_PLAYERS, (RequestsRow){.type = REQUEST_TELEPORT, .id = player(0), .x = 110, .y = 30});
    yard_step(yard);
    cr_assert_float_eq(body(yard, player(0)).x, 96.5, 1.25);
    yard_close(yard);
}

Test(requests, a_newcomer_inherits_nothing_from_the_last_player_in_the_slot) {
    Yard *yard = yard_open(OPEN_GROUND);
    add(yard, civilian(0), vec(0, 0), 0, 0);
    for (uint32_t visit = 1; visit <= 2; visit++) {
        add(yard, player(0), vec(0, 3), 0, 0);
        act(yard, player(0), ACTION_ENTER | ACTION_SHOOT, NO_ID);
        cr_assert(count_of(yard, EVENT_ENTERED) == visit && last_of(yard, EVENT_ENTERED).a == 1);
        cr_assert(count_of(yard, EVENT_SHOT) == visit && pockets_of(yard, player(0)).loaded == 16);
        ask(yard, ROLE_PLAYERS, (RequestsRow){.type = REQUEST_REMOVE, .id = player(0)});
        yard_step(yard);
        cr_assert(count_of(yard, EVENT_LEFT) == visit && body(yard, civilian(0)).link == NO_ID);
    }
    yard_close(yard);
}

Test(requests, a_thousand_units_come_and_go_and_leave_nothing_behind) {
    Yard *yard = player_in_a_car(OPEN_GROUND, 0);
    yard->hosted.frame.tick = 1;
    yard_run(yard, 1);
    uint64_t before = hosted_hash(&yard->hosted);
    for (uint32_t unit = 1; unit <= 1000; unit++) {
        add(yard, police_car(unit), vec(30, 0), 0, 5);
        add_aboard(yard, officer(2 * unit), police_car(unit));
        add_aboard(yard, officer(2 * unit + 1), police_car(unit));
        ask(yard, ROLE_POLICE, (RequestsRow){.type = REQUEST_LAY_STRIP, .id = unit, .x = 99, .amount = 3});
        yard_step(yard);
        MUST(yard->world->bodies.count == 5 && yard->world->strips.count == 1, "unit %u did not come", unit);
        ask(yard, ROLE_POLICE, (RequestsRow){.type = REQUEST_REMOVE, .id = police_car(unit)});
        ask(yard, ROLE_POLICE, (RequestsRow){.type = REQUEST_REMOVE, .id = officer(2 * unit)});
        ask(yard, ROLE_POLICE, (RequestsRow){.type = REQUEST_REMOVE, .id = officer(2 * unit + 1)});
        ask(yard, ROLE_POLICE, (RequestsRow){.type = REQUEST_LIFT_STRIP, .id = unit});
        yard_step(yard);
    }
    yard_step(yard);
    cr_assert_eq(hosted_hash(&yard->hosted), before);
    cr_assert(count_of(yard, EVENT_STRIP_REMOVED) == 1000 && count_of(yard, EVENT_REFUSED) == 0);
    yard_close(yard);
}

Test(requests, the_sim_goes_on_from_public_tables_alone) {
    Yard *yard = player_in_a_car(OPEN_GROUND, 10);
    ask(yard, ROLE_POLICE, (RequestsRow){.type = REQUEST_LAY_STRIP, .id = 1, .x = 9, .amount = 3});
    yard_step(yard);
    yard_restore(yard, true);
    drive(yard, player(0), 1, 0);
    yard_run(yard, 1);
    cr_assert_eq(last_of(yard, EVENT_PUNCTURE).player, 0);
    yard_close(yard);
}

// A car for each speed and phase of the tick, side by side, each with a strip of its own.
static void cross_strips(int tick_rate, float degrees) {
    Yard *yard = yard_open(OPEN_GROUND "\ntick_rate: %d", tick_rate);
    Vec2 heading = vec_from_angle(degrees * RADIANS_PER_DEGREE);
    uint32_t count = 0;
    for (int speed = 5; speed <= 60; speed++) {
        for (int phase = 0; phase < 5; phase++, count++) {
            Vec2 at = vec_scale(vec_left(heading), 10 * (float)count);
            add(yard, civilian(count), vec_along(at, heading, -3 - 0.41F * (float)phase), degrees,
                (float)speed);
            drive(yard, civilian(count), 1, 0);
            ask(yard, ROLE_POLICE,
                (RequestsRow){.type = REQUEST_LAY_STRIP,
                              .id = count + 1,
                              .x = at.x,
                              .y = at.y,
                              .heading_x = heading.x,
                              .heading_y = heading.y,
                              .amount = 3.5F,
                              .other = player(1)});
        }
    }
    yard_run(yard, 3);
    cr_assert_eq(count_of(yard, EVENT_PUNCTURE), count, "at %d ticks a second", tick_rate);
    cr_assert_eq(last_of(yard, EVENT_STRIP_LAID).player, 1);
    cr_assert_float_eq(last_of(yard, EVENT_STRIP_LAID).a, degrees, 0.01);
    yard_close(yard);
}

Test(strips, a_strip_punctures_once_at_every_speed_and_phase) {
    cross_strips(30, 0);
    cross_strips(30, 37);
    cross_strips(5, 90);
    cross_strips(10, -135);
}

Test(strips, a_strip_spares_a_car_that_steers_round_it_or_passes_overhead) {
    Yard *yard = yard_open("map: {spawns: [[0, -55]], roads: [{points: [[-99, 0], [99, 0]], layer: 1}]}");
    ask(yard, ROLE_POLICE, (RequestsRow){.type = REQUEST_LAY_STRIP, .id = 1, .heading_x = 1, .amount = 3.5F});
    add(yard, civilian(0), vec(-10, 4.5F), 0, 30);
    add(yard, civilian(1), vec(-10, -4.3F), 0, 30);
    add_on_layer(yard, civilian(2), vec(-10, 0), 0, 30, 1);
    yard_run(yard, 1);
    cr_assert(count_of(yard, EVENT_PUNCTURE) == 1 && last_of(yard, EVENT_PUNCTURE).target == civilian(1));
    yard_close(yard);
}

#define GARAGE \
    "map: {spawns: [[0, -55]], roads: [{points: [[-99, 0], [99, 0]]}], garages: [{at: [20, 0], radius: 8}]}"

Test(garages, a_car_that_stops_in_a_garage_is_repainted_once_a_visit) {
    Yard *yard = player_in_a_car(GARAGE, 19);
    yard_run(yard, 10);
    cr_assert(count_of(yard, EVENT_GARAGE_ENTERED) == 1 && count_of(yard, EVENT_REPAINTED) == 1);
    cr_assert(body(yard, own_car(0)).flags & BODY_IN_GARAGE);
    drive(yard, player(0), 1, 0);
    yard_run(yard, 3);
    cr_assert_not(body(yard, own_car(0)).flags & BODY_IN_GARAGE);
    yard_close(yard);
}

Test(garages, to_drive_through_is_no_respray) {
    Yard *yard = player_in_a_car(GARAGE, 15);
    drive(yard, player(0), 1, 0);
    yard_run(yard, 3);
    cr_assert(count_of(yard, EVENT_GARAGE_ENTERED) == 1 && count_of(yard, EVENT_REPAINTED) == 0);
    yard_close(yard);
}
