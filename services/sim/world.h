// A world as the sim holds it: all that it remembers, and its caches.
#pragma once

#include "common/car_model.h"
#include "common/model/frame.h"
#include "services/sim/settings.h"
#include "services/sim/shapes.h"

enum { FULL_HEALTH = 100 };
// No body is faster, in m/s and radians a second.
#define FASTEST_SPEED 100.0F
#define FASTEST_SPIN 8.0F

// Row for row with the bodies.
#define MOTION_COLUMNS(X)                              \
    X(f32, spin) /* radians a second, anticlockwise */ \
    X(u32, ramp) /* 1 + the junction where it may be changing layer, or 0 */
DECLARE_TABLE(Motions, motions, MOTION_COLUMNS);

// People who can do nothing with their hands, or lie on the ground, until a tick.
#define WAIT_COLUMNS(X) \
    X(u32, id)          \
    X(u32, until)
DECLARE_TABLE(Waits, waits, WAIT_COLUMNS);

// The cars that each player has taken.
#define CLAIM_COLUMNS(X) \
    X(u32, car)          \
    X(u32, player)
DECLARE_TABLE(Claims, claims, CLAIM_COLUMNS);

// Recent touches in which a player or the police had a part.
#define CONTACT_COLUMNS(X)               \
    X(u32, car)                          \
    X(u32, other) /* NO_ID for a wall */ \
    X(u32, tick)                         \
    X(u32, rammer) /* the one of the two that closed faster in a hard hit, or NO_ID */
DECLARE_TABLE(Contacts, contacts, CONTACT_COLUMNS);

// Players' cars that are in a garage.
#define STAY_COLUMNS(X) \
    X(u32, id)          \
    X(u32, garage)      \
    X(u32, still_ticks) \
    X(u8, repainted)
DECLARE_TABLE(Stays, stays, STAY_COLUMNS);

// Whom each strip was laid for, row for row with the strips.
#define QUARRY_COLUMNS(X) X(i32, player)
DECLARE_TABLE(Quarries, quarries, QUARRY_COLUMNS);

// A cache, row for row with the bodies, of what saves a search. Zeroes say nothing.
#define HINT_COLUMNS(X)                                                           \
    X(f32, x) /* the corridor: a box that no wall touches */                      \
    X(f32, y)                                                                     \
    X(f32, heading_x)                                                             \
    X(f32, heading_y)                                                             \
    X(f32, half_length)                                                           \
    X(f32, half_width)                                                            \
    X(f32, level_run) /* how far the body can go before its layer needs a look */ \
    X(u32, link_row)
DECLARE_TABLE(Hints, hints, HINT_COLUMNS);

typedef struct Neighbours Neighbours;
typedef struct SimScratch SimScratch;
typedef struct ImpactFindings ImpactFindings;

typedef struct {
    Bodies bodies;
    Pockets pockets;
    Strips strips;
    Events events;
    Motions motions;
    Waits waits;
    Claims claims;
    Contacts contacts;
    Stays stays;
    Quarries quarries;

    CarModel model;
    SimSettings settings;

    Hints hints;
    Neighbours *neighbours;
    SimScratch *shop;
    const Frame *frame; // during a tick
} SimWorld;

static inline Box world_box(const SimWorld *world, uint32_t row) {
    const Bodies *bodies = &world->bodies;
    return box_of_body(body_is_car(bodies, row), body_position(bodies, row), body_heading(bodies, row));
}

// Whether cars collide with it: they do not with people who are in a car or on the ground.
static inline bool world_is_solid(const SimWorld *world, uint32_t row) {
    const Bodies *bodies = &world->bodies;
    return body_is_car(bodies, row) || (bodies->link[row] == NO_ID && !body_is_down(bodies, row));
}

// Adds an event at the place of a body.
void world_report(SimWorld *world, uint32_t row, EventsRow event);
// The row of a person's car or of a car's driver, or NO_ROW.
uint32_t world_link_row(SimWorld *world, uint32_t row);
// Who answers for a body: a car's driver if it has one, or else the body itself.
Id world_agent(const SimWorld *world, uint32_t row);
// The player who is one of these, the first for choice, or NO_PLAYER.
int32_t player_among(Id first, Id second);
// Puts a body somewhere else, at rest.
void world_put(SimWorld *world, uint32_t row, Vec2 position, int layer);
// Keeps a person from acting for that long.
void world_delay(SimWorld *world, Id person, float seconds);
void world_end_delay(SimWorld *world, Id person);
