// Hands the runs that a database lacks to local workers or to Slurm's tasks, and stores what comes back.
#include "common/base/clock.h"
#include "orchestrator/studies/experiments/experiment.h"
#include "orchestrator/studies/experiments/pool.h"
#include "orchestrator/studies/progress.h"
#include "orchestrator/terminal.h"

#include <stdlib.h>

enum {
    HOPELESS_SEEDS = 50, // that fail in a row
    FEWEST_TASKS = 8,
    MOST_TASK_RUNS = 2000, // a minute or two of `chase`
};
#define SECONDS_BETWEEN_COMMITS 0.5

typedef struct {
    Experiment *experiment;
    Span span, unvisited;
    const char *purpose;
    uint64_t taken, done;
    SeedVisitor *enough;
    void *context;
    uint32_t failed_in_a_row;
    bool is_over;
    double counted_until; // of the wall clock
    Progress progress;
} Filling;

static bool commit(Filling *filling, Error *error) {
    ResultsDb *results = filling->experiment->results;
    json_t *seconds = results_db_fact(results, "wall_seconds");
    double now = clock_seconds();
    results_db_set_fact(results, "wall_seconds",
                        json_real(json_number_value(seconds) + now - filling->counted_until));
    filling->counted_until = now;
    json_decref(seconds);
    return results_db_commit(results, error);
}

static bool visit_seed(void *context, uint32_t number, const RunResult *arms) {
    Filling *filling = context;
    bool failed = false;
    for (uint32_t arm = 0; arm < filling->span.end_arm - filling->span.first_arm; arm++) {
        failed = failed || arms[arm].code != EXIT_DONE;
    }
    filling->failed_in_a_row = failed ? filling->failed_in_a_row + 1 : 0;
    if (filling->failed_in_a_row == HOPELESS_SEEDS && number + 1 < filling->span.end) {
        fprintf(stderr, "%d seeds in a row failed, so the rest are not played.\n", HOPELESS_SEEDS);
        return false;
    }
    return !filling->enough || filling->enough(filling->context, number, arms);
}

static bool watch(void *context, const char *status) {
    Filling *filling = context;
    ResultsDb *results = filling->experiment->results;
    Error kept_by_results;
    filling->is_over = filling->is_over ||
                       !results_db_visit(results, &filling->unvisited, visit_seed, filling) ||
                       (clock_seconds() > filling->counted_until + SECONDS_BETWEEN_COMMITS &&
                        !commit(filling, &kept_by_results));
    progress_show(&filling->progress, filling->done, status);
    return !filling->is_over;
}

static bool next_lacking(void *context, Ticket *ticket) {
    Filling *filling = context;
    while (span_next(filling->span, &filling->taken, ticket)) {
        if (!results_db_has(filling->experiment->results, *ticket)) {
            return true;
        }
    }
    return false;
}

static bool store_record(void *context, json_t *record, Error *error) {
    Filling *filling = context;
    Experiment *experiment = filling->experiment;
    Ticket ticket = {(uint32_t)json_integer_value(json_object_get(record, "number")),
                     (uint32_t)json_integer_value(json_object_get(record, "arm"))};
    Span span = filling->span;
    filling->done += ticket.number >= span.first && ticket.number < span.end &&
                     ticket.arm >= span.first_arm && ticket.arm < span.end_arm &&
                     !results_db_has(experiment->results, ticket);
    return results_db_add(experiment->results, experiment->design->first_seed, filling->purpose, record) ||
           fail(error, EXIT_USAGE, "this is not the result of a run");
}

static bool fill_here(Filling *filling, Error *error) {
    const Experiment *experiment = filling->experiment;
    PoolWork work = {experiment->jobs ? experiment->jobs : pool_default_jobs(experiment->design),
                     span_runs(filling->span) - filling->done,
                     filling,
                     next_lacking,
                     store_record,
                     watch};
    return pool_run(experiment->design, &work, error);
}

static uint32_t seeds_in_a_task(const Filling *filling) {
    Span span = filling->span;
    uint32_t even = (span.end - span.first + FEWEST_TASKS - 1) / FEWEST_TASKS,
             most = MOST_TASK_RUNS / (span.end_arm - span.first_arm);
    return filling->experiment->task_seeds ? filling->experiment->task_seeds : even < most ? even : most;
}

static bool lacks_seed(const Filling *filling, uint32_t number) {
    Span seed = {number, number + 1, filling->span.first_arm, filling->span.end_arm};
    return results_db_count(filling->experiment->results, seed) < span_runs(seed);
}

static json_t *make_orders(void *context, Error *error) {
    const Filling *filling = context;
    Span span = filling->span;
    json_t *orders = json_array();
    for (uint32_t first = span.first, end = first; first < span.end; first = end = end + (end == first)) {
        while (end < span.end && end - first < seeds_in_a_task(filling) && lacks_seed(filling, end)) {
            end++;
        }
        if (end > first) {
            json_array_append_new(orders, json_pack("{so s[iiii]}", "fingerprint",
                                                    design_fingerprint(filling->experiment->design), "span",
                                                    first, end, span.first_arm, span.end_arm));
        }
    }
    if (!results_db_check(filling->experiment->results, error)) {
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

static bool fill_on_slurm(Filling *filling, Error *error) {
    const Experiment *experiment = filling->experiment;
    uint32_t threads = experiment->design->arms[0].options.threads;
    TaskWork work = {experiment->folder,    experiment->argc, experiment->argv,
                     threads ? threads : 1, experiment->jobs, filling,
                     make_orders,           merge_records,    watch};
    return tasks_run(experiment->task_flags, &work, error);
}

bool experiment_fill(Experiment *experiment, Span span, const char *purpose, SeedVisitor *enough,
                     void *context, Error *error) {
    results_db_forget_failures(experiment->results, span);
    uint64_t done = results_db_count(experiment->results, span);
    if (done == span_runs(span)) {
        return results_db_check(experiment->results, error);
    }
    Filling filling = {experiment,
                       span,
                       span,
                       .purpose = purpose,
                       .done = done,
                       .enough = enough,
                       .context = context,
                       .counted_until = clock_seconds(),
                       .progress = progress_start(done, span_runs(span))};
    bool ok = experiment->on_slurm ? fill_on_slurm(&filling, error) : fill_here(&filling, error);
    terminal_clear_status();
    return commit(&filling, error) && ok;
}
