// A player at a keyboard.
#pragma once

#include "services/players/players.h"

// Turns the keys that are held into this tick's controls.
ControlsRow human_play(Player *player);
