// `dragnet replay`: runs a stored run again, and checks every hash against the stored one.
#include "orchestrator/analysis/summary.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/run_flags.h"
#include "orchestrator/cli/run_operand.h"
#include "orchestrator/json.h"

static void print_summary(const Store *store, const RunOptions *options, const RunProgress *progress,
                          const Tally *tally) {
    RunFacts facts = *store_facts(store);
    facts.check = options->cluster.check;
    if (!options->story) {
        print_json_line(
            summary_json(&facts, progress, tally, options->out ? options->out : store_folder(store)));
        return;
    }
    putchar('\n');
    summary_print(stdout, &facts, progress, tally);
    printf("Replay   all %u ticks match %s%s\n", progress->timed_ticks, store_folder(store),
           store_progress(store)->state == RUN_FINISHED ? "" : ", which went no further");
}

static bool replay(Store *store, const RunFlags *flags, Error *error) {
    if (!flags->out && (flags->frame_rate >= 0 || flags->checkpoint_seconds >= 0)) {
        return fail(error, EXIT_USAGE,
                    "a replay stores nothing without --out, so --frame-rate and --checkpoint-every need it");
    }
    RunOptions options;
    if (!run_flags_options(flags, store_facts(store), &options, error)) {
        return false;
    }
    options.cluster.sync_test = store_facts(store)->sync_test && store_progress(store)->state == RUN_FAILED &&
                                options.cluster.check == CHECK_TWIN;
    RunProgress progress;
    Tally tally;
    if (!run_replay(store, &options, &progress, &tally, error)) {
        return false;
    }
    print_summary(store, &options, &progress, &tally);
    return true;
}

bool command_replay(int argc, char **argv, Error *error) {
    RunFlags flags;
    run_flags_init(&flags);
    const Option *const lists[] = {flags.cluster.options, flags.options, flags.cluster.remote_options, NULL};
    const Usage usage = {
        .examples = "dragnet replay RUN\n"
                    "dragnet replay RUN --service police=./my-police\n"
                    "dragnet replay RUN --frame-rate 30 --out finer",
        .about = "Runs a stored run again, and checks every hash against the stored one. With --service it "
                 "shows that another service behaves the same, or the first tick and field where it does "
                 "not. It stores nothing without --out.",
        .options = lists,
    };
    Store *store = run_operand_open(usage, argc, argv, error);
    bool ok = store && replay(store, &flags, error);
    store_close(store);
    run_flags_free(&flags);
    return ok;
}
