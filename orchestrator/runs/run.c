// Runs a scenario, or a stored run once more.
#include "orchestrator/runs/run.h"

#include "common/memory.h"
#include "orchestrator/analysis/expectation.h"
#include "orchestrator/analysis/own_metrics.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/runs/advice.h"
#include "orchestrator/runs/loop.h"
#include "orchestrator/runs/rerun.h"
#include "orchestrator/store/results_folder.h"

#include <stdio.h>
#include <stdlib.h>

static bool check_expectations(const ScenarioPlan *plan, const Runner *runner, Error *error) {
    MetricNames own = own_metric_names(world_frame(runner->played.world)->setup->own);
    return expectations_check(&own, plan->expectations, plan->expectation_places, plan->expectation_count,
                              error);
}

// They were checked with the other arms' declarations at hand, and so lose their places.
static void take_rules_of_arm(Setup *setup, const OwnRules *of_arm) {
    if (of_arm) {
        *own_rules_made(&setup->own) = *of_arm;
        for (uint32_t index = 0; index < of_arm->metric_count; index++) {
            setup->own->metrics[index].places.name[0] = '\0';
        }
    }
}

static void warn_of_absent_humans(const Setup *setup, const RunOptions *options) {
    for (uint32_t player = 0; !options->serve && player < setup->players.count; player++) {
        if (setup->players.bot[player] == BOT_HUMAN) {
            fprintf(stderr, "warning: player %u is a human, who stands still unless the run has --serve\n",
                    player);
            return;
        }
    }
}

static bool run_world(Scenario *scenario, const ScenarioPlan *plan, const City *city, Setup *setup,
                      Loop *loop, Error *error) {
    interrupt_catch();
    Runner *runner = loop->runner;
    if (!runner_open(runner, &loop->options->cluster, city, error) ||
        !scenario_settings(scenario, &runner->settings, error)) {
        return false;
    }
    scenario_warn(city, setup, &runner->settings);
    warn_of_absent_humans(setup, loop->options);
    take_rules_of_arm(setup, loop->options->rules_of_arm);
    loop->facts.tick_rate = setup->world.tick_rate[0];
    return runner_load(runner, setup, loop->facts.seed, &(StoredCheckpoint){0}, error) &&
           check_expectations(plan, runner, error) && loop_record(loop, error) &&
           loop_run(loop, loop->facts.planned_ticks, error);
}

bool run_scenario(Scenario *scenario, const RunOptions *options, char **folder, Error *error) {
    *folder = NULL;
    ScenarioPlan plan;
    if (!results_folder_check(options->out, error) || !scenario_plan(scenario, &plan, error)) {
        return false;
    }
    City city;
    Setup setup;
    city_init(&city);
    setup_init(&setup);
    Runner runner = {0};
    Loop loop = {.runner = &runner,
                 .options = options,
                 .facts = {.scenario = plan.name,
                           .other_map = plan.other_map,
                           .seed = plan.seed,
                           .planned_ticks = plan.ticks,
                           .ends_with_chase = plan.ends_with_chase,
                           .expectations = plan.expectations,
                           .expectation_count = plan.expectation_count}};
    bool ok = scenario_city(scenario, &city, error) && scenario_setup(scenario, &city, &setup, error) &&
              run_world(scenario, &plan, &city, &setup, &loop, error);
    runner_close(&runner);
    setup_free(&setup);
    city_free(&city);
    *folder = loop.folder;
    return loop_conclude(&loop, ok, error);
}

// One run must not be half of one behaviour and half of another.
static bool require_same_services(const Runner *runner, Error *error) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (!runner_has_same_service(runner, role) || rerun_has_aged(runner, role)) {
            return fail(error, EXIT_USAGE,
                        "%s was made by another %s service than this one, so it cannot be resumed; `dragnet "
                        "fork` goes on with other services",
                        store_folder(runner->source), role_name(role));
        }
    }
    return true;
}

// An edit need not show in a service's name or tables, nor in the ticks since the last checkpoint. So all
// that is stored is run again: a run that is resumed is then one that replays.
static bool catch_up(const Loop *loop, Error *error) {
    Runner *runner = loop->runner;
    const char *folder = store_folder(runner->source);
    const RunOptions unseen = {.progress = loop->options->progress};
    Loop again = {.runner = runner, .options = &unseen, .facts = loop->facts};
    if (rerun_seek(runner, loop->facts.fork_tick, error) && loop_run(&again, loop->progress.ticks, error)) {
        return true;
    }
    if (runner->parted) {
        return fail(
            error, EXIT_USAGE,
            "%s cannot be resumed: in tick %u the %s service no longer does what it did when the run was "
            "made; `dragnet replay` shows the difference, and `dragnet fork` goes on with a changed service",
            folder, again.progress.ticks, role_name(runner->parted_role));
    }
    advise_replay(&runner->options, folder, error);
    return false;
}

static bool resume_on(Loop *loop, Store *store, Error *error) {
    Runner *runner = loop->runner;
    if (!rerun_open(runner, store, &loop->options->cluster, "--service", error) ||
        !rerun_require_services(runner, error) || !require_same_services(runner, error) ||
        !catch_up(loop, error)) {
        return false;
    }
    runner->source = NULL;
    runner->checked = false;
    loop->facts.checkpoint_ticks *= cluster_has_snapshots(runner->cluster);
    loop->writer = writer_append(store, error);
    loop->folder = loop->writer ? memory_text(store_folder(store)) : NULL;
    return loop->writer && loop_run(loop, loop->facts.planned_ticks, error);
}

bool run_resume(Store *store, const RunOptions *options, Error *error) {
    interrupt_catch();
    Runner runner = {0};
    Loop loop = {.runner = &runner,
                 .options = options,
                 .facts = *store_facts(store),
                 .progress = *store_progress(store)};
    bool ok = resume_on(&loop, store, error);
    runner_close(&runner);
    ok = loop_conclude(&loop, ok, error);
    free(loop.folder);
    return ok;
}

static bool try_failed_tick(Runner *runner, Error *error) {
    const RunProgress *stored = store_progress(runner->source);
    Error unused;
    if (stored->state != RUN_FAILED || !rerun_require_services(runner, &unused)) {
        return true;
    }
    if (!runner_step(runner, NULL, error) ||
        (cluster_has_snapshots(runner->cluster) &&
         !cluster_checkpoint(runner->cluster, runner->played.world, error))) {
        return false;
    }
    fprintf(stderr, "%s failed in tick %u, but this time that tick passed.\n", store_folder(runner->source),
            stored->ticks);
    return true;
}

bool run_replay(Store *store, const RunOptions *options, RunProgress *progress, Tally *tally, Error *error) {
    interrupt_catch();
    Runner runner = {0};
    Loop loop = {.runner = &runner, .options = options, .facts = *store_facts(store)};
    // A served match's run is finished early by a change or a stop.
    if (store_progress(store)->state == RUN_FINISHED && !loop.facts.ends_with_chase) {
        loop.facts.planned_ticks = store_progress(store)->ticks;
    }
    bool ok = results_folder_check(options->out, error) &&
              rerun_open(&runner, store, &options->cluster, "--service", error) &&
              rerun_seek(&runner, loop.facts.fork_tick, error) &&
              (!options->out || loop_record(&loop, error)) &&
              loop_run(&loop, store_progress(store)->ticks, error) && try_failed_tick(&runner, error);
    if (!ok) {
        rerun_explain(&runner, error);
        advise_replay(&options->cluster, store_folder(store), error);
    }
    runner_close(&runner);
    *progress = loop.progress;
    *tally = loop.tally;
    ok = ok && loop_conclude(&loop, ok, error);
    free(loop.folder);
    return ok;
}
