// Steps a runner to its end, and stores each tick.
#include "orchestrator/runs/loop.h"

#include "common/base/clock.h"
#include "orchestrator/analysis/summary.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/runs/advice.h"
#include "orchestrator/runs/display.h"
#include "orchestrator/store/results_folder.h"
#include "orchestrator/web/report/report.h"

#include <stdlib.h>

static bool store_notices(Loop *loop, Error *error) {
    const Runner *runner = loop->runner;
    bool ok = true;
    for (const Notice *notice = runner->notices; ok && notice != runner->notices + runner->notice_count;
         notice++) {
        uint32_t tick = notice->tick < loop->progress.ticks ? notice->tick : loop->progress.ticks;
        ok = writer_notice(loop->writer, tick, notice->text, error);
    }
    runner_forget_notices(loop->runner);
    return ok;
}

static bool commit(Loop *loop, Error *error) {
    loop->tally = metrics_tally(loop->runner->played.metrics);
    return !loop->writer || (store_notices(loop, error) &&
                             writer_commit(loop->writer, &loop->progress, loop->runner->played.metrics,
                                           summary_metrics_json(&loop->tally), error));
}

static bool store_checkpoint_now(Loop *loop, Error *error) {
    Runner *runner = loop->runner;
    const Checkpoint *checkpoint = cluster_checkpoint(runner->cluster, runner->played.world, error);
    return checkpoint &&
           writer_checkpoint(loop->writer, checkpoint, runner->played.metrics, runner->played.digest, error);
}

static void complete_facts(RunFacts *facts, const Runner *runner, const RunOptions *options) {
    double checkpoint_ticks =
        fmax(round(options->checkpoint_seconds * facts->tick_rate), options->checkpoint_seconds > 0);
    facts->version = DRAGNET_VERSION;
    facts->frame_rate = fmin(options->frame_rate, facts->tick_rate);
    facts->checkpoint_ticks = cluster_has_snapshots(runner->cluster) ? (uint32_t)checkpoint_ticks : 0;
    facts->check = runner->options.check;
    facts->sync_test = runner->options.sync_test;
    facts->fork_tick = world_next_tick(runner->played.world);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        facts->services[role] = *cluster_service(runner->cluster, role);
    }
}

bool loop_record(Loop *loop, Error *error) {
    Runner *runner = loop->runner;
    const Frame *frame = world_frame(runner->played.world);
    complete_facts(&loop->facts, runner, loop->options);
    loop->progress = (RunProgress){.ticks = loop->facts.fork_tick, .digest = runner->played.digest};
    char *folder = results_folder_make(loop->options->out, loop->facts.scenario, error);
    loop->writer =
        folder ? writer_create(folder, &loop->facts, frame->city, frame->setup, &runner->settings, error)
               : NULL;
    if (loop->writer &&
        (loop->facts.fork_tick == 0 ||
         (writer_copy(loop->writer, runner->source, loop->facts.fork_tick, error) &&
          store_checkpoint_now(loop, error))) &&
        commit(loop, error)) {
        loop->folder = folder;
        return true;
    }
    writer_close(loop->writer);
    loop->writer = NULL;
    free(folder);
    return false;
}

static bool run_tick(Loop *loop, Display *display, Error *error) {
    Runner *runner = loop->runner;
    const Inputs *keys = display_wait(display);
    if (!interrupt_check(error) || !runner_step(runner, runner->checked ? NULL : keys, error)) {
        return false;
    }
    run_progress_add_tick(&loop->progress, runner->played.digest);
    display_show(display);
    if (!loop->writer) {
        return true;
    }
    bool checkpoint_is_due =
        loop->facts.checkpoint_ticks > 0 && loop->progress.ticks % loop->facts.checkpoint_ticks == 0;
    return writer_step(loop->writer, runner->played.world, error) &&
           (!checkpoint_is_due || store_checkpoint_now(loop, error));
}

static bool is_over(const Loop *loop, uint32_t end_tick) {
    return loop->progress.ticks >= end_tick ||
           (loop->facts.ends_with_chase && metrics_chase_is_over(loop->runner->played.metrics));
}

static bool run_ticks(Loop *loop, Display *display, uint32_t end_tick, Error *error) {
    const RunProgress before = loop->progress;
    double started = clock_seconds(), committed = started;
    bool ok = true;
    while (ok && !is_over(loop, end_tick)) {
        ok = run_tick(loop, display, error);
        double now = clock_seconds();
        loop->progress.wall_seconds = before.wall_seconds + now - started;
        if (ok && now - committed >= COMMIT_SECONDS) {
            loop->progress.restarts = before.restarts + cluster_restarts(loop->runner->cluster);
            ok = commit(loop, error);
            committed = now;
        }
    }
    loop->progress.restarts = before.restarts + cluster_restarts(loop->runner->cluster);
    return ok;
}

// `cause` is NULL for a run that met no failure.
static bool store_ending(Loop *loop, const Error *cause, Error *error) {
    if (!cause) {
        loop->progress.state = is_over(loop, loop->facts.planned_ticks) ? RUN_FINISHED : RUN_INTERRUPTED;
    } else {
        loop->progress.state = cause->code == EXIT_INTERRUPTED ? RUN_INTERRUPTED : RUN_FAILED;
    }
    if (loop->writer && cause && loop->progress.state == RUN_FAILED &&
        !(store_notices(loop, error) &&
          writer_notice(loop->writer, loop->progress.ticks, cause->message, error) &&
          writer_last_inputs(loop->writer, &loop->runner->inputs, error))) {
        return false;
    }
    return commit(loop, error);
}

bool loop_run(Loop *loop, uint32_t end_tick, Error *error) {
    loop->progress.state = RUN_UNFINISHED;
    loop->progress.ticks = world_next_tick(loop->runner->played.world);
    loop->progress.digest = loop->runner->played.digest;
    Display *display = display_open(loop->runner, loop->options, &loop->facts, end_tick, error);
    bool ok = display && run_ticks(loop, display, end_tick, error);
    display_close(display);
    Error unstored;
    if ((ok || error->code != EXIT_STORAGE) && !store_ending(loop, ok ? NULL : error, &unstored)) {
        ok = fail(error, unstored.code, "%s%s%s", ok ? "" : error->message, ok ? "" : "\n", unstored.message);
    }
    loop->tally = metrics_tally(loop->runner->played.metrics);
    writer_close(loop->writer);
    loop->writer = NULL;
    return ok;
}

bool loop_conclude(const Loop *loop, bool ok, Error *error) {
    if (!loop->folder) {
        return ok;
    }
    if (!ok && (error->code == EXIT_INTERRUPTED || error->code == EXIT_STORAGE)) {
        advise_resume(&loop->options->cluster, loop->folder, error);
    } else if (!ok) {
        advise_replay(&loop->options->cluster, loop->folder, error);
    }
    if (!loop->options->report || (!ok && error->code == EXIT_STORAGE)) {
        return ok;
    }
    Error unwritten;
    return report_write(loop->folder, ok ? error : &unwritten) && ok;
}
