// Getting away from the police, as well as a bot's skill allows.
#pragma once

#include "services/players/bots.h"

// This tick's controls, by car or on foot. The mind's scene is where the police are thought to be heading.
ControlsRow flight_continue(Player *player, Standing standing);
// Whether the car that it drives is so damaged that it wants another.
bool flight_car_is_failing(const Player *player);
