// The flags that say where work runs.
#pragma once

#include "orchestrator/cli/arguments.h"
#include "orchestrator/studies/slurm/tasks.h"

typedef struct {
    Option list[7];
} TaskOptions;

// The options that fill in `flags`, which start zeroed.
TaskOptions task_flags_options(TaskFlags *flags);
void task_flags_free(TaskFlags *flags);
// Checks the flags and, if they ask a submitter for Slurm, that it answers. Errors are EXIT_USAGE.
bool task_flags_check(const TaskFlags *flags, bool *on_slurm, Error *error);
