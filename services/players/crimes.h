// How a bot earns Heat: by ordinary controls, on whoever is at hand.
#pragma once

#include "services/players/players.h"

// Goes for someone with its fists, and roams while there is no one.
ControlsRow crimes_brawl(Player *player);
// Drives at someone who is ahead, or with `cars_too` at a car. False if there is no such victim.
bool crimes_hit(Player *player, bool cars_too, ControlsRow *controls);
// Drives about, fast, in search of victims.
ControlsRow crimes_roam(Player *player);
// Adds a shot to the controls, about once in each `period`: at the nearest victim, or else into the air.
void crimes_shoot(const Player *player, float period, ControlsRow *controls);
