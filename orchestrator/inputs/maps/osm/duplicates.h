// Roads that are mapped twice, in whole or in part.
#pragma once

#include "orchestrator/inputs/maps/draft.h"

// Where roads on one layer go from the same point to the same point, keeps only the most important, which
// becomes two-way if they run both ways between them. Counts the roads that lose a stretch.
void duplicates_merge(Draft *draft);
