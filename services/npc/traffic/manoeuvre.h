// Driving out of trouble: round an obstacle, back to the lane after a crash, or back the way that it came.
#pragma once

#include "services/npc/traffic/motorist.h"

// Sets the controls of a car that is blocked or astray. Only one thread may call it.
void manoeuvre(Thought *thought, Driving *driving);
