// A crash is the doing of whichever closed faster. A car that is rammed into a wall blames the rammer.
#include "services/sim/crashes.h"

#include "services/sim/harm.h"
#include "services/sim/scratch.h"

// In seconds: two that touch again within the first are still in one contact, and blame lasts the second.
#define CONTACT_GAP 0.3F
#define BLAME_TIME 1.5F
// In m/s: a softer touch of a wall is no collision.
#define LEAST_WALL_SPEED 1.0F

// A touch as its car sees it. `other` is NO_ROW for a wall.
typedef struct {
    uint32_t car, other;
    float closing, other_closing;
    const Touch *touch;
} Bump;

static Bump bump_of(const SimWorld *world, const Touch *touch) {
    if (body_is_car(&world->bodies, touch->one)) {
        return (Bump){touch->one, touch->other == touch->one ? NO_ROW : touch->other, touch->closing,
                      touch->other_closing, touch};
    }
    return (Bump){touch->other, touch->one, touch->other_closing, touch->closing, touch};
}

// A car that is rolling with no driver, or has just been hit hard, may be a player's doing.
static bool is_out_of_control(const SimWorld *world, uint32_t row) {
    const Contacts *contacts = &world->contacts;
    Id car = world->bodies.id[row];
    bool was_hit = false;
    for (uint32_t contact = 0; contact < contacts->count && !was_hit; contact++) {
        was_hit = (contacts->car[contact] == car || contacts->other[contact] == car) &&
                  contacts->rammer[contact] != NO_ID && contacts->rammer[contact] != car;
    }
    return body_is_car(&world->bodies, row) &&
           (was_hit || !(world->bodies.flags[row] & (BODY_CIVILIAN | BODY_DOWN)));
}

static bool is_of_note(const SimWorld *world, uint32_t row) {
    return row != NO_ROW &&
           (id_owner(world->bodies.id[row]) != ROLE_NPC || world->bodies.link[row] != NO_ID ||
            (world->bodies.flags[row] & BODY_OCCUPIED) || is_out_of_control(world, row));
}

// A new contact has the tick UINT32_MAX.
static uint32_t contact_of(Contacts *contacts, Id car, Id other) {
    uint32_t row = table_lower_bound(&contacts->table, car);
    for (; row < contacts->count && contacts->car[row] == car; row++) {
        if (contacts->other[row] == other) {
            return row;
        }
    }
    contacts_insert(contacts, row, (ContactsRow){car, other, UINT32_MAX, NO_ID});
    return row;
}

static void report(SimWorld *world, Bump bump) {
    const Frame *frame = world->frame;
    Contacts *contacts = &world->contacts;
    Id car = world->bodies.id[bump.car], other = bump.other == NO_ROW ? NO_ID : world->bodies.id[bump.other];
    uint32_t contact = contact_of(contacts, car, other), last = contacts->tick[contact];
    bool hard = bump.touch->speed > world->settings.harmless_speed;
    bool is_new = last == UINT32_MAX || frame->tick - last > 1 + frame_ticks(frame, CONTACT_GAP);
    // A graze that turns into a hard hit is news too.
    if (is_new || bump.touch->knocks_down || (hard && contacts->rammer[contact] == NO_ID)) {
        Id other_agent = other == NO_ID ? NO_ID : world_agent(world, bump.other);
        events_add(&world->events,
                   (EventsRow){.type = EVENT_COLLISION,
                               .player = player_among(world_agent(world, bump.car), other_agent),
                               .actor = car,
                               .target = other,
                               .x = bump.touch->point.x,
                               .y = bump.touch->point.y,
                               .a = bump.closing,
                               .b = bump.other_closing});
        Id faster = bump.closing >= bump.other_closing ? car : other;
        contacts->rammer[contact] = hard ? faster : NO_ID;
    }
    contacts->tick[contact] = frame->tick;
}

// Whoever has just rammed the car, or else its own driver.
static Id blamed_for_wall(const SimWorld *world, uint32_t row) {
    const Contacts *contacts = &world->contacts;
    Id car = world->bodies.id[row];
    for (uint32_t contact = 0; contact < contacts->count; contact++) {
        Id rammer = contacts->rammer[contact];
        if ((contacts->car[contact] == car || contacts->other[contact] == car) && rammer != car &&
            !id_is_person(rammer) && body_row(&world->bodies, rammer) != NO_ROW) {
            return world_agent(world, body_row(&world->bodies, rammer));
        }
    }
    return world_agent(world, row);
}

// `share` is the car's part of the change of speed.
static void dent(SimWorld *world, uint32_t car, const Touch *touch, float share, Id by) {
    const SimSettings *settings = &world->settings;
    float excess = touch->speed * share * (1 + settings->bounce) - settings->harmless_speed;
    float rate = touch->one == touch->other ? settings->wall_damage : settings->crash_damage;
    rate *= world->bodies.kind[car] == BODY_POLICE_CAR ? settings->police_car_damage : 1;
    if (excess > 0) {
        harm_car(world, car, (Harm){.by = by, .cause = HARM_CAR, .damage = excess * rate});
    }
}

static void do_damage(SimWorld *world, Bump bump) {
    if (bump.other == NO_ROW) {
        dent(world, bump.car, bump.touch, 1, blamed_for_wall(world, bump.car));
    } else if (body_is_car(&world->bodies, bump.other)) {
        Id by = world_agent(world, bump.closing >= bump.other_closing ? bump.car : bump.other);
        float mass = impacts_mass(world, bump.car), other_mass = impacts_mass(world, bump.other);
        dent(world, bump.car, bump.touch, other_mass / (mass + other_mass), by);
        dent(world, bump.other, bump.touch, mass / (mass + other_mass), by);
    } else if (bump.touch->knocks_down) {
        harm_person(world, bump.other,
                    (Harm){.by = world_agent(world, bump.car),
                           .cause = HARM_CAR,
                           .damage = bump.touch->speed * world->settings.run_over_damage,
                           .knocks_down = true});
    }
}

static bool counts(const SimWorld *world, const Touch *touch) {
    return touch->happened && (touch->one != touch->other ||
                               (body_is_car(&world->bodies, touch->one) && touch->speed > LEAST_WALL_SPEED));
}

// All are reported before any damage, while every car still has its driver.
void crashes_judge(SimWorld *world) {
    const Islands *islands = &world->shop->islands;
    for (size_t index = 0; index < islands->touch_count; index++) {
        Bump bump = bump_of(world, &islands->touches[index]);
        if (counts(world, bump.touch) && (is_of_note(world, bump.car) || is_of_note(world, bump.other))) {
            report(world, bump);
        }
    }
    for (size_t index = 0; index < islands->touch_count; index++) {
        if (counts(world, &islands->touches[index])) {
            do_damage(world, bump_of(world, &islands->touches[index]));
        }
    }
}

void crashes_forget(SimWorld *world) {
    Contacts *contacts = &world->contacts;
    uint32_t kept = 0, memory = frame_ticks(world->frame, BLAME_TIME);
    for (uint32_t row = 0; row < contacts->count; row++) {
        if (world->frame->tick - contacts->tick[row] <= memory) {
            contacts_set(contacts, kept++, contacts_get(contacts, row));
        }
    }
    contacts->count = kept;
}
