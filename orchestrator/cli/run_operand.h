// What the commands on one stored run share.
#pragma once

#include "orchestrator/cli/arguments.h"
#include "orchestrator/store/store.h"

// Parses the arguments, of which RUN is the one operand, and opens the run, verified. NULL on failure.
Store *run_operand_open(Usage usage, int argc, char **argv, Error *error);

// For those that print it as JSON Lines. It should stop once standard output has failed.
typedef bool Lister(Store *store, void *context, Error *error);

// Opens the run as above, and lists it. `own` are the command's
// options, or NULL.
bool run_operand_list(Usage usage, const Option *own, int argc, char **argv, Lister *list, void *context,
                      Error *error);
