// Seats and doors.
#include "services/sim/seats.h"

#include "services/sim/scratch.h"

#define DOOR_GAP (PERSON_RADIUS + 0.2F)

Occupants seats_of(SimWorld *world, uint32_t car) {
    const Bodies *bodies = &world->bodies;
    Occupants seats = {0};
    if (bodies->link[car] != NO_ID) {
        seats.rows[seats.count++] = world_link_row(world, car);
    }
    const KeyList *near = places_near(world, body_position(bodies, car), 0);
    for (size_t index = 0; index < near->count; index++) {
        uint32_t row = (uint32_t)near->items[index];
        if (bodies->link[row] == bodies->id[car] && bodies->id[row] != bodies->link[car] &&
            seats.count < CAR_SEATS) {
            seats.rows[seats.count++] = row;
        }
    }
    return seats;
}

bool seats_have_driver(const SimWorld *world, uint32_t car) {
    return world->bodies.link[car] != NO_ID || (world->bodies.flags[car] & BODY_CIVILIAN);
}

bool seats_have_room_to_ride(SimWorld *world, uint32_t car) {
    return seats_of(world, car).count - (world->bodies.link[car] != NO_ID) < CAR_SEATS - 1;
}

void seats_follow(SimWorld *world, uint32_t person, uint32_t car) {
    Bodies *bodies = &world->bodies;
    bodies->x[person] = bodies->x[car];
    bodies->y[person] = bodies->y[car];
    bodies->heading_x[person] = bodies->heading_x[car];
    bodies->heading_y[person] = bodies->heading_y[car];
    bodies->vx[person] = bodies->vx[car];
    bodies->vy[person] = bodies->vy[car];
    bodies->layer[person] = bodies->layer[car];
}

void seats_carry(SimWorld *world) {
    for (Role role = ROLE_PLAYERS; role <= ROLE_POLICE; role++) {
        Rows people = world->shop->people[role];
        for (uint32_t row = people.first; row < people.end; row++) {
            if (world->bodies.link[row] != NO_ID) {
                seats_follow(world, row, world_link_row(world, row));
            }
        }
    }
}

void seats_seat(SimWorld *world, uint32_t person, uint32_t car, bool as_driver) {
    Bodies *bodies = &world->bodies;
    bodies->link[person] = bodies->id[car];
    if (as_driver) {
        bodies->link[car] = bodies->id[person];
        bodies->flags[car] &= ~BODY_CIVILIAN;
    }
    if (bodies->kind[person] == BODY_PLAYER) {
        bodies->flags[car] |= BODY_OCCUPIED;
    }
    world->motions.ramp[person] = 0;
    seats_follow(world, person, car);
    places_note(world, person);
}

void seats_vacate(SimWorld *world, uint32_t person) {
    Bodies *bodies = &world->bodies;
    uint32_t car = roster_find(world, bodies->link[person]);
    if (car == NO_ROW) {
        return;
    }
    bodies->link[person] = NO_ID;
    if (bodies->link[car] == bodies->id[person]) {
        bodies->link[car] = NO_ID;
    }
    Occupants seats = seats_of(world, car);
    bodies->flags[car] &= ~BODY_OCCUPIED;
    for (uint32_t seat = 0; seat < seats.count; seat++) {
        bodies->flags[car] |= bodies->kind[seats.rows[seat]] == BODY_PLAYER ? BODY_OCCUPIED : 0;
    }
}

// The driver's side is the one away from the kerb. Passengers try the other first.
static bool find_door(SimWorld *world, uint32_t person, Vec2 *place) {
    static const Vec2 DOORS[] = {{0, 1},    {0, -1},    {-0.6F, 1}, {-0.6F, -1},
                                 {0.6F, 1}, {0.6F, -1}, {-1, 0},    {1, 0}};
    const Bodies *bodies = &world->bodies;
    const City *city = world->frame->city;
    bool drives = bodies->link[roster_find(world, bodies->link[person])] == bodies->id[person];
    float side = drives == (city->facts.drives_on_left[0] != 0) ? -1 : 1;
    Vec2 centre = body_position(bodies, person);
    Box box = world_box(world, person);
    for (size_t door = 0; door < COUNT_OF(DOORS); door++) {
        Vec2 offset = vec(DOORS[door].x * (CAR_HALF_LENGTH + DOOR_GAP),
                          side * DOORS[door].y * (CAR_HALF_WIDTH + DOOR_GAP));
        box.centre = vec_add(centre, vec_rotate(offset, box.heading));
        if (places_have_room(world, box, bodies->layer[person], person) &&
            (bodies->layer[person] != 0 || city_line_is_clear(city, centre, box.centre))) {
            *place = box.centre;
            return true;
        }
    }
    return false;
}

static void stand_at(SimWorld *world, uint32_t person, Vec2 place) {
    seats_vacate(world, person);
    world_put(world, person, place, world->bodies.layer[person]);
}

void seats_put_out(SimWorld *world, uint32_t person) {
    Vec2 place = body_position(&world->bodies, person);
    find_door(world, person, &place);
    stand_at(world, person, place);
}

static void report_exit(SimWorld *world, uint32_t person) {
    Id id = world->bodies.id[person];
    world_report(world, person,
                 (EventsRow){.type = EVENT_EXITED,
                             .player = id_player(id),
                             .actor = id,
                             .target = world->bodies.link[person]});
}

void seats_exit(SimWorld *world, uint32_t person) {
    Vec2 place;
    if (body_is_aboard(&world->bodies, person) && find_door(world, person, &place)) {
        report_exit(world, person);
        stand_at(world, person, place);
    }
}

void seats_throw_out(SimWorld *world, uint32_t person) {
    report_exit(world, person);
    seats_put_out(world, person);
}

static bool can_reach(const SimWorld *world, uint32_t person, uint32_t car) {
    const Bodies *bodies = &world->bodies;
    Vec2 from = body_position(bodies, person), to = body_position(bodies, car);
    return body_is_car(bodies, car) && !body_is_down(bodies, car) &&
           bodies->layer[car] == bodies->layer[person] &&
           vec_distance(from, to) <= world->model.enter_reach &&
           body_speed(bodies, car) <= world->model.enter_speed &&
           (bodies->layer[car] != 0 || city_line_is_clear(world->frame->city, from, to));
}

static uint32_t car_meant(SimWorld *world, uint32_t person, Id target) {
    if (target != NO_ID) {
        uint32_t car = body_row(&world->bodies, target);
        return car != NO_ROW && can_reach(world, person, car) ? car : NO_ROW;
    }
    return places_nearest(world, person, world->model.enter_reach, can_reach);
}

// Notes that the person has taken the car. Whether that was a theft.
static bool claim(SimWorld *world, Id person, Id car) {
    Claims *claims = &world->claims;
    if (id_player(person) == NO_PLAYER ||
        (id_owner(car) == ROLE_PLAYERS && id_slot(car) == id_slot(person))) {
        return false;
    }
    uint32_t row = table_lower_bound(&claims->table, car);
    for (; row < claims->count && claims->car[row] == car; row++) {
        if (claims->player[row] == person) {
            return false;
        }
    }
    claims_insert(claims, row, (ClaimsRow){car, person});
    return true;
}

// A passenger may move over to an empty driver's seat.
static void take_wheel_from_within(SimWorld *world, uint32_t person) {
    uint32_t car = world_link_row(world, person);
    Id id = world->bodies.id[person], car_of_person = world->bodies.id[car];
    if (!seats_have_driver(world, car)) {
        seats_seat(world, person, car, true);
        world_report(world, car,
                     (EventsRow){.type = EVENT_ENTERED,
                                 .player = id_player(id),
                                 .actor = id,
                                 .target = car_of_person,
                                 .a = claim(world, id, car_of_person)});
    }
}

// With no door free, the driver ends up where the taker stood, and not within the car.
static void pull_out(SimWorld *world, uint32_t driver, uint32_t taker) {
    Vec2 place = body_position(&world->bodies, taker);
    report_exit(world, driver);
    find_door(world, driver, &place);
    stand_at(world, driver, place);
}

// The row of the passenger whom an officer names, in place of a car, to take their seat; or NO_ROW.
static uint32_t passenger_meant(const SimWorld *world, uint32_t person, Id target) {
    const Bodies *bodies = &world->bodies;
    uint32_t row = id_is_officer(bodies->id[person]) ? body_row(bodies, target) : NO_ROW;
    bool rides = row != NO_ROW && !body_is_car(bodies, row) && body_is_aboard(bodies, row) &&
                 bodies->link[body_row(bodies, bodies->link[row])] != target;
    return rides ? row : NO_ROW;
}

void seats_enter(SimWorld *world, uint32_t person, Id target, bool as_driver) {
    const Bodies *bodies = &world->bodies;
    if (body_is_aboard(bodies, person)) {
        if (as_driver) {
            take_wheel_from_within(world, person);
        }
        return;
    }
    uint32_t passenger = as_driver ? NO_ROW : passenger_meant(world, person, target);
    target = passenger == NO_ROW ? target : bodies->link[passenger];
    uint32_t car = bodies->kind[person] == BODY_PEDESTRIAN ? NO_ROW : car_meant(world, person, target);
    if (car == NO_ROW || (!as_driver && passenger == NO_ROW && !seats_have_room_to_ride(world, car))) {
        return;
    }
    bool hijacked = as_driver ? seats_have_driver(world, car) : passenger != NO_ROW;
    Id ousted = !hijacked ? NO_ID : as_driver ? bodies->link[car] : bodies->id[passenger];
    if (ousted != NO_ID) {
        pull_out(world, as_driver ? world_link_row(world, car) : passenger, person);
    }
    seats_seat(world, person, car, as_driver);
    Id id = bodies->id[person];
    world_report(world, car,
                 (EventsRow){.type = EVENT_ENTERED,
                             .player = player_among(id, ousted),
                             .actor = id,
                             .target = bodies->id[car],
                             .a = as_driver && claim(world, id, bodies->id[car]),
                             .b = hijacked});
}
