// The bots. Each gives this tick's controls for a player who is in the game and on their feet.
#pragma once

#include "services/players/players.h"

// Plays whichever bot the setup names.
ControlsRow bots_play(Player *player);
// Drops the goal and the target, which were chosen for another place or another car.
void bots_forget(Player *player);

ControlsRow citizen_play(Player *player);
ControlsRow outlaw_play(Player *player);
ControlsRow rampage_play(Player *player);

// What a game's screen tells a player of themselves.
typedef struct {
    float heat;
    uint8_t stars;
    bool seen;
} Standing;

Standing bots_standing(const Player *player);
// Keeps `mind.stuck`: for how long the car has wanted to move and has not.
void bots_note_headway(Player *player);
