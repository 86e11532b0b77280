// Whoever watches a run: the story, the progress line, the pace of the clock and the live view.
#pragma once

#include "orchestrator/runs/run.h"
#include "orchestrator/runs/runner.h"

typedef struct Display Display;

// All is borrowed. NULL on failure.
Display *display_open(Runner *runner, const RunOptions *options, const RunFacts *facts, uint32_t end_tick,
                      Error *error);
// Takes NULL too.
void display_close(Display *display);

// Returns when the next tick is due, or at an interrupt. Gives the keys that browsers hold, or NULL.
const Inputs *display_wait(Display *display);
// Shows the tick that the runner has just run.
void display_show(Display *display);
