// A player on foot who runs about one place, in and out of sight: round a building, or to and fro.
#pragma once

#include "services/npc/chaser/officer.h"

// Notes whether the runner turns back, `step` seconds after it last did.
void runners_watch(Officer *officer, float step);
// Whether an officer should keep at the target's shoulder: they run about among walls, or it is there already
// and a wall is near.
bool runners_dodges(const Officer *officer);
// Whether they have run for long without leaving the place.
bool runners_goes_nowhere(const Officer *officer);
// Whether they do so by a wall, and so may be running round and round a building.
bool runners_laps(const Officer *officer);
// Whether they were lost where two layers meet, and so may be a step away.
bool runners_vanished_at_a_ramp(const Officer *officer);
// A stride ahead of where the runner was last seen: to run at them is never to gain.
FootPlace runners_meeting_place(const Officer *officer);
// Where an officer on foot should go who does not see the target.
FootPlace runners_place_to_look(Officer *officer);
