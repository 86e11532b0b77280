// How much of a tick each service is charged for.
#pragma once

#include "orchestrator/studies/load/meters.h"

typedef struct {
    const StepTiming *timing;
    CpuTimes cpu;
    bool is_swapped[ROLE_COUNT];
} TickClocks;

// In nanoseconds, with its hashing.
double service_time(const TickClocks *clocks, Role role);
