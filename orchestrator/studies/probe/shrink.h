// Finds the least of a finding's world that still shows it, and stores that scenario with a run of it.
#pragma once

#include "orchestrator/studies/probe/leads.h"

// Writes findings/NAME.yaml and the run findings/NAME/ in the study's folder, unless they are there. Gives a
// new object with `scenario` and `page`, which are paths in that folder, and the `chases` that it took; NULL
// on failure. It plays on this machine.
json_t *shrink_finding(Study *study, const ProbeLead *finding, Error *error);
