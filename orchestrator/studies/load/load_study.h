// All the measurements of one load test, taken here or by Slurm.
#pragma once

#include "orchestrator/studies/load/baseline.h"
#include "orchestrator/studies/load/measurement.h"
#include "orchestrator/studies/load/measurements_db.h"
#include "orchestrator/studies/load/threshold.h"
#include "orchestrator/studies/progress.h"
#include "orchestrator/studies/slurm/tasks.h"

typedef struct {
    LevelSetup level_setup;
    LoadMethod method;
    MeasurementsDb db;
    Levels levels; // a search adds to them as it goes
    uint32_t repeats;
    Threshold *thresholds;
    size_t threshold_count;
    Baseline baseline;      // zeroed if there is none
    const TaskFlags *slurm; // NULL to take the measurements here
    Progress progress;
    int argc;
    char **argv;
} LoadStudy;

// Fails unless the services still play the stored measurements as they did.
bool load_study_confirm(LoadStudy *study, Error *error);
// Takes the measurements that the database lacks.
bool load_study_measure(LoadStudy *study, Error *error);
// Searches along `levels.varied`, from the first level up to the second, or to what the setup allows.
bool load_study_find_max(LoadStudy *study, Error *error);
// Repeats the levels while one seems worse than the baseline, until that is confirmed.
bool load_study_confirm_regressions(LoadStudy *study, Error *error);
// An array with the result of each level that has measurements.
json_t *load_study_results(const LoadStudy *study);

// In a Slurm task: takes the one measurement that is ordered.
bool load_study_answer(LoadStudy *study, const TaskFlags *flags, Error *error);
