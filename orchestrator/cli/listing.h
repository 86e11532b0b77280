// What the commands that print a stored run as JSON Lines share.
#pragma once

#include "orchestrator/cli/arguments.h"
#include "orchestrator/store/store.h"

// It should stop once standard output has failed.
typedef bool Lister(Store *store, void *context, Error *error);

// Parses the arguments, of which RUN is the one operand, opens the run, and lists it. `own` are the command's
// options, or NULL.
bool listing_run(Usage usage, const Option *own, int argc, char **argv, Lister *list, void *context,
                 Error *error);
