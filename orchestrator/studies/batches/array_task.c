// One task of a study's job array.
//
// Its order has the design's `fingerprint`; `seeds`, each [number, first arm, end arm]; and `variants`, by
// arm. A task makes only the variants that it plays, so its numbers for them are not the submitter's.
#include "common/memory.h"
#include "orchestrator/studies/batches/pool.h"
#include "orchestrator/studies/batches/study.h"

#include <stdlib.h>

typedef struct {
    Design *design;
    uint32_t base_arms;
    uint32_t *variants; // the submitter's numbers for the arms from `base_arms` on
    RunId *runs;        // by this task's numbers
    size_t count, capacity, taken;
    json_t *records;
} TaskOrder;

static bool next_ordered(void *context, RunId *id) {
    TaskOrder *task = context;
    if (task->taken == task->count) {
        return false;
    }
    *id = task->runs[task->taken++];
    return true;
}

static bool keep_record(void *context, json_t *record, Error *error) {
    (void)error;
    const TaskOrder *task = context;
    uint32_t arm = record_id(record).arm;
    if (arm >= task->base_arms) {
        json_object_set_new(record, "arm", json_integer(task->variants[arm - task->base_arms]));
    }
    return json_array_append(task->records, record) == 0;
}

static bool add_run(TaskOrder *task, RunId id) {
    uint32_t arm = id.arm < task->base_arms ? id.arm : task->base_arms;
    while (arm >= task->base_arms && arm < task->design->arm_count &&
           task->variants[arm - task->base_arms] != id.arm) {
        arm++;
    }
    MEMORY_APPEND(task->runs, task->count, task->capacity, (RunId){id.number, arm});
    return arm < task->design->arm_count;
}

static bool take_order(TaskOrder *task, const json_t *order, Error *error) {
    json_t *variants = json_object_get(order, "variants"), *item = NULL;
    const char *key = NULL;
    task->variants = memory_zeroed(json_object_size(variants) + 1, sizeof *task->variants);
    bool ok = true;
    json_object_foreach(variants, key, item) {
        task->variants[task->design->arm_count - task->base_arms] = (uint32_t)strtoul(key, NULL, 10);
        ok = ok && design_vary(task->design, item, error);
    }
    size_t index = 0;
    json_array_foreach(json_object_get(order, "seeds"), index, item) {
        int number = 0, arm = 0, end_arm = 0;
        ok = ok && json_unpack(item, "[iii]", &number, &arm, &end_arm) == 0;
        for (; ok && arm < end_arm; arm++) {
            ok = add_run(task, (RunId){(uint32_t)number, (uint32_t)arm});
        }
    }
    return ok && task->count > 0;
}

static bool read_order(TaskOrder *task, const TaskFlags *flags, Error *error) {
    json_t *order = task_read_order(flags, error), *ours = design_fingerprint(task->design);
    bool ok =
        order &&
        ((json_equal(ours, json_object_get(order, "fingerprint")) && take_order(task, order, error)) ||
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
    uint32_t jobs = (given ? (uint32_t)strtoul(given, NULL, 10) : 1) / design_threads(design);
    return jobs ? jobs : 1;
}

bool study_run_task(Study *study, Error *error) {
    const TaskFlags *flags = &study->task_flags;
    TaskOrder task = {
        .design = &study->design, .base_arms = (uint32_t)study->design.arm_count, .records = json_array()};
    bool ok = read_order(&task, flags, error);
    PoolWork work = {jobs_of_task(task.design), task.count, &task, next_ordered, keep_record, NULL};
    ok = ok && pool_run(task.design, &work, error);
    // A task that is stopped, as at its time limit, hands in what it has.
    ok = (!json_array_size(task.records) || task_write_result(flags, task.records, error)) && ok;
    json_decref(task.records);
    free(task.variants);
    free(task.runs);
    return ok;
}
