// A timeline of ticks in the Trace Event Format, which Perfetto opens: one track for each process.
#pragma once

#include "orchestrator/cluster/cluster.h"
#include "orchestrator/studies/load/level.h"

#define PROFILE_OPENING "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"

typedef struct Profiler Profiler;

// NULL on failure, which is EXIT_STORAGE, as it is for profiler_close.
Profiler *profiler_open(const char *path, Error *error);
// Keeps a tick in memory, so that writing does not disturb the measuring. Past a bound, it drops them.
void profiler_note(Profiler *profiler, const StepTiming *timing, uint32_t tick);
// Writes the ticks noted since the last call.
void profiler_write_level(Profiler *profiler, Level level);
bool profiler_close(Profiler *profiler, Error *error);
