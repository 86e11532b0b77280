// `dragnet run`: launches the cluster, tells the chase and stores the run; or finishes one that was cut
// short.
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/run_flags.h"
#include "orchestrator/web/report/report.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *scenario, *resume;
    bool sync_test;
    ScenarioFlags scenario_flags;
    RunFlags flags;
} RunRequest;

static bool read_options(const RunRequest *request, const RunFacts *stored, RunOptions *options,
                         Error *error) {
    if (!run_flags_options(&request->flags, stored, options, error)) {
        return false;
    }
    options->cluster.sync_test =
        request->sync_test || (stored && stored->sync_test && options->cluster.check == CHECK_TWIN);
    return !request->sync_test || options->cluster.check == CHECK_TWIN ||
           fail(error, EXIT_USAGE, "--sync-test restores the twins, so it needs --check twin");
}

static bool run_new(const RunRequest *request, Error *error) {
    RunOptions options;
    if (!read_options(request, NULL, &options, error)) {
        return false;
    }
    Scenario *scenario = scenario_flags_open(&request->scenario_flags,
                                             request->scenario ? request->scenario : "downtown", error);
    char *folder = NULL;
    bool ok = scenario && run_scenario(scenario, &options, &folder, error);
    ok = run_summarise(folder, &request->flags, ok, error);
    scenario_free(scenario);
    free(folder);
    return ok;
}

static bool changes_the_run(const RunRequest *request) {
    const ScenarioFlags *scenario = &request->scenario_flags;
    const RunFlags *flags = &request->flags;
    return request->scenario || scenario->map || scenario->seed || scenario->duration ||
           scenario->sets.count > 0 || flags->out || flags->frame_rate >= 0 || flags->checkpoint_seconds >= 0;
}

static bool resume(const RunRequest *request, Error *error) {
    if (changes_the_run(request)) {
        return fail(error, EXIT_USAGE,
                    "--resume finishes a run as it was started, in its own folder, so it takes no scenario, "
                    "--map, --seed, --duration, --set, --out, --frame-rate or --checkpoint-every; `dragnet "
                    "fork` goes on with changes");
    }
    Store *store = store_open_verified(request->resume, error);
    RunOptions options;
    if (!store || !read_options(request, store_facts(store), &options, error)) {
        store_close(store);
        return false;
    }
    bool ok, finished = store_progress(store)->state == RUN_FINISHED;
    if (finished) {
        fprintf(stderr, "%s is finished already.\n", request->resume);
        ok = !options.report || report_write(request->resume, error);
    } else {
        ok = run_resume(store, &options, error);
    }
    store_close(store);
    return run_summarise(request->resume, &request->flags, ok, error);
}

bool command_run(int argc, char **argv, Error *error) {
    RunRequest request = {0};
    scenario_flags_init(&request.scenario_flags);
    run_flags_init(&request.flags);
    const Option own[] = {
        {"sync-test", NULL,
         "Restore each twin from a snapshot every tick, to find state kept outside the tables",
         .flag = &request.sync_test},
        {"resume", "RUN", "Finish a run that was interrupted, killed or out of disk",
         .text = &request.resume},
        {0},
    };
    const Option *const lists[] = {request.scenario_flags.options,       request.flags.options,
                                   request.flags.cluster.options,        own,
                                   request.flags.cluster.remote_options, NULL};
    const Usage usage = {
        .examples = "dragnet run\n"
                    "dragnet run --map london.osm.pbf --seed 7 --out london\n"
                    "dragnet run chase --set police.sight_reach=40 --json\n"
                    "dragnet run play --serve\n"
                    "dragnet run --resume london",
        .operands = "[SCENARIO]",
        .about = "Launches the services, steps them in lockstep with every hash checked, tells the chase, "
                 "and stores the run (by default in a new folder under runs/). SCENARIO is a YAML file or a "
                 "built-in name; the default is downtown.",
        .options = lists,
        .operand_values = &request.scenario,
        .most = 1,
    };
    bool ok = arguments_parse(&usage, argc, argv, error) &&
              (request.resume ? resume(&request, error) : run_new(&request, error));
    scenario_flags_free(&request.scenario_flags);
    run_flags_free(&request.flags);
    return ok;
}
