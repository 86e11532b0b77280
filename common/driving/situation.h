// What the parts of the driver have in hand while it thinks. Private to this folder.
#pragma once

#include "common/driving/driver.h"

// The half width that a car needs between walls.
#define CAR_CLEARANCE 1.0F
// It steers at a point this far ahead: a distance, and so many seconds of travel.
#define AIM_METRES 3.5F
#define AIM_SECONDS 0.55F

typedef struct {
    Driving *driving;
    const City *city;
    DriversRow *driver;
    const DriveOrder *order;
    uint32_t row; // the car's
    Vec2 position, heading;
    float speed; // along the heading, and 0 in reverse
    int layer;
    float cornering, braking;      // the accelerations that it plans with
    float least_aim, aim_distance; // at a standstill, and now
    float elapsed;                 // since it last thought
    uint32_t beat;                 // counts thoughts, and is the same for drivers of one group
} Situation;

// The fastest that it may go now, to be down to `end_speed` after `distance`.
static inline float speed_before(float end_speed, float distance, float braking) {
    return sqrtf(end_speed * end_speed + 2 * braking * float_max(distance, 0));
}

// Of the arc that leaves `position` along `heading` and passes through `aim`.
static inline float curvature_to(Vec2 position, Vec2 heading, Vec2 aim) {
    Vec2 offset = vec_sub(aim, position);
    return 2 * vec_cross(heading, offset) / float_max(vec_dot(offset, offset), 1);
}

static inline bool situation_is_patient(const Situation *situation) {
    return situation->order->mode == ROUTE_LAWFUL && !(situation->order->flags & ORDER_IMPATIENT);
}

static inline void driver_flag(DriversRow *driver, uint32_t flag, bool on) {
    driver->flags = (uint8_t)(on ? driver->flags | flag : driver->flags & ~flag);
}
