// Workers on this machine, one process each, which take runs from one queue.
#pragma once

#include "orchestrator/studies/batches/batch.h"

typedef struct {
    uint32_t jobs;
    uint64_t runs; // about how many runs there are, so that each job gets its share
    void *context;
    bool (*next)(void *context, RunId *id); // false when there are no more
    bool (*store)(void *context, json_t *record, Error *error);
    // If given, called several times a second. False stops the workers, which is no error.
    bool (*watch)(void *context, const char *status);
} PoolWork;

// The cores that this process may use, divided by the threads of a service.
uint32_t pool_default_jobs(const Design *design);
// No cluster may be running in this process, which forks. Call interrupt_catch first.
bool pool_run(const Design *design, const PoolWork *work, Error *error);
