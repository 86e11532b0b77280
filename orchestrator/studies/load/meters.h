// The processor time and the memory of a cluster's processes on this machine, the orchestrator included.
#pragma once

#include "orchestrator/cluster/cluster.h"
#include "orchestrator/studies/load/process_tree.h"

#include <jansson.h>

// Start with a zeroed one and its cluster.
typedef struct {
    const Cluster *cluster;
    ProcessTree orchestrator, services[ROLE_COUNT][2]; // each role's service, and its twin
    uint64_t orchestrator_used, used[ROLE_COUNT][2];   // at the last lap
} Meters;

// In nanoseconds. Twins count in the total alone.
typedef struct {
    uint64_t services[ROLE_COUNT], total;
} CpuTimes;

// In megabytes of a million bytes, with what is shared counted once. A role's includes its twin's.
typedef struct {
    double services[ROLE_COUNT], orchestrator, total;
} Footprint;

// Finds the processes as they are now, and their memory. It takes milliseconds, which no lap counts.
Footprint meters_survey(Meters *meters);
// The processor time since the last lap, of the processes that the last survey found.
CpuTimes meters_lap(Meters *meters);
// In nanoseconds: how long their threads have been ready to run while others had the core.
double meters_core_wait(const Meters *meters);
void meters_free(Meters *meters);

// The processor, its cores, the memory and the system.
json_t *meters_machine(void);
