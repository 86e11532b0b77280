// Takes a game's own rules into a world that was just loaded.
#pragma once

#include "orchestrator/runs/runner.h"

// Checks the declared metrics. If the world goes on from a stored run, checks that the services give the
// run's numbers the same names, and counts the declared metrics, new ones too, over its events so far.
bool runner_take_own_rules(Runner *runner, uint32_t next_tick, Error *error);
