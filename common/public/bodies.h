// What the sim publishes: bodies, what people carry, and nail strips.
#pragma once

#include "common/base/ids.h"
#include "common/base/table.h"
#include "common/geometry.h"

typedef enum { BODY_PLAYER, BODY_OFFICER, BODY_PEDESTRIAN, BODY_CAR, BODY_POLICE_CAR, BODY_KINDS } BodyKind;

enum {
    BODY_DOWN = 1,     // a person who is down, or a wrecked car
    BODY_CIVILIAN = 2, // a car with an ordinary driver, who has no body: controls go to the car's own id
    BODY_PUNCTURED = 4,
    BODY_SIREN = 8,
    BODY_TUNED = 16,    // has the pursuit tune
    BODY_OCCUPIED = 32, // a car with a player in any seat
    BODY_IN_GARAGE = 64,
};

// Every car is one box and every person one circle, centred on (x, y).
#define CAR_HALF_LENGTH 2.25F
#define CAR_HALF_WIDTH 0.9F
#define PERSON_RADIUS 0.35F

// A person in a car has the car's position, heading, velocity and layer.
#define BODY_COLUMNS(X)                                                 \
    X(u32, id)                                                          \
    X(f32, x)                                                           \
    X(f32, y)                                                           \
    X(f32, heading_x) /* a unit vector */                               \
    X(f32, heading_y)                                                   \
    X(f32, vx)                                                          \
    X(f32, vy)                                                          \
    X(u32, link) /* a person's car, or a car's driver; NO_ID if none */ \
    X(u8, kind)                                                         \
    X(u8, flags)                                                        \
    X(i8, layer)                                                        \
    X(u8, health) /* 0 to 100 */
DECLARE_TABLE(Bodies, bodies, BODY_COLUMNS);

// A row for each player and officer.
#define POCKET_COLUMNS(X) \
    X(u32, id)            \
    X(u32, money)         \
    X(u16, loaded)        \
    X(u16, spare)
DECLARE_TABLE(Pockets, pockets, POCKET_COLUMNS);

// A strip lies square to its heading, which is the road's. Its id is the police's choice, and not 0.
#define STRIP_COLUMNS(X) \
    X(u32, id)           \
    X(f32, x)            \
    X(f32, y)            \
    X(f32, heading_x)    \
    X(f32, heading_y)    \
    X(f32, half_length)  \
    X(i8, layer)
DECLARE_TABLE(Strips, strips, STRIP_COLUMNS);

typedef struct {
    uint32_t first, end;
} Rows;

static inline Rows bodies_cars_of(const Bodies *bodies, Role owner) {
    return (Rows){table_lower_bound(&bodies->table, car_id(owner, 0, 0)),
                  table_lower_bound(&bodies->table, person_id(owner, 0, 0))};
}

static inline Rows bodies_people_of(const Bodies *bodies, Role owner) {
    uint32_t end = owner == ROLE_NPC ? bodies->count
                                     : table_lower_bound(&bodies->table, car_id((Role)(owner + 1), 0, 0));
    return (Rows){table_lower_bound(&bodies->table, person_id(owner, 0, 0)), end};
}

// NO_ROW if there is none.
static inline uint32_t body_row(const Bodies *bodies, Id id) {
    return table_find(&bodies->table, id);
}
static inline Vec2 body_position(const Bodies *bodies, uint32_t row) {
    return vec(bodies->x[row], bodies->y[row]);
}
static inline Vec2 body_heading(const Bodies *bodies, uint32_t row) {
    return vec(bodies->heading_x[row], bodies->heading_y[row]);
}
static inline Vec2 body_velocity(const Bodies *bodies, uint32_t row) {
    return vec(bodies->vx[row], bodies->vy[row]);
}
static inline float body_speed(const Bodies *bodies, uint32_t row) {
    return vec_length(body_velocity(bodies, row));
}
static inline bool body_is_car(const Bodies *bodies, uint32_t row) {
    return !id_is_person(bodies->id[row]);
}
static inline bool body_is_down(const Bodies *bodies, uint32_t row) {
    return bodies->flags[row] & BODY_DOWN;
}
static inline bool body_is_aboard(const Bodies *bodies, uint32_t row) {
    return id_is_person(bodies->id[row]) && bodies->link[row] != NO_ID;
}
