// Whoever watches a run: the story, the progress line, the pace of the clock and the live view.
#pragma once

#include "orchestrator/run/run.h"
#include "orchestrator/run/stage.h"

typedef struct Audience Audience;

// All is borrowed. NULL on failure.
Audience *audience_open(Stage *stage, const RunOptions *options, const RunFacts *facts, uint32_t end_tick,
                        Error *error);
// Takes NULL too.
void audience_close(Audience *audience);

// Returns when the next tick is due, or at an interrupt. Gives the keys that browsers hold, or NULL.
const Inputs *audience_wait(Audience *audience);
// Shows the tick that the stage has just run.
void audience_show(Audience *audience);
