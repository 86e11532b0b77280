// How cars and people move when nothing is in their way.
#pragma once

#include "services/sim/scratch.h"

// Moves these rows through one step, and finds those that may have met a wall or changed layer.
void motion_advance(SimWorld *world, Rows rows, ImpactFindings *findings);
