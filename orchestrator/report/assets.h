// The styles and modules under viewer/, as they are built into the program.
#pragma once

#include "orchestrator/report/page.h"

// What every page has.
extern const Page PAGE_ASSETS;
// The page on which runs are watched, still without its data.
extern const Page REPLAY_PAGE;
