// A handbrake turn: the car brakes sideways, and so stops with half of its turning round done.
#pragma once

#include "common/driving/situation.h"

// Starts one toward the side of `aim`, if the car has the speed for it and the road has the room.
bool skid_start(const Situation *situation, Vec2 aim);
// Whether the car has all but stopped.
bool skid_is_over(const Situation *situation);
ControlsRow skid_controls(const Bodies *bodies, const DriversRow *driver, uint32_t car);
