// From the rows of controls to the bodies that they are for.
#pragma once

#include "services/sim/world.h"

// What people do with their hands, in order of id: getting in or out, then a punch or a shot.
void controls_act(SimWorld *world);
// Fills the sticks and modes of the coming step, and switches the sirens.
void controls_gather(SimWorld *world);
