// Work cut into tasks for a Slurm job array.
//
// A task is the submitter's own command line, run in the same folder with `--task FILE` added. FILE holds an
// order, which is JSON and names no program. The task answers with one result file, written atomically.
#pragma once

#include "common/base/error.h"
#include "orchestrator/texts.h"

#include <jansson.h>
#include <stdint.h>

// --on, --partition, --account, --time, --sbatch and --task.
typedef struct {
    const char *on, *partition, *account, *time;
    Texts sbatch;
    const char *task; // set in a task, which then calls task_read_order and task_write_result
} TaskFlags;

typedef struct {
    const char *folder; // of the results, which the nodes must share; tasks are kept in its `tasks`
    int argc;           // the command's arguments, with its name first
    char **argv;
    uint32_t cores;   // for each task
    uint32_t at_once; // tasks; 0 for no limit
    void *context;
    // A new array with an order for each piece of work that is still lacking; NULL on failure.
    json_t *(*orders)(void *context, Error *error);
    // Stores a result for good, as its file is then removed. It may be given the same work twice.
    bool (*merge)(void *context, const json_t *result, Error *error);
    // Called now and then with what the queue is doing. False cancels the jobs, which is no error.
    bool (*watch)(void *context, const char *status);
} TaskWork;

// Merges what earlier submitters left, then submits orders until there are none. Tasks that end with no
// result are ordered again. After interrupt_catch, a signal cancels the jobs and gives EXIT_INTERRUPTED.
bool tasks_run(const TaskFlags *flags, const TaskWork *work, Error *error);

// NULL on failure.
json_t *task_read_order(const TaskFlags *flags, Error *error);
bool task_write_result(const TaskFlags *flags, const json_t *result, Error *error);
