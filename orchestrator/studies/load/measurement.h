// A measurement: one level, warmed up and then measured once.
#pragma once

#include "orchestrator/studies/load/level_setup.h"
#include "orchestrator/studies/load/profiler.h"

typedef struct {
    double hold, longest_warm_up; // simulated seconds
    bool realtime;
    Profiler *profiler; // may be NULL
    const char *folder; // in which a server may record for a while; NULL for a temporary one
} LoadMethod;

// Whether the warm-up is over, after so many ticks of which this is the last.
bool measurement_is_warm(const LevelSetup *level_setup, const LoadMethod *method, uint32_t ticks,
                         const Frame *frame);
// How many are measured.
uint32_t measurement_ticks(const LevelSetup *level_setup, const LoadMethod *method);

// Gives the measurement, which is also what a Slurm task answers with; NULL on failure. It has the level's
// counts, `repeat`, `means` of all that is averaged over ticks, and histograms.
json_t *measurement_take(LevelSetup *level_setup, const LoadMethod *method, Level level, uint32_t repeat,
                         Error *error);
// Plays a measurement's ticks again, flat out, and says whether they have the same hashes.
bool measurement_replay(LevelSetup *level_setup, const LoadMethod *method, const json_t *measurement,
                        bool *is_same, Error *error);
// Whether JSON from a file has what a result is made from.
bool measurement_is_sound(const json_t *measurement);
