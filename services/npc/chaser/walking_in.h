// U9: whether a car can get its crew to their destination, and where they should leave it if not.
#pragma once

#include "services/npc/chaser/officer.h"

// Notes whether the car is getting nearer, `step` seconds after it last did. The count starts again if the
// target has moved on.
void walking_in_watch(Officer *officer, float step, bool has_moved_on);
// Whether a driver would get there sooner, or only, on foot.
bool walking_in_is_called_for(Officer *officer);
// Whether the car should make for the mind's entrance, from which the walk to its destination starts.
bool walking_in_has_entrance(const Officer *officer);
// Whether an officer on foot is to get back in and reverse, as nothing but its own car is in its way. Call it
// each tick.
bool walking_in_must_back_out(Officer *officer);
// Whether its car could drive straight to its destination.
bool walking_in_has_clear_run(const Officer *officer);
// The same for a driver who is about to get out.
bool walking_in_backs_out_first(Officer *officer);
