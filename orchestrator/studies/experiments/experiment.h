// Fills an experiment's database with the runs that it lacks, here or on Slurm.
#pragma once

#include "orchestrator/studies/experiments/question.h"
#include "orchestrator/studies/slurm/tasks.h"

typedef struct {
    const Design *design;
    const TaskFlags *task_flags;
    bool on_slurm;
    uint32_t jobs;       // workers here, or tasks at once on Slurm; 0 for as many as fit
    uint32_t task_seeds; // 0 to choose
    int argc;            // the command, which tasks repeat
    char **argv;
    // Set by experiment_open.
    char *folder;
    ResultsDb *results;
    bool asks_for_part; // of the stored seeds, whose question stays
} Experiment;

// Goes on with the same experiment if `out` holds it or, with no `out`, if one under runs/ is unfinished.
// Some of its runs must first play again as they did. Otherwise it starts one, and never over another result.
// Close it after a failure too.
bool experiment_open(Experiment *experiment, const char *out, const Question *question, Error *error);
// Plays the runs of the span that are lacking or failed. `enough`, if given, visits the seeds in order as
// they come in, and ends the work by giving false. So does a long row of failed seeds.
bool experiment_fill(Experiment *experiment, Span span, const char *purpose, SeedVisitor *enough,
                     void *context, Error *error);
// Marks it as one that is not resumed unless --out names it.
bool experiment_finish(Experiment *experiment, Error *error);
void experiment_close(Experiment *experiment);

// In a task of a job array: plays its order and writes its result.
bool experiment_run_task(const Design *design, const TaskFlags *flags, Error *error);
