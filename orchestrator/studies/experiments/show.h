// One seed of an A/B test, played again in both arms and put side by side.
#pragma once

#include "orchestrator/studies/batches/design.h"

// Stores both runs and their page, and prints the page's path. If `out` holds an experiment, they go in a
// folder inside it, and must be the runs that it stored. The design need not be prepared.
bool show_seed(Design *design, const json_t *conditions, const char *seed, const char *out, bool as_json,
               Error *error);
