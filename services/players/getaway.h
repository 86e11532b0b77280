// Chooses the streets by which a driver gets away.
#pragma once

#include "services/players/lookout.h"

typedef struct {
    Threats threats;
    float scene_pull;   // below 0 it gets away from the mind's scene, and above 0 it hangs about there
    bool avoids_strips; // those that it can see
    bool seeks_barrier; // to leave its car at
    bool seeks_corners; // to get out of sight round
    bool seeks_tunnels; // to hide from a helicopter in
} Getaway;

// Sets the mind's goal a street or two along the best route that it finds.
void getaway_plan(Player *player, const Getaway *getaway);
// An order to drive to the mind's goal as hard as the player's skill allows.
DriveOrder getaway_order(const Player *player);
