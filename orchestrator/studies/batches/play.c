// Hands the runs that a database lacks to local workers or to Slurm's tasks, and stores what comes back.
#include "common/base/clock.h"
#include "orchestrator/studies/batches/pool.h"
#include "orchestrator/studies/batches/study.h"
#include "orchestrator/studies/progress.h"
#include "orchestrator/terminal.h"

enum {
    HOPELESS_SEEDS = 50, // that fail in a row
    FEWEST_TASKS = 8,
    MOST_TASK_RUNS = 2000, // a minute or two of `chase`
};
#define SECONDS_BETWEEN_COMMITS 0.5

typedef struct {
    Study *study;
    SpanWalk walk;
    const char *purpose;
    uint64_t runs, done;
    Span unvisited; // empty unless the work may end early
    SeedVisitor *enough;
    void *context;
    uint32_t failed_in_a_row;
    bool is_over;
    double counted_until; // of the wall clock
    Progress progress;
} Playing;

static bool commit(Playing *playing, Error *error) {
    ResultsDb *results = playing->study->results;
    double now = clock_seconds();
    results_db_set_fact(results, "wall_seconds",
                        json_real(results_db_wall_seconds(results) + now - playing->counted_until));
    playing->counted_until = now;
    return results_db_commit(results, error);
}

static bool visit_seed(void *context, uint32_t number, const RunResult *arms) {
    Playing *playing = context;
    bool failed = false;
    for (uint32_t arm = 0; arm < playing->unvisited.end_arm - playing->unvisited.first_arm; arm++) {
        failed = failed || arms[arm].code != EXIT_DONE;
    }
    playing->failed_in_a_row = failed ? playing->failed_in_a_row + 1 : 0;
    if (playing->failed_in_a_row == HOPELESS_SEEDS && number + 1 < playing->unvisited.end) {
        fprintf(stderr, "%d seeds in a row failed, so the rest are not played.\n", HOPELESS_SEEDS);
        return false;
    }
    return !playing->enough || playing->enough(playing->context, number, arms);
}

static bool watch(void *context, const char *status) {
    Playing *playing = context;
    ResultsDb *results = playing->study->results;
    const char *stage = playing->study->stage;
    Error kept_by_results;
    playing->is_over = playing->is_over ||
                       (span_runs(playing->unvisited) &&
                        !results_db_visit(results, &playing->unvisited, visit_seed, playing)) ||
                       (clock_seconds() > playing->counted_until + SECONDS_BETWEEN_COMMITS &&
                        !commit(playing, &kept_by_results));
    progress_show(&playing->progress, playing->done, status[0] || !stage ? status : stage);
    return !playing->is_over;
}

static bool next_lacking(void *context, RunId *id) {
    Playing *playing = context;
    while (span_walk_next(&playing->walk, id)) {
        if (!results_db_has(playing->study->results, *id)) {
            return true;
        }
    }
    return false;
}

static bool store_record(void *context, json_t *record, Error *error) {
    Playing *playing = context;
    Study *study = playing->study;
    RunId id = record_id(record);
    bool is_asked = false;
    for (size_t index = 0; !is_asked && index < playing->walk.count; index++) {
        is_asked = span_holds(playing->walk.spans[index], id);
    }
    playing->done += is_asked && !results_db_has(study->results, id);
    return (id.arm < study->design.arm_count &&
            results_db_add(study->results, study->design.arms[id.arm].plan.seed, playing->purpose, record)) ||
           fail(error, EXIT_USAGE, "this is not the result of a run");
}

static bool play_here(Playing *playing, Error *error) {
    const Study *study = playing->study;
    PoolWork work = {study->jobs ? study->jobs : pool_default_jobs(&study->design),
                     playing->runs - playing->done,
                     playing,
                     next_lacking,
                     store_record,
                     watch};
    return pool_run(&study->design, &work, error);
}

// The orders of a job array (array_task.c), as they are filled a seed at a time.
typedef struct {
    json_t *orders;
    uint64_t seeds, runs; // in the last order; none once it is full
} OrderList;

static void order_seed(const Playing *playing, OrderList *list, Span seed) {
    const Study *study = playing->study;
    if (list->seeds == 0) {
        json_array_append_new(list->orders,
                              json_pack("{so s[] s{}}", "fingerprint", design_fingerprint(&study->design),
                                        "seeds", "variants"));
    }
    json_t *order = json_array_get(list->orders, json_array_size(list->orders) - 1);
    json_array_append_new(json_object_get(order, "seeds"),
                          json_pack("[iii]", seed.first, seed.first_arm, seed.end_arm));
    for (uint32_t arm = seed.first_arm; arm < seed.end_arm; arm++) {
        if (study->design.arms[arm].variant) {
            char key[16];
            snprintf(key, sizeof key, "%u", arm);
            json_object_set(json_object_get(order, "variants"), key, study->design.arms[arm].variant);
        }
    }
    list->seeds++;
    list->runs += span_runs(seed);
    if (study->task_seeds
            ? list->seeds == study->task_seeds
            : list->runs * FEWEST_TASKS >= playing->runs || list->runs + span_runs(seed) > MOST_TASK_RUNS) {
        list->seeds = list->runs = 0;
    }
}

static json_t *make_orders(void *context, Error *error) {
    const Playing *playing = context;
    json_t *orders = json_array();
    OrderList list = {.orders = orders};
    for (const Span *span = playing->walk.spans; span < playing->walk.spans + playing->walk.count; span++) {
        for (uint32_t number = span->first; number < span->end; number++) {
            Span seed = {number, number + 1, span->first_arm, span->end_arm};
            if (results_db_count(playing->study->results, seed) < span_runs(seed)) {
                order_seed(playing, &list, seed);
            }
        }
    }
    if (!results_db_check(playing->study->results, error)) {
        json_decref(orders);
        return NULL;
    }
    return orders;
}

static bool merge_records(void *context, const json_t *records, Error *error) {
    for (size_t index = 0; index < json_array_size(records); index++) {
        if (!store_record(context, json_array_get(records, index), error)) {
            return false;
        }
    }
    return commit(context, error);
}

static bool play_on_slurm(Playing *playing, Error *error) {
    const Study *study = playing->study;
    TaskWork work = {study->folder, study->argc, study->argv, design_threads(&study->design),
                     study->jobs,   playing,     make_orders, merge_records,
                     watch};
    return tasks_run(&study->task_flags, &work, error);
}

static bool play(Playing *playing, Error *error) {
    const Study *study = playing->study;
    for (const Span *span = playing->walk.spans; span < playing->walk.spans + playing->walk.count; span++) {
        INVARIANT(span->first <= span->end && span->first_arm <= span->end_arm &&
                  span->end_arm <= study->design.arm_count);
        results_db_forget_failures(study->results, *span);
        playing->runs += span_runs(*span);
        playing->done += results_db_count(study->results, *span);
    }
    if (playing->done == playing->runs) {
        return results_db_check(study->results, error);
    }
    playing->counted_until = clock_seconds();
    playing->progress = progress_start(playing->done, playing->runs);
    // A task's result may outlive this process, and names its arms by number: they must be stored first.
    bool ok =
        study->on_slurm ? commit(playing, error) && play_on_slurm(playing, error) : play_here(playing, error);
    terminal_clear_status();
    if (!ok && error->code == EXIT_INTERRUPTED) {
        error_append(error, "; what ran is in %s, and the same command goes on from there", study->folder);
    }
    return commit(playing, error) && ok;
}

bool study_play(Study *study, const Span *spans, size_t count, const char *purpose, Error *error) {
    return play(&(Playing){.study = study, .walk = {.spans = spans, .count = count}, .purpose = purpose},
                error);
}

bool study_play_until(Study *study, Span span, const char *purpose, SeedVisitor *enough, void *context,
                      Error *error) {
    Playing playing = {.study = study,
                       .walk = {.spans = &span, .count = 1},
                       .purpose = purpose,
                       .unvisited = span,
                       .enough = enough,
                       .context = context};
    return play(&playing, error);
}
