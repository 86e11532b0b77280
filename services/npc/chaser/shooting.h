// An officer's pistol (U3, U4), and the place from which it has a line of its own to the target (U9).
#pragma once

#include "services/npc/chaser/officer.h"

// Whether its profile shoots, and it has rounds.
bool shooting_is_possible(const Officer *officer);
// Whether it can fire now. It never does through a car or a bystander, and past a colleague only if told to.
bool shooting_line_is_clear(Officer *officer, bool past_colleagues);
// The nearest place within `reach` of a seen target that has a clear line to it and no colleague. That is
// where the officer stands, if it will do. False if there is none, as in a narrow gap.
bool shooting_find_angle(Officer *officer, float reach, Vec2 *place);
