// Slurm's own commands. None is run through a shell, and all errors are EXIT_USAGE.
#pragma once

#include "orchestrator/studies/slurm/tasks.h"

// The most tasks in one array, which also shows that Slurm answers.
bool slurm_array_limit(uint32_t *limit, Error *error);

typedef struct {
    const char *name;   // of the job
    const char *folder; // absolute; holds the orders, named 0.order and so on, and gets the logs
    uint32_t first, count, at_once;
} SlurmArray;

bool slurm_submit(const TaskFlags *flags, const TaskWork *work, const SlurmArray *array, Error *error);

typedef enum { QUEUE_EMPTY, QUEUE_BUSY, QUEUE_UNKNOWN } SlurmQueue;

// Whether jobs of this name are queued or running, and in words what they are doing.
SlurmQueue slurm_queue(const char *name, char *status, size_t size);
void slurm_cancel(const char *name);
