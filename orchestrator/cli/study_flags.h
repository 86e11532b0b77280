// The flags of every study that plays batches: --jobs, --task-seeds, --out and --json, with those of the
// scenario, the cluster and Slurm.
#pragma once

#include "orchestrator/cli/launch.h"
#include "orchestrator/studies/batches/study.h"

// It must not be moved.
typedef struct {
    Study study; // with no arms yet
    ScenarioFlags scenario_flags;
    ClusterFlags cluster_flags;
    ClusterOptions cluster; // for the arms to start from
    bool json;
} StudyFlags;

// `usage` gives the help, the operands and up to two lists of the command's own options. Free the flags after
// a failure too. Unless `maps` is NULL, --map may be given several times: they go there, and are not applied.
bool study_flags_parse(StudyFlags *flags, Usage usage, Texts *maps, int argc, char **argv, Error *error);
// Once the base arms are added: checks the flags for Slurm, and calls study_prepare.
bool study_flags_prepare(StudyFlags *flags, Error *error);
// Also closes the study.
void study_flags_free(StudyFlags *flags);
