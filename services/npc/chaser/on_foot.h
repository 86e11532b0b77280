// Officers out of their car: closing in, hauling out and searching (U9, U10), and getting back in.
#pragma once

#include "services/npc/chaser/officer.h"

// This tick's controls for an officer who is out.
ControlsRow on_foot_act(Officer *officer);
// Whether a driver who has got back in should wait for the rest of the crew.
bool on_foot_crew_is_coming(const Officer *officer);
