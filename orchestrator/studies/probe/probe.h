// Searches a map for cheap ways to beat a police (docs/probe.md).
#pragma once

#include "orchestrator/studies/stored_answer.h"

enum { DEFAULT_PROBE_CHASES = 1000, MOST_PROBE_CHASES = 20000 };
// Long enough for a stalemate that starts after a drive to its place.
#define PROBE_SECONDS "120"

typedef struct {
    uint32_t budget; // in chases
    bool is_uniform;
    bool as_json;
} ProbeOptions;

// Its stored answer has paths that start from the study's folder. A finding is EXIT_UNMET, and a failed run
// has its own code.
extern const StudyKind PROBE_STUDY;

// Adds the study's base arm: the scenario, which it takes, without its players and expectations.
bool probe_add_base(Study *study, Scenario *scenario, const ClusterOptions *cluster,
                    const ProbeOptions *options, Error *error);
// Opens a prepared study, plays it and gives the answer. A finding is EXIT_UNMET.
bool probe_run(Study *study, const ProbeOptions *options, Error *error);
