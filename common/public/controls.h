// What the other services send the sim: controls for their bodies, and requests.
#pragma once

#include "common/base/table.h"

enum {
    ACTION_ENTER = 1, // the car `target`, as its driver, taking it from whoever drives it
    ACTION_RIDE = 2,  // the car `target`, as a passenger
    ACTION_EXIT = 4,
    ACTION_PUNCH = 8,  // `target`, or with none whoever is nearest in reach
    ACTION_SHOOT = 16, // at `target`, or with none straight ahead
    ACTION_SIREN = 32, // on for as long as it is held
    ACTION_HANDBRAKE = 64,
};

// Whole each tick. A row is for a person, who drives their car if they are its driver, or for a car with
// BODY_CIVILIAN. A body with no row brakes or stands.
//
// In a car, stick_y is the throttle (1 full ahead, -1 full reverse) and stick_x the steering (1 full lock
// to the left). On foot the stick is the velocity wanted, east and north, as a share of running speed.
#define CONTROL_COLUMNS(X)      \
    X(u32, id)                  \
    X(f32, stick_x)             \
    X(f32, stick_y)             \
    X(u32, target)              \
    X(u8, brake) /* 0 to 255 */ \
    X(u8, actions)
DECLARE_TABLE(Controls, controls, CONTROL_COLUMNS);

typedef enum {
    // Body `id` of `kind` at (x, y, layer, heading) with speed `amount`. `flags` may have BODY_CIVILIAN and
    // BODY_TUNED. A person whose `other` is a car starts in it, the first as its driver. Refused if the
    // place is taken. It shows in this tick's frame, unmoved.
    REQUEST_ADD,
    REQUEST_REMOVE,   // body `id`; refused for a car with a player in it
    REQUEST_TELEPORT, // players: `id`, with their car, to (x, y)
    REQUEST_HEAT,     // players: comes back as an event that gives `id` `amount` of Heat, for
                      // the declared crime `kind` if that is not 0
    REQUEST_ARREST, // police: player `id`, for the ArrestCause `kind`, with `flags` stars, fined `amount`, to
                    // (x, y)
    REQUEST_RESPAWN,    // police: player `id`, who is down, to (x, y)
    REQUEST_TUNE,       // police: car `id` has the pursuit tune if `flags` has BODY_TUNED
    REQUEST_LAY_STRIP,  // police: strip `id` at (x, y, layer, heading), of half length `amount`, for the
                        // player `other`
    REQUEST_LIFT_STRIP, // police: strip `id`
    REQUEST_TYPES,
} RequestType;

// In any order. The sim applies them by role, then id (so a car before the people in it), then row.
#define REQUEST_COLUMNS(X) \
    X(u8, type)            \
    X(u32, id)             \
    X(u32, other)          \
    X(f32, x)              \
    X(f32, y)              \
    X(f32, heading_x)      \
    X(f32, heading_y)      \
    X(f32, amount)         \
    X(u8, kind)            \
    X(u8, flags)           \
    X(i8, layer)
DECLARE_TABLE(Requests, requests, REQUEST_COLUMNS);
