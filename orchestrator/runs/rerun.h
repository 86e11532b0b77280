// Puts a stored run back on a runner, at any of its ticks.
#pragma once

#include "orchestrator/runs/runner.h"

// Opens a runner with the store as its source, and with the stored settings. If the run was made with a
// service that `options` does not give, the error is EXIT_USAGE, and asks for it by `flag`. It says on
// standard error which services have changed their behaviour since.
bool rerun_open(Runner *runner, Store *store, const ClusterOptions *options, const char *flag, Error *error);
// A live service that is not given is not started, as its outputs are stored. This fails if there is one
// such, for a caller that means to run ticks that are not.
bool rerun_require_services(const Runner *runner, Error *error);
// Loads the world, and brings it to just before `next_tick`, with every hash checked from then on.
bool rerun_seek(Runner *runner, uint32_t next_tick, Error *error);

// Whether the role's service is another release of the one that made the run.
bool rerun_has_aged(const Runner *runner, Role role);
// For the error of a step. If the runner has parted from its source, it adds the table, entity, field and
// both values, where they can be found; and a difference that comes of age becomes EXIT_UNMET. Only
// runner_close may follow.
void rerun_explain(Runner *runner, Error *error);
