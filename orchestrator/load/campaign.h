// A campaign: all the readings of one load test, taken here or by Slurm.
#pragma once

#include "orchestrator/experiments/progress.h"
#include "orchestrator/experiments/tasks.h"
#include "orchestrator/load/journal.h"
#include "orchestrator/load/reading.h"
#include "orchestrator/load/threshold.h"

typedef struct {
    Rig rig;
    Method method;
    Journal journal;
    Levels levels; // a search adds to them as it goes
    uint32_t repeats;
    Threshold *thresholds;
    size_t threshold_count;
    const TaskFlags *slurm; // NULL to take the readings here
    Progress progress;
    int argc;
    char **argv;
} Campaign;

// Fails unless the services still play the stored readings as they did.
bool campaign_confirm(Campaign *campaign, Error *error);
// Takes the readings that the journal lacks.
bool campaign_measure(Campaign *campaign, Error *error);
// Searches along `levels.varied`, from the first level up to the second, or to what the rig allows.
bool campaign_find_max(Campaign *campaign, Error *error);
// An array with the result of each level that has readings.
json_t *campaign_results(const Campaign *campaign);

// In a Slurm task: takes the one reading that is ordered.
bool campaign_answer(Campaign *campaign, const TaskFlags *flags, Error *error);
