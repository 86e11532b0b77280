// What damage does to people and cars.
#include "services/sim/harm.h"

#include "services/sim/places.h"
#include "services/sim/seats.h"

static uint8_t take_health(SimWorld *world, uint32_t row, float damage) {
    uint8_t *health = &world->bodies.health[row];
    *health -= (uint8_t)float_clamp(damage + 0.5F, 0, *health);
    return *health;
}

// One who is already down is reported again only on dying.
void harm_person(SimWorld *world, uint32_t row, Harm harm) {
    Bodies *bodies = &world->bodies;
    if (bodies->health[row] == 0) {
        return;
    }
    bool dead = take_health(world, row, harm.damage) == 0;
    if (!dead && (!harm.knocks_down || body_is_down(bodies, row))) {
        return;
    }
    if (body_is_aboard(bodies, row)) {
        seats_throw_out(world, row);
    }
    Id id = bodies->id[row];
    bodies->flags[row] |= BODY_DOWN;
    world_delay(world, id, dead ? 0 : world->settings.down_time);
    world_report(world, row,
                 (EventsRow){.type = EVENT_DOWN,
                             .kind = harm.cause,
                             .player = player_among(id, harm.by),
                             .actor = harm.by,
                             .target = id,
                             .a = dead});
}

void harm_car(SimWorld *world, uint32_t row, Harm harm) {
    Bodies *bodies = &world->bodies;
    if (body_is_down(bodies, row) || take_health(world, row, harm.damage) > 0) {
        return;
    }
    bodies->flags[row] = (bodies->flags[row] | BODY_DOWN) & ~(BODY_CIVILIAN | BODY_SIREN);
    world_report(world, row,
                 (EventsRow){.type = EVENT_WRECKED,
                             .player = player_among(bodies->link[row], harm.by),
                             .actor = harm.by,
                             .target = bodies->id[row]});
    Occupants seats = seats_of(world, row);
    for (uint32_t seat = 0; seat < seats.count; seat++) {
        harm_person(world, seats.rows[seat], (Harm){.by = harm.by, .cause = HARM_WRECK, .knocks_down = true});
    }
}

// False while a car stands over them.
static bool get_up(SimWorld *world, uint32_t row) {
    Bodies *bodies = &world->bodies;
    if (row == NO_ROW || !body_is_down(bodies, row) || bodies->health[row] == 0) {
        return true;
    }
    if (places_touch_body(world, world_box(world, row), bodies->layer[row], row)) {
        return false;
    }
    bodies->flags[row] &= ~BODY_DOWN;
    return true;
}

void harm_recover(SimWorld *world) {
    Waits *waits = &world->waits;
    uint32_t kept = 0;
    for (uint32_t row = 0; row < waits->count; row++) {
        if (waits->until[row] > world->frame->tick ||
            !get_up(world, body_row(&world->bodies, waits->id[row]))) {
            waits_set(waits, kept++, waits_get(waits, row));
        }
    }
    waits->count = kept;
}
