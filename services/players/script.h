// Plays a player's script.
#pragma once

#include "services/players/players.h"

// Takes the steps that are due, and gives this tick's controls. False if the script has no use for the
// player just now, which leaves them to their bot. In the tick of joining there is no body to control, and
// only the steps that need none are taken.
bool script_play(Player *player, ControlsRow *controls);
// Strikes off what the script asked for, when the player has shot or punched.
void script_note_blow(Player *player, EventType type);
// Passes over the steps before this tick, for a world that another implementation began.
void script_skip_past(Player *player);
