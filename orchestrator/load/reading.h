// A reading: one level, warmed up and then measured once.
#pragma once

#include "orchestrator/load/profiler.h"
#include "orchestrator/load/rig.h"

typedef struct {
    double hold, longest_warm_up; // simulated seconds
    bool realtime;
    Profiler *profiler; // may be NULL
} Method;

// Gives the reading, which is also what a Slurm task answers with; NULL on failure. It has the level's
// counts, `repeat`, `means` of all that is averaged over ticks, and histograms.
json_t *reading_take(Rig *rig, const Method *method, Level level, uint32_t repeat, Error *error);
// Plays a reading's ticks again, flat out, and says whether they have the same hashes.
bool reading_replay(Rig *rig, const Method *method, const json_t *reading, bool *is_same, Error *error);
// Whether JSON from a file has what a result is made from.
bool reading_is_sound(const json_t *reading);
