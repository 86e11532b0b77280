// A script's `go`: straight lines from point to point, by ordinary controls, heedless of what is in the way.
#pragma once

#include "services/players/players.h"

void go_begin(Player *player, SetupStepsRow step);
void go_end(Player *player);
// This tick's controls. False if there is no `go`, or it has come to its last point.
bool go_continue(Player *player, ControlsRow *controls);

// Controls that keep the player going straight ahead at this speed.
ControlsRow go_straight_on(const Player *player, float speed);
