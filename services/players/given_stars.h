// Gives a player the stars that the scenario starts them with.
#pragma once

#include "services/players/players.h"

void given_stars_begin(Player *player, uint8_t stars);
// Call it each tick. It is done when `roster.stars_owed` is 0.
void given_stars_continue(Player *player);
