// People in cars: getting in and out, and taking a car from its driver. Only players and officers ride.
#pragma once

#include "services/sim/world.h"

enum { CAR_SEATS = 4 };

// The rows of the people in a car, the driver first.
typedef struct {
    uint32_t count, rows[CAR_SEATS];
} Occupants;

Occupants seats_of(SimWorld *world, uint32_t car);
bool seats_have_driver(const SimWorld *world, uint32_t car);

bool seats_have_room_to_ride(SimWorld *world, uint32_t car);

// The seat must be free.
void seats_seat(SimWorld *world, uint32_t person, uint32_t car, bool as_driver);
// Gives a person their car's position, heading, velocity and layer.
void seats_follow(SimWorld *world, uint32_t person, uint32_t car);
// Does that for everyone who is in a car.
void seats_carry(SimWorld *world);
// Frees the person's seat, if they have one, and leaves them where they are.
void seats_vacate(SimWorld *world, uint32_t person);
// Stands a person beside their car, or on it if it is hemmed in.
void seats_put_out(SimWorld *world, uint32_t person);

// These report what they do, and do nothing if it cannot be done. With no `target`, the nearest car is meant.
void seats_enter(SimWorld *world, uint32_t person, Id target, bool as_driver);
void seats_exit(SimWorld *world, uint32_t person);
// Like seats_exit, but it never fails.
void seats_throw_out(SimWorld *world, uint32_t person);
