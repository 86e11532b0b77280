// libdragnet-stock: stock services that call back into Python. It is private to the Python SDK, whose
// _stock_police.py and _policy.py mirror this file. A process serves one service, once.
#pragma once

#include "engine/dragnet.h"
#include "services/police/police.h"

// Gives the keys to hold.
typedef uint32_t StockPolicy(const dragnet_observation *observation);

// The stock players, with one of them played by the policy. Returns the exit code.
int stock_serve_players(StockPolicy *policy, uint32_t player, uint32_t ticks_per_step, char *name,
                        uint32_t behaviour);
