// The styles and modules under viewer/, as they are built into the program.
#pragma once

#include "orchestrator/web/report/page.h"

// What every page has.
extern const Page PAGE_ASSETS;
// The pages on which stored runs and a live one are watched, still without their data.
extern const Page REPLAY_PAGE, LIVE_PAGE;
