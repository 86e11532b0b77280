// Which crimes an outlaw commits, and when.
#pragma once

#include "services/players/bots.h"

// This tick's controls, by car or on foot.
ControlsRow spree_continue(Player *player, Standing standing);
