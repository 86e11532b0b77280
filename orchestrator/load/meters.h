// The processor time and the memory of a cluster's processes on this machine, the orchestrator included.
#pragma once

#include "orchestrator/cluster/cluster.h"

#include <jansson.h>

// In nanoseconds, since the processes started. It falls when a service is restarted.
uint64_t meters_cpu(const Cluster *cluster);

// Resident, in megabytes of a million bytes. A role's includes its twin's.
typedef struct {
    double services[ROLE_COUNT], orchestrator, total;
} Footprint;

Footprint meters_memory(const Cluster *cluster);

// The processor, its cores, the memory and the system.
json_t *meters_machine(void);
