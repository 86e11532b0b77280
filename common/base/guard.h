// Runs our code inside someone else's process, where it may neither exit nor print.
#pragma once

#include "common/base/error.h"

#include <stdio.h>

typedef enum { GUARD_RETURNED, GUARD_OUT_OF_MEMORY, GUARD_BROKEN_INVARIANT } GuardOutcome;

// Calls `work`, whose warnings go to `warnings`. A failed allocation or a broken invariant on this thread
// abandons it, with the cause in `error`: whatever it was changing can then be neither used nor freed.
GuardOutcome guard_run(void (*work)(void *context), void *context, FILE *warnings, Error *error);

// Abandons the guarded work of this thread. With none, prints the message and ends the process.
_Noreturn void guard_give_up(GuardOutcome outcome, const char *message);

// Where warnings go: standard error, unless this thread is guarded.
FILE *warning_stream(void);
