// How a bot earns Heat: by ordinary controls, on whoever is at hand.
#pragma once

#include "services/players/players.h"

// Goes for a victim with the car or with fists, and roams while there is none.
ControlsRow crimes_assault(Player *player);
// Adds a shot to the controls, about once in each `period`: at the nearest victim, or else into the air.
void crimes_shoot(const Player *player, float period, ControlsRow *controls);
