// Driving at a target that the police can see: following, boxing in, ramming and running down (U3).
#pragma once

#include "services/npc/chaser/officer.h"

// Chooses the officer's move, and gives the order that carries it out.
DriveOrder pursuit_order(Officer *officer);
