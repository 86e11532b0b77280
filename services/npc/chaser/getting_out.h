// Whether an officer belongs in its car or on foot: U3, U9 and U10.
#pragma once

#include "services/npc/chaser/officer.h"

// Notes whether the target is going anywhere and the car getting nearer, `step` seconds after it last did.
void getting_out_watch(Officer *officer, float step);
// Whether a driver should stop and get out. If so it notes why, for getting_out_still_holds.
bool getting_out_is_called_for(Officer *officer);
// Whether an officer who is out should stay out. It is slower to change than the choice to get out.
bool getting_out_still_holds(const Officer *officer);
// Whether no car is about to pass the door.
bool getting_out_is_safe(Officer *officer);
// Whether a passenger should get out after its driver, whose reasons it then takes on.
bool getting_out_follows_driver(Officer *officer);
