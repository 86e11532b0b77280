// One match's part in a tick, and its end and new start after a fault.
#include "common/base/clock.h"
#include "orchestrator/path.h"
#include "orchestrator/runs/serve/state.h"

// The cluster recovers from the last checkpoint, so this bounds the stall.
#define RECOVERY_SECONDS 0.5
// A fault within this much of a match's start counts as a repeat.
#define QUICK_FAULT_SECONDS 60
#define LONGEST_PAUSE 60.0

json_t *match_fields(const Match *match) {
    return json_pack("{si sI}", "match", match->number, "tick", (json_int_t)match->next_tick);
}

bool match_load(MatchServer *server, Match *match, const StoredCheckpoint *from, Error *error) {
    match->next_tick = from->checkpoint.next_tick;
    return played_world_load(&match->played, server->cluster, &server->setup, &server->settings, match->seed,
                             from, error);
}

// Gives the seconds until then.
static double plan_restart(const MatchServer *server, Match *match) {
    bool is_quick = match->next_tick < QUICK_FAULT_SECONDS * server->setup.world.tick_rate[0];
    match->quick_faults = is_quick ? match->quick_faults + 1 : 0;
    double pause = match->quick_faults > 1 ? fmin(exp2(match->quick_faults - 2), LONGEST_PAUSE) : 0;
    match->restart_at = clock_seconds() + pause;
    match->seed += MOST_MATCHES;
    return pause;
}

bool match_prepare(MatchServer *server, Match *match, Error *error) {
    double now = clock_seconds();
    seats_fill_inputs(server->served.seats, match->number, now, &match->inputs);
    if (!match->played.world && now >= match->restart_at &&
        !match_load(server, match, &(StoredCheckpoint){0}, error)) {
        plan_restart(server, match);
        return false;
    }
    if (!match->played.world) {
        return true;
    }
    world_set_inputs(match->played.world, &match->inputs);
    return recording_begin(server, match, error);
}

// A full disk is told of by the recording.
void match_save_seats(MatchServer *server, const Match *match) {
    json_t *seats = seats_changes(server->served.seats, match->number);
    if (seats) {
        Error unused;
        archive_save(server->archive, path_of(SEATS_FILE, match->number).text, seats, &unused);
    }
}

void match_take_step(MatchServer *server, Match *match) {
    const ServedTick tick = {match->number, world_frame(match->played.world),
                             world_hashes(match->played.world), cluster_timing(server->cluster), server->due};
    match->next_tick++;
    played_world_count_tick(&match->played);
    // No client hears of an arrest that a kill could undo.
    bool has_arrest = seats_note_frame(server->served.seats, match->number, tick.frame);
    recording_step(server, match, has_arrest);
    match_save_seats(server, match);
    if (has_arrest) {
        seats_announce(server->served.seats, match->number);
    }
    for (size_t index = 0; index < server->open_front_ends; index++) {
        const FrontEnd *front_end = &server->options->front_ends[index];
        front_end->publish(front_end->context, &tick);
    }
}

bool match_checkpoint(MatchServer *server, Match *match, Error *error) {
    // Each match has its own ticks for these, which spreads their cost.
    uint32_t turn = match->next_tick + match->number;
    uint32_t period = (uint32_t)ceil(RECOVERY_SECONDS * server->setup.world.tick_rate[0]);
    bool is_stored = match->writer && (turn % match->facts.checkpoint_ticks == 0 || server->is_stopping);
    if (match->next_tick == 0 ||
        !(is_stored || turn % period == 0 || server->ticks < server->careful_until)) {
        return true;
    }
    const Checkpoint *checkpoint = cluster_checkpoint(server->cluster, match->played.world, error);
    if (checkpoint && is_stored) {
        recording_checkpoint(server, match, checkpoint);
    }
    return checkpoint;
}

bool match_fail(MatchServer *server, Match *match, const char *cause, Error *error) {
    double pause = plan_restart(server, match);
    serve_log(LOG_ERROR, "match_failed", match_fields(match), "The match starts again in %g s, as %s", pause,
              cause);
    recording_notice(server, match, cause);
    recording_end(server, match, RUN_FAILED);
    server->figures.match_faults++;
    match->next_tick = 0;
    return played_world_unload(&match->played, server->cluster, error);
}
