// Publishes the way that each driver means to take, for the viewer.
#pragma once

#include "services/npc/chaser/chaser.h"

// Call it when all have taken their turns. It renews each unit's route twice a second, or less often among
// thousands.
void routes_renew(Chase *chase, const Frame *frame);
