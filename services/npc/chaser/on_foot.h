// Officers out of their car: when they get out, closing in, shooting (U3, U4), and getting back in.
#pragma once

#include "services/npc/chaser/officer.h"

// Whether an officer in its car should stop and get out.
bool on_foot_is_called_for(const Officer *officer);
// This tick's controls for an officer who is out.
ControlsRow on_foot_act(Officer *officer);
// Whether a driver who has got back in should wait for the rest of the crew.
bool on_foot_crew_is_coming(const Officer *officer);
