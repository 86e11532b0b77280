// What an outlaw does on foot: finding a car to take, and running for cover.
#pragma once

#include "services/players/lookout.h"

// The car that it could be in soonest, if that is within `seconds`; otherwise NO_ID.
Id footwork_find_car(const Player *player, float seconds);
// Goes for the car that is the mind's target. False, with the target dropped, if there is no such car.
bool footwork_take_car(Player *player, ControlsRow *controls);
// Sets the mind's goal to a place a short run away: far from the police and, with skill, out of their sight.
void footwork_plan_cover(Player *player, const Threats *threats);
// Brakes, and gets out once that is safe.
ControlsRow footwork_leave_car(const Player *player);
