// Ctrl-C and SIGTERM, as a flag that loops look at between steps.
#pragma once

#include "common/base/error.h"

// From now on the signals set the flag, and no longer end the process.
void interrupt_catch(void);
bool interrupt_requested(void);
// False, with EXIT_INTERRUPTED, once one is requested.
bool interrupt_check(Error *error);
