// How bodies answer their controls: the sim's settings that drivers need, and the sums that go with them.
//
// Another service borrows the group with `{"sim.", car_model_specs, offsetof(World, model)}`.
//
// While its tyres hold, a car's centre moves along its heading, and the heading turns at forward speed
// times curvature: so in reverse, left lock swings the nose to the right. Steering and pedals act in the
// tick in which they are sent, and the rate of turn takes about a tenth of a second to follow.
#pragma once

#include "common/model/settings.h"
#include "common/public/bodies.h"
#include "common/public/controls.h"

#define CAR_MODEL_SETTINGS(X)                                                                      \
    X(top_speed, SPEED, 40, 1, 100, "A car's top speed")                                           \
    X(pursuit_top_speed, SPEED, 48, 1, 100, "Top speed with the pursuit tune")                     \
    X(acceleration, ACCELERATION, 3.3, 0.1, 30, "A car's acceleration, up to half its top speed")  \
    X(pursuit_acceleration, ACCELERATION, 4.7, 0.1, 30, "Acceleration with the pursuit tune")      \
    X(reverse_speed, SPEED, 10, 1, 100, "Top speed in reverse")                                    \
    X(braking, ACCELERATION, 9, 1, 50, "How hard full brakes slow a car")                          \
    X(grip, ACCELERATION, 10, 1, 50, "The hardest cornering that tyres hold")                      \
    X(punctured_grip, FACTOR, 0.6, 0.1, 1, "The share of its grip that a punctured car keeps")     \
    X(turn_radius, METRES, 4.5, 2, 20, "The radius that a slow car's centre follows at full lock") \
    X(walk_speed, SPEED, 1.4, 0.1, 20, "How fast people walk")                                     \
    X(run_speed, SPEED, 6, 0.1, 20, "How fast people run")                                         \
    X(enter_reach, METRES, 4, 0, 20, "How near to a car's centre a person must be to get in")      \
    X(enter_speed, SPEED, 5, 0, 100, "The fastest that a car may go for a person to get in")       \
    X(punch_reach, METRES, 1.8, 0, 10, "How far a punch reaches, from centre to centre")           \
    X(pistol_range, METRES, 35, 0, 200, "How far a bullet flies")                                  \
    X(respray_time, SECONDS, 0.5, 0, 60, "How long a car must be nearly still in a garage to be repainted")
DECLARE_SETTINGS(CarModel, car_model, CAR_MODEL_SETTINGS);

// The first of each pair may not be over the second.
#define CAR_MODEL_SETTING_ORDER(X) X(walk_speed, run_speed)

#define CAR_WHEELBASE 2.7F
// What slows a car with no pedal down, in m/s2. It fades out as the throttle opens.
#define CAR_COASTING 0.6F
// The share of its pull that an engine still has at top speed.
#define CAR_TOP_PULL 0.4F
// Under this speed a car in a garage counts as nearly still.
#define CAR_RESPRAY_SPEED 3.0F

// Below, `flags` are the car's own, and `speed` is along its heading: less than 0 in reverse.
static inline float car_forward_speed(const Bodies *bodies, uint32_t row) {
    return vec_dot(body_velocity(bodies, row), body_heading(bodies, row));
}

static inline float car_top_speed(const CarModel *model, uint32_t flags) {
    float plain = model->top_speed, tuned = model->pursuit_top_speed;
    return (flags & BODY_TUNED ? tuned : plain) * (flags & BODY_PUNCTURED ? 0.5F : 1);
}

static inline float car_grip(const CarModel *model, uint32_t flags) {
    float punctured = model->punctured_grip;
    return model->grip * (flags & BODY_PUNCTURED ? punctured : 1);
}

// The acceleration at full throttle. It is whole up to half the top speed, then fades.
static inline float car_pull(const CarModel *model, uint32_t flags, float speed) {
    float plain = model->acceleration, tuned = model->pursuit_acceleration;
    float fade = float_clamp(2 * speed / car_top_speed(model, flags) - 1, 0, 1);
    return (flags & BODY_TUNED ? tuned : plain) * (1 - (1 - CAR_TOP_PULL) * fade);
}

// The curvature (1 / radius) at full lock. The lock narrows with speed, to what the tyres can hold.
static inline float car_full_curvature(const CarModel *model, uint32_t flags, float speed) {
    float grip = car_grip(model, flags);
    return grip / float_max(speed * speed, grip * model->turn_radius);
}

// The stick_x that gives this curvature, positive to the left, or the nearest to it.
static inline float car_stick_for_curvature(const CarModel *model, uint32_t flags, float speed,
                                            float curvature) {
    return float_clamp(curvature / car_full_curvature(model, flags, speed), -1, 1);
}

// The fastest that the car can take a bend of this radius.
static inline float car_corner_speed(const CarModel *model, uint32_t flags, float radius) {
    return sqrtf(car_grip(model, flags) * radius);
}

static inline float car_stopping_distance(const CarModel *model, float speed) {
    return speed * speed / (2 * model->braking);
}

typedef struct {
    float stick_y;
    uint8_t brake;
} Pedals;

// The pedals that give a car that goes ahead, or stands, this acceleration, or the nearest to it. Brakes
// stop a car and never reverse it. For a car that goes backward, negate the stick: a throttle against the
// way that a car rolls acts as a brake until it has stopped.
static inline Pedals car_pedals_for_acceleration(const CarModel *model, uint32_t flags, float speed,
                                                 float acceleration) {
    float push = acceleration + CAR_COASTING;
    float throttle = float_clamp(push / (car_pull(model, flags, speed) + CAR_COASTING), 0, 1);
    float brake = float_clamp(-push / model->braking, 0, 1);
    return (Pedals){throttle, (uint8_t)(int)(brake * 255 + 0.5F)};
}

// The stick that makes a person on foot go at this velocity.
static inline Vec2 person_stick_for_velocity(const CarModel *model, Vec2 velocity) {
    return vec_scale(velocity, 1 / float_max(model->run_speed, vec_length(velocity)));
}
