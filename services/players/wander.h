// Going about the city with nowhere to be.
#pragma once

#include "services/players/players.h"

// Keeps the mind's goal a few streets ahead of the player's car, and gives an order to drive there within the
// law. With no road near, the order is to stop.
DriveOrder wander_by_car(Player *player);
// Along the pavements.
ControlsRow wander_on_foot(Player *player, float speed);

// The point beside the road, on the side that traffic keeps to, where one would walk.
Vec2 wander_kerb(const City *city, Way way, float travelled);
// Where on the roads the player is, or would be by the shortest way there.
bool wander_place(const Player *player, WayPlace *place);
