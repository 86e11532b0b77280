// A campaign: all the measurements of one load test, taken here or by Slurm.
#pragma once

#include "orchestrator/studies/load/journal.h"
#include "orchestrator/studies/load/measurement.h"
#include "orchestrator/studies/load/threshold.h"
#include "orchestrator/studies/progress.h"
#include "orchestrator/studies/slurm/tasks.h"

typedef struct {
    LevelSetup level_setup;
    LoadMethod method;
    Journal journal;
    Levels levels; // a search adds to them as it goes
    uint32_t repeats;
    Threshold *thresholds;
    size_t threshold_count;
    const TaskFlags *slurm; // NULL to take the measurements here
    Progress progress;
    int argc;
    char **argv;
} Campaign;

// Fails unless the services still play the stored measurements as they did.
bool campaign_confirm(Campaign *campaign, Error *error);
// Takes the measurements that the journal lacks.
bool campaign_measure(Campaign *campaign, Error *error);
// Searches along `levels.varied`, from the first level up to the second, or to what the setup allows.
bool campaign_find_max(Campaign *campaign, Error *error);
// An array with the result of each level that has measurements.
json_t *campaign_results(const Campaign *campaign);

// In a Slurm task: takes the one measurement that is ordered.
bool campaign_answer(Campaign *campaign, const TaskFlags *flags, Error *error);
