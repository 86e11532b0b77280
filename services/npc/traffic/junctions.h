// Taking turns at junctions: a car claims a turn when no other that crosses it is claimed, and when
// there is room beyond. One that has waited gains priority, and those who have waited less then hold back.
#pragma once

#include "services/npc/traffic/motorist.h"

typedef enum { TURN_FREE, TURN_BUSY, TURN_FULL } TurnState;

TurnState junction_state(const Street *street, uint32_t turn, uint32_t priority);
// For a motorist that is first in line and near the end of its reserved lane: sets `asks`, gains priority, or
// looks for another way out.
void junction_approach(Thought *thought);
