// Publishes the way that each unit means to take, for the viewer.
#pragma once

#include "services/npc/chaser/officer.h"

// Whether the table is to be written afresh in this tick. It stands in between.
bool routes_are_due(const Frame *frame);
// Appends the points of a driver's route.
void routes_add(const Officer *officer);
