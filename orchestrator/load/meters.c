// Asks the kernel, through its clocks and /proc.
#include "orchestrator/load/meters.h"

#include "orchestrator/output/json.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "GCC " __VERSION__
#endif

static uint64_t cpu_of(pid_t pid) {
    clockid_t clock;
    struct timespec used;
    if (pid <= 0 || clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) {
        return 0;
    }
    return (uint64_t)used.tv_sec * 1000000000U + (uint64_t)used.tv_nsec;
}

uint64_t meters_cpu(const Cluster *cluster) {
    uint64_t total = cpu_of(getpid());
    for (Role role = 0; role < ROLE_COUNT; role++) {
        total += cpu_of(cluster_pid(cluster, role, false)) + cpu_of(cluster_pid(cluster, role, true));
    }
    return total;
}

static double memory_of(pid_t pid) {
    char path[32], line[128], *rest = line;
    snprintf(path, sizeof path, "/proc/%d/statm", pid);
    FILE *file = pid > 0 ? fopen(path, "re") : NULL;
    double pages = 0;
    if (file && fgets(line, sizeof line, file) && strtod(line, &rest) > 0) {
        pages = strtod(rest, NULL);
    }
    if (file) {
        fclose(file);
    }
    return pages * (double)sysconf(_SC_PAGESIZE) / 1e6;
}

Footprint meters_memory(const Cluster *cluster) {
    Footprint footprint = {.orchestrator = memory_of(getpid())};
    footprint.total = footprint.orchestrator;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        footprint.services[role] =
            memory_of(cluster_pid(cluster, role, false)) + memory_of(cluster_pid(cluster, role, true));
        footprint.total += footprint.services[role];
    }
    return footprint;
}

// Only some architectures name their model.
static json_t *processor_name(const char *architecture) {
    char line[256], model[200] = "";
    FILE *file = fopen("/proc/cpuinfo", "re");
    while (file && !model[0] && fgets(line, sizeof line, file)) {
        sscanf(line, "model name : %199[^\n]", model);
    }
    if (file) {
        fclose(file);
    }
    return text_json(model[0] ? model : architecture);
}

json_t *meters_machine(void) {
    struct utsname system = {0};
    cpu_set_t cores = {0};
    uname(&system);
    sched_getaffinity(0, sizeof cores, &cores);
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return json_pack("{so si si so so ss ss}", "processor", processor_name(system.machine), "cores",
                     (int)sysconf(_SC_NPROCESSORS_ONLN), "cores_used", CPU_COUNT(&cores), "memory_gb",
                     number_json(round(memory / 1e8) / 10), "system",
                     json_sprintf("%s %s %s", system.sysname, system.release, system.machine), "compiler",
                     COMPILER, "dragnet", DRAGNET_VERSION);
}
