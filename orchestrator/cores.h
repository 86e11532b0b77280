// How many cores this process can keep busy.
#pragma once

#include <stdint.h>

// Those that it may run on, or fewer under a CPU quota, as in a container. At least 1.
uint32_t cores_usable(void);
// The least quota of its cgroup and those above it, in cores; INFINITY if there is none. `root` is the
// folder that holds proc and sys.
double cores_quota(const char *root);
