// A player on foot who runs about one place, in and out of sight: round a building, or to and fro.
#pragma once

#include "services/npc/chaser/officer.h"

// Notes whether the runner turns back, `step` seconds after it last did.
void runners_watch(Officer *officer, float step);
// Whether the target runs about among walls, where only an officer at their shoulder keeps them in sight.
bool runners_dodges(const Officer *officer);
// Whether they have done so for long enough to be running round and round a building.
bool runners_laps(const Officer *officer);
// Whether they were lost where two layers meet, and so may be a step away.
bool runners_vanished_at_a_ramp(const Officer *officer);
// A stride ahead of where the runner was last seen: to run at them is never to gain.
FootPlace runners_meeting_place(const Officer *officer);
// Where an officer on foot should go who does not see the target.
FootPlace runners_place_to_look(Officer *officer);
