// `dragnet fork`: goes on from a moment of a stored run.
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/run_flags.h"
#include "orchestrator/json.h"
#include "orchestrator/path.h"
#include "orchestrator/runs/futures.h"
#include "orchestrator/store/file.h"
#include "orchestrator/store/results_folder.h"
#include "orchestrator/store/store.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#define FUTURES_FILE "futures.json"

enum { MOST_FUTURES = 100000, MOST_SECONDS = 30 * 86400 };

typedef struct {
    ForkPlan plan;
    const char *seed;
    uint32_t futures;
    Texts parent_services;
    RunFlags flags;
} ForkRequest;

static bool fork_futures(Store *parent, const ForkRequest *request, RunOptions *options, Error *error) {
    const RunFlags *flags = &request->flags;
    if (flags->serve || flags->realtime || flags->frame_rate > 0 || flags->checkpoint_seconds > 0) {
        return fail(error, EXIT_USAGE,
                    "futures are counted, and neither shown nor stored; to see one, fork with its --seed and "
                    "no --futures");
    }
    options->cluster.check = flags->cluster.check ? options->cluster.check : CHECK_CHAIN;
    Fork fork = {0};
    Futures futures = {0};
    bool ok = results_folder_check(flags->out, error) &&
              fork_open(&fork, parent, &request->plan, &options->cluster, error);
    char *folder = ok ? results_folder_make(flags->out, "futures", error) : NULL;
    json_t *answer = folder && futures_run(&futures, &fork, request->futures, error)
                         ? futures_json(&futures, folder)
                         : NULL;
    ok = answer && answer_file_write(path_in(folder, FUTURES_FILE).text, answer, error);
    if (ok && flags->json) {
        print_json_line(json_incref(answer));
    } else if (ok) {
        futures_print(stdout, &futures);
        printf("\nStored   %s/" FUTURES_FILE "\n", folder);
    }
    json_decref(answer);
    free(folder);
    futures_free(&futures);
    fork_close(&fork);
    return ok;
}

static bool fork_run(Store *parent, ForkRequest *request, Error *error) {
    RunOptions options;
    if (!run_flags_options(&request->flags, store_facts(parent), &options, error) ||
        !launch_services(&request->parent_services, "--parent-service", &request->plan.parent, error)) {
        return false;
    }
    if (!request->seed) {
        // The parent's own seed gives the future that is known already.
        request->plan.seed = store_facts(parent)->seed + (request->futures > 0);
    }
    if (request->futures > 0) {
        return fork_futures(parent, request, &options, error);
    }
    char *folder = NULL;
    bool ok = run_fork(parent, &request->plan, &options, &folder, error);
    ok = run_summarise(folder, &request->flags, ok, error);
    free(folder);
    return ok;
}

static bool check_request(ForkRequest *request, Error *error) {
    if (request->plan.at < 0) {
        return fail(error, EXIT_USAGE, "fork needs --at SECONDS, the moment to go on from");
    }
    if (!request->seed) {
        return true;
    }
    char *end = NULL;
    request->plan.seed = strtoull(request->seed, &end, 10);
    return (isdigit((unsigned char)request->seed[0]) && *end == '\0' && request->plan.seed <= INT64_MAX) ||
           fail(error, EXIT_USAGE, "--seed: '%s' is not a whole number from 0 to %" PRId64, request->seed,
                INT64_MAX);
}

bool command_fork(int argc, char **argv, Error *error) {
    const char *folder = NULL;
    ForkRequest request = {.plan.at = -1};
    run_flags_init(&request.flags);
    const Option own[] = {
        {"at", "SECONDS", "The moment to go on from", .number = &request.plan.at, .maximum = MOST_SECONDS},
        {"set", "KEY=VALUE", "Change a setting from then on; repeatable", .texts = &request.plan.sets},
        {"seed", "N", "Reseed what follows; with --futures, the first seed", .text = &request.seed},
        {"duration", "SECONDS", "When to end, counted from the start of the run",
         .number = &request.plan.duration, .minimum = 1e-3, .maximum = MOST_SECONDS},
        {"futures", "N", "Go on under N seeds, and give the odds of arrest and escape",
         .integer = &request.futures, .minimum = 1, .maximum = MOST_FUTURES},
        {"parent-service", "ROLE=COMMAND",
         "A service that RUN was made with, if the fork uses another; repeatable",
         .texts = &request.parent_services},
        {0},
    };
    const Option *const lists[] = {own, request.flags.options, request.flags.cluster.options,
                                   request.flags.cluster.remote_options, NULL};
    const Usage usage = {
        .examples = "dragnet fork RUN --at 20 --set police.sight_reach=30\n"
                    "dragnet fork RUN --at 20 --service police=./my-police\n"
                    "dragnet fork RUN --at 20 --futures 200",
        .operands = "RUN --at SECONDS",
        .about =
            "Goes on from a moment of a stored run, with other settings, services or seeds, into a new run.",
        .options = lists,
        .operand_values = &folder,
        .least = 1,
        .most = 1,
    };
    Store *parent = arguments_parse(&usage, argc, argv, error) && check_request(&request, error)
                        ? store_open_verified(folder, error)
                        : NULL;
    bool ok = parent && fork_run(parent, &request, error);
    store_close(parent);
    free((void *)request.plan.sets.items);
    free((void *)request.parent_services.items);
    run_flags_free(&request.flags);
    return ok;
}
