// What `ab` and `sweep` share: their flags, and the course from a design to an answer.
#pragma once

#include "orchestrator/cli/launch.h"
#include "orchestrator/studies/experiments/experiment.h"

enum { DEFAULT_SEEDS = 200 };

// It must not be moved.
typedef struct {
    ScenarioFlags scenario_flags;
    ClusterFlags cluster_flags;
    TaskFlags task_flags;
    const char *metric, *out;
    bool json;
    Option options[7];
    // Set by experiment_command_parse, for the arms to start from.
    Scenario *scenario;
    ClusterOptions cluster;
    // The command adds the arms, and its part of the question.
    Design design;
    Question question;
    Experiment experiment;
} ExperimentCommand;

// `usage` gives the help, and `own` the command's options. End the trial after a failure too.
bool experiment_command_parse(ExperimentCommand *command, Usage usage, const Option *own, int argc,
                              char **argv, Error *error);

// Plays an experiment's runs.
typedef bool ExperimentFiller(ExperimentCommand *command, Error *error);
// Runs the experiment and prints its answer, which it also gives in `*answer`; or, in a task of a job array,
// carries out the order and gives none. After Ctrl-C it answers from the seeds that are in, and is false.
bool experiment_command_run(ExperimentCommand *command, ExperimentFiller *fill, json_t **answer,
                            Error *error);
void experiment_command_end(ExperimentCommand *command);
