// Whether stored results are still what the services give. No fingerprint of files can say that: a program
// may read any module, library or variable.
#pragma once

#include "orchestrator/studies/batches/design.h"
#include "orchestrator/studies/batches/results_db.h"

// Plays some of the stored runs again, on this machine. If one comes out otherwise, the error is EXIT_DESYNC.
bool recheck_runs(const Design *design, ResultsDb *results, uint32_t jobs, Error *error);
