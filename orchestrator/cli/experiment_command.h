// What `ab` and `sweep` share: a scenario, its conditions, --seeds and --metric.
#pragma once

#include "orchestrator/cli/axis_flags.h"
#include "orchestrator/cli/study_flags.h"
#include "orchestrator/studies/experiments/experiment.h"

// It must not be moved.
typedef struct {
    StudyFlags flags;
    ConditionFlags conditions;
    const char *metric;
    Scenario *scenario; // for the arms to start from
    Question question;  // the command adds its part, and the arms
} ExperimentCommand;

// `usage` gives the help, and `own` the command's options. End the command after a failure too.
bool experiment_command_parse(ExperimentCommand *command, Usage usage, const Option *own, int argc,
                              char **argv, Error *error);
// As experiment_run; or, in a task of a job array, carries out the order and gives no answer.
bool experiment_command_run(ExperimentCommand *command, json_t **answer, Error *error);
void experiment_command_end(ExperimentCommand *command);
