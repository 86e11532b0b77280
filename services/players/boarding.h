// Getting into a car: walking up to it, and taking the wheel or a passenger's seat.
#pragma once

#include "services/players/players.h"

// The braking that an ordinary driver can be trusted to use for someone in the road.
#define TRUSTED_BRAKING 4.0F

// Sets off for the nearest car that is a few steps away, if there is one.
void boarding_begin(Player *player);
// This tick's controls while that lasts. False once the player is in, or has given up.
bool boarding_continue(Player *player, ControlsRow *controls);

// Runs to the car in row `car`, and gets in as soon as it can: beside any other player who drives it.
ControlsRow boarding_approach(const Player *player, uint32_t car);
