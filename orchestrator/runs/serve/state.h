// The inside of a server, shared by the files of this folder alone.
#pragma once

#include "orchestrator/analysis/metrics.h"
#include "orchestrator/cluster/changes.h"
#include "orchestrator/runs/played_world.h"
#include "orchestrator/runs/serve/archive.h"
#include "orchestrator/runs/serve/control.h"
#include "orchestrator/runs/serve/log.h"
#include "orchestrator/runs/serve/monitor.h"
#include "orchestrator/runs/serve/serve.h"

#define SEATS_FILE "seats-%u.json"

typedef struct {
    uint32_t number;
    PlayedWorld
        played; // with no world from a fault until it starts again; its metrics are of the run being written
    uint64_t seed;
    uint32_t next_tick;    // which a failed call on the cluster leaves alone
    uint32_t quick_faults; // in a row, each soon after a start
    double restart_at;
    Inputs inputs;

    Writer *writer; // NULL while nothing is recorded
    char *run;      // the folder of its latest run, or NULL
    RunFacts facts;
    RunProgress progress;
    uint32_t restarts_before;
    double opened_at, committed_at;
    double retry_at; // after a failure to write
    bool is_unrecorded;
} Match;

typedef struct {
    const ServeOptions *options;
    ScenarioPlan plan;
    City city;
    Setup setup;
    Settings settings, given; // as they are now, and as the command line has them
    Cluster *cluster;
    Match *matches;

    Archive *archive;
    Control *control;
    Monitor *monitor;
    Served served;
    size_t open_front_ends;

    uint64_t ticks;
    double due;                    // the tick that is under way, or next
    uint32_t failures;             // of calls on the cluster, since the last tick
    uint64_t careful_until;        // up to this tick, each has a checkpoint
    uint32_t waiting[EXTRA_COUNT]; // the caller on the control socket who awaits each extra, or 0
    Role extra_roles[EXTRA_COUNT];
    bool has_shadow, shadow_has_differed, is_stopping;
    uint32_t stopper; // the caller who asked for that, or 0
    Figures figures;
} MatchServer;

// Those that take an error are false when the cluster has failed.

// match.c
// Loads it as `from` has it; a zeroed one is the start.
bool match_load(MatchServer *server, Match *match, const StoredCheckpoint *from, Error *error);
// Starts it again if that is due, and gives it its inputs.
bool match_prepare(MatchServer *server, Match *match, Error *error);
// Stores its last step, and hands it to the front ends.
void match_take_step(MatchServer *server, Match *match);
// Takes the checkpoints that are due.
bool match_checkpoint(MatchServer *server, Match *match, Error *error);
// Ends it for a fault. It starts again, with another seed, after a pause that grows if it keeps failing.
bool match_fail(MatchServer *server, Match *match, const char *cause, Error *error);
void match_save_seats(MatchServer *server, const Match *match);
json_t *match_fields(const Match *match);

// recording.c. A failure to write ends the run, and another is tried later.
// Begins a run, unless it has one or must wait.
bool recording_begin(MatchServer *server, Match *match, Error *error);
// With `at_once`, the step is committed before this returns.
void recording_step(MatchServer *server, Match *match, bool at_once);
void recording_checkpoint(MatchServer *server, Match *match, const Checkpoint *checkpoint);
void recording_notice(MatchServer *server, Match *match, const char *text);
void recording_end(MatchServer *server, Match *match, RunState state);

// resume.c. Loads each match from the end of its latest run, or else at its start.
bool resume_matches(MatchServer *server, Error *error);

// operations.c: what `dragnet ctl` asks for.
// Makes again the changes that an earlier server on this folder had.
bool operations_restore(MatchServer *server, Error *error);
bool operations_tend(MatchServer *server, Error *error);
// Logs its report, if one is running.
void operations_end_shadow(MatchServer *server, LogLevel level, const char *cause);
// The standby takes over from a successor that has failed for this cause.
bool operations_swap_back(MatchServer *server, Role role, const char *cause, Error *error);

// status.c. The caller owns both.
json_t *status_json(MatchServer *server);
json_t *status_shadow_json(const MatchServer *server);
