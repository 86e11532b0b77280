// Punches, aim, the flight of a bullet, and rounds.
#include "services/sim/weapons.h"

#include "common/random.h"
#include "services/sim/harm.h"
#include "services/sim/places.h"
#include "services/sim/seats.h"

enum { DRAW_AIM = DRAWS_SIM, DRAW_AIM_AGAIN, DRAW_EXPOSURE, DRAW_SEAT };

static bool is_busy(const SimWorld *world, uint32_t person) {
    return table_find(&world->waits.table, world->bodies.id[person]) != NO_ROW;
}

static float draw(const SimWorld *world, uint32_t purpose, uint32_t person) {
    return random_share(world->frame->seed, purpose, world->bodies.id[person], world->frame->tick);
}

// The direction to the other. A person on foot turns that way.
static Vec2 face(SimWorld *world, uint32_t person, uint32_t other) {
    Bodies *bodies = &world->bodies;
    Vec2 direction = vec_unit(vec_sub(body_position(bodies, other), body_position(bodies, person)));
    if (!body_is_aboard(bodies, person)) {
        bodies->heading_x[person] = direction.x;
        bodies->heading_y[person] = direction.y;
    }
    return direction;
}

static bool can_punch(const SimWorld *world, uint32_t person, uint32_t victim) {
    const Bodies *bodies = &world->bodies;
    Vec2 from = body_position(bodies, person), to = body_position(bodies, victim);
    return victim != person && !body_is_car(bodies, victim) && !body_is_aboard(bodies, victim) &&
           bodies->health[victim] > 0 && vec_distance(from, to) <= world->model.punch_reach &&
           city_can_see(world->frame->city, from, bodies->layer[person], to, bodies->layer[victim]);
}

void weapons_punch(SimWorld *world, uint32_t person, Id target) {
    const Bodies *bodies = &world->bodies;
    if (is_busy(world, person) || body_is_aboard(bodies, person)) {
        return;
    }
    uint32_t victim = target == NO_ID ? places_nearest(world, person, world->model.punch_reach, can_punch)
                                      : body_row(bodies, target);
    if (victim == NO_ROW || !can_punch(world, person, victim)) {
        return;
    }
    Id id = bodies->id[person];
    face(world, person, victim);
    world_delay(world, id, world->settings.punch_interval);
    world_report(world, person,
                 (EventsRow){.type = EVENT_PUNCH,
                             .player = player_among(id, bodies->id[victim]),
                             .actor = id,
                             .target = bodies->id[victim]});
    harm_person(world, victim, (Harm){.by = id, .cause = HARM_PUNCH, .damage = world->settings.punch_damage});
}

// False if the pistol is empty. It is reloaded as soon as it is.
static bool spend_round(SimWorld *world, Id person) {
    Pockets *pockets = &world->pockets;
    uint32_t row = table_find(&pockets->table, person);
    if (row == NO_ROW || pockets->loaded[row] == 0) {
        return false;
    }
    float wait = world->settings.pistol_interval;
    if (--pockets->loaded[row] == 0 && pockets->spare[row] > 0) {
        uint32_t full = world->settings.loaded_rounds;
        pockets->loaded[row] = pockets->spare[row] < full ? pockets->spare[row] : (u16)full;
        pockets->spare[row] -= pockets->loaded[row];
        wait = float_max(wait, world->settings.reload_time);
    }
    world_delay(world, person, wait);
    return true;
}

// The error is an angle, so it counts for more with range. Two draws make small errors the likelier.
static Vec2 aim(SimWorld *world, uint32_t person, uint32_t target) {
    const Bodies *bodies = &world->bodies;
    Vec2 direction = target == NO_ROW ? body_heading(bodies, person) : face(world, person, target);
    float speeds = body_speed(bodies, person) + (target == NO_ROW ? 0 : body_speed(bodies, target));
    const SimSettings *settings = &world->settings;
    bool is_officer = id_is_officer(bodies->id[person]);
    float still = settings->pistol_spread * (is_officer ? settings->officer_spread : 1);
    float shake = settings->pistol_shake * (is_officer ? settings->officer_shake : 1);
    float spread = float_min(still + shake * speeds, 45);
    float error = draw(world, DRAW_AIM, person) - draw(world, DRAW_AIM_AGAIN, person);
    return vec_rotate(direction, vec_from_angle(error * spread * RADIANS_PER_DEGREE));
}

// A person whom a car has pinned to a wall can end up within its outline, where it is no cover.
static bool is_over(const SimWorld *world, uint32_t car, uint32_t target) {
    const Bodies *bodies = &world->bodies;
    return target != NO_ROW && body_is_car(bodies, car) && !body_is_car(bodies, target) &&
           !body_is_aboard(bodies, target) &&
           ray_to_box(body_position(bodies, target), vec(1, 0), world_box(world, car)) <= 0;
}

// Officers shoot past their colleagues, and past their cars unless a player is in one.
static bool stops_bullet(const SimWorld *world, uint32_t person, uint32_t row, uint32_t target) {
    const Bodies *bodies = &world->bodies;
    bool spared = id_is_officer(bodies->id[person]) && id_owner(bodies->id[row]) == ROLE_POLICE &&
                  !(bodies->flags[row] & BODY_OCCUPIED);
    bool exposed = world_is_solid(world, row) ||
                   (row == target && !body_is_aboard(bodies, row) && bodies->health[row] > 0);
    return row != person && bodies->id[row] != bodies->link[person] &&
           bodies->layer[row] == bodies->layer[person] && exposed && !spared && !is_over(world, row, target);
}

typedef struct {
    uint32_t struck; // or NO_ROW
    float distance;
} Flight;

static Flight fly(SimWorld *world, uint32_t person, uint32_t target, Vec2 direction) {
    const Bodies *bodies = &world->bodies;
    Vec2 from = body_position(bodies, person);
    Flight flight = {NO_ROW, world->model.pistol_range};
    WallHit hit;
    if (bodies->layer[person] >= 0 &&
        city_first_wall(world->frame->city, from, vec_along(from, direction, flight.distance), &hit)) {
        flight.distance *= hit.share;
    }
    const KeyList *near =
        places_near(world, vec_along(from, direction, flight.distance / 2), flight.distance / 2 + CAR_RADIUS);
    for (size_t index = 0; index < near->count; index++) {
        uint32_t row = (uint32_t)near->items[index];
        float distance = body_is_car(bodies, row)
                             ? ray_to_box(from, direction, world_box(world, row))
                             : ray_to_person(from, direction, body_position(bodies, row));
        if (distance < flight.distance && stops_bullet(world, person, row, target)) {
            flight = (Flight){row, distance};
        }
    }
    return flight;
}

// The car itself, or someone in it: the target, if they are.
static uint32_t struck_in_car(SimWorld *world, uint32_t person, uint32_t car, uint32_t target) {
    Occupants seats = seats_of(world, car);
    if (seats.count == 0 || draw(world, DRAW_EXPOSURE, person) >= world->settings.car_exposure) {
        return car;
    }
    if (target != NO_ROW && world->bodies.link[target] == world->bodies.id[car]) {
        return target;
    }
    return seats.rows[(uint32_t)(draw(world, DRAW_SEAT, person) * (float)seats.count)];
}

void weapons_shoot(SimWorld *world, uint32_t person, Id target_id) {
    const Bodies *bodies = &world->bodies;
    Id id = bodies->id[person];
    if (is_busy(world, person) || !spend_round(world, id)) {
        return;
    }
    uint32_t target = target_id == id ? NO_ROW : body_row(bodies, target_id);
    Vec2 direction = aim(world, person, target);
    Flight flight = fly(world, person, target, direction);
    bool hit = flight.struck != NO_ROW;
    uint32_t victim = hit && body_is_car(bodies, flight.struck)
                          ? struck_in_car(world, person, flight.struck, target)
                          : flight.struck;
    Vec2 end = vec_along(body_position(bodies, person), direction, flight.distance);
    world_report(
        world, person,
        (EventsRow){.type = EVENT_SHOT,
                    .player = player_among(id, target == NO_ROW ? NO_ID : world_agent(world, target)),
                    .actor = id,
                    .target = hit ? bodies->id[victim] : NO_ID,
                    .a = end.x,
                    .b = end.y,
                    .c = id_is_officer(id),
                    .d = hit});
    if (hit && body_is_car(bodies, victim)) {
        harm_car(world, victim,
                 (Harm){.by = id, .cause = HARM_SHOT, .damage = world->settings.pistol_car_damage});
    } else if (hit) {
        harm_person(world, victim,
                    (Harm){.by = id, .cause = HARM_SHOT, .damage = world->settings.pistol_damage});
    }
}
