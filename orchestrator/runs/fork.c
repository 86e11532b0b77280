// Finds the state of a stored run at a moment, and goes on from it.
#include "orchestrator/runs/fork.h"

#include "orchestrator/interrupt.h"
#include "orchestrator/runs/loop.h"
#include "orchestrator/runs/rerun.h"
#include "orchestrator/store/results_folder.h"

static bool plan_facts(RunFacts *facts, const Store *parent, const ForkPlan *plan, Error *error) {
    *facts = *store_facts(parent);
    double rate = facts->tick_rate, tick = round(plan->at * rate);
    double end = plan->duration > 0 ? round(plan->duration * rate) : facts->planned_ticks;
    if (tick > store_progress(parent)->ticks) {
        return fail(error, EXIT_USAGE, "--at %g is past the end of %s, which holds %g s", plan->at,
                    store_folder(parent), store_progress(parent)->ticks / rate);
    }
    if (tick < facts->first_tick) {
        return fail(error, EXIT_USAGE, "--at %g is before the start of %s, at %g s", plan->at,
                    store_folder(parent), facts->first_tick / rate);
    }
    if (tick >= end) {
        return fail(error, EXIT_USAGE,
                    "the run ends at %g s, so nothing follows --at %g; give a longer --duration, which "
                    "counts from the start of the run",
                    end / rate, plan->at);
    }
    facts->parent = store_folder(parent);
    facts->fork_tick = (uint32_t)tick;
    facts->planned_ticks = (uint32_t)end;
    facts->seed = plan->seed;
    return true;
}

// Only the services that made the parent can take it from a checkpoint to the moment.
static ClusterOptions parent_options(const Runner *runner, const ForkPlan *plan) {
    ClusterOptions options = {.check = CHECK_CHAIN,
                              .threads = runner->options.threads,
                              .deadline = runner->options.deadline,
                              .placement = PLACE_NOWHERE};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        bool is_the_forks =
            !store_facts(runner->source)->services[role].stock && runner_has_same_service(runner, role);
        options.commands[role] = plan->parent.commands[role];
        if (!options.commands[role] && is_the_forks) {
            options.commands[role] = runner->options.commands[role];
        }
    }
    return options;
}

static bool find_moment(Fork *fork, const ForkPlan *plan, Error *error) {
    Store *parent = fork->runner.source;
    uint32_t next_tick = fork->facts.fork_tick;
    if (!store_checkpoint(parent, next_tick, &fork->moment, error)) {
        return false;
    }
    if (fork->moment.checkpoint.next_tick == next_tick) {
        return true;
    }
    stored_checkpoint_free(&fork->moment);
    ClusterOptions options = parent_options(&fork->runner, plan);
    Runner runner = {0};
    bool ok = rerun_open(&runner, parent, &options, "--parent-service", error) &&
              rerun_seek(&runner, next_tick, error) && runner_save(&runner, &fork->moment, error);
    if (!ok && runner.parted) {
        rerun_explain(&runner, error);
        error_append(error, "\nA fork at one of the run's checkpoints does not need to run it again.");
    }
    runner_close(&runner);
    return ok;
}

bool fork_open(Fork *fork, Store *parent, const ForkPlan *plan, const ClusterOptions *options, Error *error) {
    *fork = (Fork){0};
    interrupt_catch();
    bool ok = plan_facts(&fork->facts, parent, plan, error) &&
              rerun_open(&fork->runner, parent, options, "--service", error) &&
              rerun_require_services(&fork->runner, error) &&
              settings_assign(&fork->runner.settings, plan->sets.items, plan->sets.count, "--set", error);
    if (!ok || !find_moment(fork, plan, error)) {
        return false;
    }
    // The chase that ended the parent must not end its sequel at once.
    fork->facts.ends_with_chase &= !(fork->moment.metrics && metrics_chase_is_over(fork->moment.metrics));
    return true;
}

void fork_close(Fork *fork) {
    runner_close(&fork->runner);
    stored_checkpoint_free(&fork->moment);
}

bool run_fork(Store *parent, const ForkPlan *plan, const RunOptions *options, char **folder, Error *error) {
    Fork fork = {0};
    bool ok =
        results_folder_check(options->out, error) && fork_open(&fork, parent, plan, &options->cluster, error);
    Loop loop = {.runner = &fork.runner, .options = options, .facts = fork.facts};
    ok = ok && runner_load(&fork.runner, store_setup(parent), plan->seed, &fork.moment, error) &&
         loop_record(&loop, error) && loop_run(&loop, loop.facts.planned_ticks, error);
    fork_close(&fork);
    *folder = loop.folder;
    return loop_conclude(&loop, ok, error);
}
