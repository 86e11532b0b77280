// One task of an experiment's job array.
#include "orchestrator/studies/experiments/experiment.h"
#include "orchestrator/studies/experiments/pool.h"

#include <stdlib.h>

typedef struct {
    Span span;
    uint64_t taken;
    json_t *records;
} TaskOrder;

static bool next_ordered(void *context, Ticket *ticket) {
    TaskOrder *task = context;
    return span_next(task->span, &task->taken, ticket);
}

static bool keep_record(void *context, json_t *record, Error *error) {
    (void)error;
    return json_array_append(((TaskOrder *)context)->records, record) == 0;
}

static bool go_on(void *context, const char *status) {
    (void)context, (void)status;
    return true;
}

static bool read_order(const Design *design, const TaskFlags *flags, Span *span, Error *error) {
    json_t *order = task_read_order(flags, error), *ours = design_fingerprint(design), *theirs = NULL;
    bool ok =
        order &&
        ((json_unpack(order, "{so s[iiii]}", "fingerprint", &theirs, "span", &span->first, &span->end,
                      &span->first_arm, &span->end_arm) == 0 &&
          json_equal(ours, theirs) && span->first < span->end && span->first_arm < span->end_arm &&
          span->end_arm <= design->arm_count) ||
         fail(error, EXIT_USAGE,
              "%s orders another experiment: the scenario, the map or a service here is not the submitter's",
              flags->task));
    json_decref(order);
    json_decref(ours);
    return ok;
}

// Without a task plugin, Slurm says how many cores a task has but does not confine it to them.
static uint32_t jobs_of_task(const Design *design) {
    const char *given = getenv("SLURM_CPUS_PER_TASK");
    uint32_t threads = design->arms[0].options.threads,
             cores = given ? (uint32_t)strtoul(given, NULL, 10) : 1;
    uint32_t jobs = threads > 1 ? cores / threads : cores;
    return jobs ? jobs : 1;
}

bool experiment_run_task(const Design *design, const TaskFlags *flags, Error *error) {
    TaskOrder task = {.records = json_array()};
    bool ok = read_order(design, flags, &task.span, error);
    PoolWork work = {jobs_of_task(design), span_runs(task.span), &task, next_ordered, keep_record, go_on};
    ok = ok && pool_run(design, &work, error);
    // A task that is stopped, as at its time limit, hands in what it has.
    ok = (!json_array_size(task.records) || task_write_result(flags, task.records, error)) && ok;
    json_decref(task.records);
    return ok;
}
