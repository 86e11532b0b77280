// Brings players into the game, and takes them out.
#pragma once

#include "services/players/players.h"

// Asks for the player's body, and their car if they have one.
void joining_enter_game(Player *player);
void joining_leave_game(Player *player);
// Asks for a car of the player's own, in place of any that they had, and gives its id.
Id joining_add_car(Player *player, Vec2 position, Vec2 heading, int layer, float speed);
