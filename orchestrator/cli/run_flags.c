// The flags and the summary of the commands that step one world.
#include "orchestrator/cli/run_flags.h"

#include "orchestrator/analysis/expectation.h"
#include "orchestrator/analysis/summary.h"
#include "orchestrator/json.h"
#include "orchestrator/web/report/report.h"

#include <signal.h>

enum { MOST_FRAME_RATE = 1000, MOST_CHECKPOINT_SECONDS = 86400 };

void run_flags_init(RunFlags *flags) {
    *flags = (RunFlags){
        .frame_rate = -1,
        .checkpoint_seconds = -1,
        .options = {
            {"out", "DIR", "Where the run is stored: a new or empty folder", .text = &flags->out},
            {"frame-rate", "HZ",
             "How often positions are stored (default 10, at most the tick rate); 0 for never",
             .number = &flags->frame_rate, .maximum = MOST_FRAME_RATE},
            {"checkpoint-every", "SECONDS",
             "Simulated time between stored checkpoints (default 10); 0 for none",
             .number = &flags->checkpoint_seconds, .maximum = MOST_CHECKPOINT_SECONDS},
            {"realtime", NULL, "Pace the ticks by the clock", .flag = &flags->realtime},
            {"serve", NULL, "Serve the live view on loopback, and print its address", .flag = &flags->serve},
            {"no-report", NULL, "Do not write " REPORT_FILE, .flag = &flags->no_report},
            {"json", NULL, "Print the summary as one JSON object, and no story", .flag = &flags->json},
        }};
    cluster_flags_init(&flags->cluster);
}

void run_flags_free(RunFlags *flags) {
    cluster_flags_free(&flags->cluster);
}

bool run_flags_options(const RunFlags *flags, const RunFacts *stored, RunOptions *options, Error *error) {
    // A reader of the story that goes away, such as `head`, must not cost the run.
    signal(SIGPIPE, SIG_IGN);
    *options =
        (RunOptions){.out = flags->out,
                     .frame_rate = stored ? stored->frame_rate : DEFAULT_FRAME_RATE,
                     .checkpoint_seconds = stored ? (double)stored->checkpoint_ticks / stored->tick_rate
                                                  : DEFAULT_CHECKPOINT_SECONDS,
                     .report = !flags->no_report,
                     .story = !flags->json,
                     .progress = true,
                     .realtime = flags->realtime,
                     .serve = flags->serve};
    if (flags->frame_rate >= 0) {
        options->frame_rate = flags->frame_rate;
    }
    if (flags->checkpoint_seconds >= 0) {
        options->checkpoint_seconds = flags->checkpoint_seconds;
    }
    return cluster_flags_options(&flags->cluster, stored ? stored->check : CHECK_TWIN, &options->cluster,
                                 error);
}

static void print_summary(const Store *store, const Tally *tally, const RunFlags *flags) {
    const char *folder = store_folder(store);
    if (flags->json) {
        print_json_line(summary_json(store_facts(store), store_progress(store), tally, folder));
        return;
    }
    putchar('\n');
    summary_print(stdout, store_facts(store), store_progress(store), tally);
    printf("Stored   %s\n", folder);
    if (!flags->no_report) {
        printf("Watch    %s/" REPORT_FILE "\n", folder);
    }
}

bool run_summarise(const char *folder, const RunFlags *flags, bool ok, Error *error) {
    if (!folder || (!ok && error->code != EXIT_INTERRUPTED)) {
        return false;
    }
    Store *store = store_open(folder, error);
    if (!store) {
        return false;
    }
    Tally tally = metrics_tally(store_metrics(store));
    print_summary(store, &tally, flags);
    const RunFacts *facts = store_facts(store);
    ok = ok && expectations_judge(facts->expectations, facts->expectation_count, &tally, error);
    store_close(store);
    return ok;
}
