// Driving with no target in view: to a junction ahead, to the last known position, searching, and leaving.
#pragma once

#include "services/npc/chaser/officer.h"

// The order for the brief's task and goal.
DriveOrder errands_order(Officer *officer);
// A place some streets off, away from the brief's goal (U6). It is renewed as the officer gets there.
Vec2 errands_way_out(Officer *officer);
