// Places where a driver who is out of sight can end a chase. Each sets the mind's goal, if it finds one.
#pragma once

#include "services/players/lookout.h"

// The nearest garage within `reach` that the police are not nearer to, and that is not past the mind's scene.
bool refuge_plan_garage(Player *player, const Threats *threats, float reach);
// The quietest place to park that is close by, and no nearer to the mind's scene.
bool refuge_plan_hideout(Player *player);
