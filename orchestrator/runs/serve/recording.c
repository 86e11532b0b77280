// Stores a match as a chain of runs. Each opens with a checkpoint, and has one set of settings and services.
#include "common/base/clock.h"
#include "orchestrator/analysis/own_metrics.h"
#include "orchestrator/analysis/summary.h"
#include "orchestrator/json.h"
#include "orchestrator/runs/serve/state.h"

#include <stdlib.h>

#define RETRY_SECONDS 5.0
// Flat out, a run would outgrow its share of the disk between two commits.
enum { MOST_UNCOMMITTED_TICKS = 60 };

static void let_go(MatchServer *server, Match *match) {
    archive_take_run(server->archive, match->run, match->writer);
    match->writer = NULL;
}

static void give_up(MatchServer *server, Match *match, const Error *cause) {
    if (!match->is_unrecorded) {
        serve_log(LOG_ERROR, "recording_stopped", match_fields(match), "The match goes on unrecorded: %s.",
                  cause->message);
    }
    match->is_unrecorded = true;
    match->retry_at = clock_seconds() + RETRY_SECONDS;
    server->figures.write_failures++;
}

static void check_write(MatchServer *server, Match *match, bool written, const Error *cause) {
    if (!written) {
        let_go(server, match);
        give_up(server, match, cause);
    }
}

static bool commit(MatchServer *server, Match *match, Error *error) {
    Tally tally = metrics_tally(match->played.metrics);
    match->committed_at = clock_seconds();
    match->progress.wall_seconds = match->committed_at - match->opened_at;
    match->progress.restarts = cluster_restarts(server->cluster) - match->restarts_before;
    return writer_commit(match->writer, &match->progress, match->played.metrics, summary_metrics_json(&tally),
                         error);
}

// A run counts its own events. Of the chases before it, it has those that are still on.
static void restart_metrics(Match *match, uint32_t tick_rate) {
    Metrics *metrics = metrics_new();
    metrics->ticks = match->next_tick;
    metrics->tick_rate = tick_rate;
    own_metrics_start(metrics, world_frame(match->played.world)->setup->own);
    const Chases *chases = metrics_chases(match->played.metrics);
    for (uint32_t row = 0; row < chases->count; row++) {
        if (chases->outcome[row] == CHASE_UNFINISHED) {
            metrics_add_chase(metrics, chases_get(chases, row));
        }
    }
    metrics_free(match->played.metrics);
    match->played.metrics = metrics;
}

static RunFacts facts_of(const MatchServer *server, const Match *match) {
    const ServeOptions *options = server->options;
    uint32_t rate = server->setup.world.tick_rate[0], first = match->next_tick;
    RunFacts facts = {.scenario = server->plan.name,
                      .other_map = server->plan.other_map,
                      .version = DRAGNET_VERSION,
                      .seed = match->seed,
                      .tick_rate = rate,
                      .planned_ticks =
                          (uint32_t)fmin(first + fmax(round(options->run_seconds * rate), 1), UINT32_MAX),
                      .frame_rate = fmin(options->frame_rate, rate),
                      .checkpoint_ticks = (uint32_t)fmax(round(options->checkpoint_seconds * rate), 1),
                      .check = options->cluster.check,
                      .parent = first == 0   ? NULL
                                : match->run ? match->run
                                             : options->out,
                      .fork_tick = first,
                      .first_tick = first};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        facts.services[role] = *cluster_service(server->cluster, role);
    }
    return facts;
}

static bool write_opening(MatchServer *server, Match *match, const char *folder, const Checkpoint *checkpoint,
                          Error *error) {
    match->facts = facts_of(server, match);
    match->progress = (RunProgress){.ticks = match->next_tick, .digest = match->played.digest};
    match->opened_at = clock_seconds();
    match->restarts_before = cluster_restarts(server->cluster);
    match->writer = writer_create(folder, &match->facts, &server->city,
                                  world_frame(match->played.world)->setup, &server->settings, error);
    return match->writer &&
           (!checkpoint || writer_checkpoint(match->writer, checkpoint, match->played.metrics,
                                             match->played.digest, error)) &&
           commit(server, match, error);
}

bool recording_begin(MatchServer *server, Match *match, Error *error) {
    if (match->writer || clock_seconds() < match->retry_at) {
        return true;
    }
    const Checkpoint *checkpoint =
        match->next_tick ? cluster_checkpoint(server->cluster, match->played.world, error) : NULL;
    if (match->next_tick && !checkpoint) {
        return false;
    }
    restart_metrics(match, server->setup.world.tick_rate[0]);
    Error cause;
    char *folder = archive_new_run(server->archive, match->number, &cause);
    if (!folder || !write_opening(server, match, folder, checkpoint, &cause)) {
        if (folder) {
            archive_take_run(server->archive, folder, match->writer);
        }
        match->writer = NULL;
        free(folder);
        give_up(server, match, &cause);
        return true;
    }
    free(match->run);
    match->run = folder;
    json_t *fields = match_fields(match);
    json_object_set_new(fields, "run", text_json(folder));
    serve_log(LOG_INFO, "run_started", fields,
              match->is_unrecorded ? "The match is recorded again." : "A run has begun.");
    match->is_unrecorded = false;
    return true;
}

void recording_step(MatchServer *server, Match *match, bool at_once) {
    if (!match->writer) {
        return;
    }
    RunProgress *progress = &match->progress;
    run_progress_add_tick(progress, match->played.digest);
    bool commits = at_once || clock_seconds() - match->committed_at >= COMMIT_SECONDS ||
                   progress->timed_ticks % MOST_UNCOMMITTED_TICKS == 0;
    Error cause;
    check_write(server, match,
                writer_step(match->writer, match->played.world, &cause) &&
                    (!commits || commit(server, match, &cause)),
                &cause);
    if (match->writer && (progress->ticks >= match->facts.planned_ticks ||
                          (commits && archive_run_is_full(server->archive, match->run)))) {
        recording_end(server, match, RUN_FINISHED);
    }
}

void recording_checkpoint(MatchServer *server, Match *match, const Checkpoint *checkpoint) {
    Error cause;
    if (match->writer) {
        check_write(
            server, match,
            writer_checkpoint(match->writer, checkpoint, match->played.metrics, match->played.digest, &cause),
            &cause);
    }
}

void recording_notice(MatchServer *server, Match *match, const char *text) {
    Error cause;
    if (match->writer) {
        check_write(server, match, writer_notice(match->writer, match->progress.ticks, text, &cause), &cause);
    }
}

void recording_end(MatchServer *server, Match *match, RunState state) {
    if (!match->writer) {
        return;
    }
    match->progress.state = state;
    Error cause;
    bool written = (state != RUN_FAILED || writer_last_inputs(match->writer, &match->inputs, &cause)) &&
                   commit(server, match, &cause);
    check_write(server, match, written, &cause);
    if (written) {
        let_go(server, match);
    }
}
