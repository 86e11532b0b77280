// Adds up the trees of the services, and describes the machine.
#include "orchestrator/studies/load/meters.h"

#include "orchestrator/cores.h"
#include "orchestrator/json.h"
#include "orchestrator/path.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "GCC " __VERSION__
#endif

Footprint meters_survey(Meters *meters) {
    process_tree_start(&meters->orchestrator, getpid());
    uint64_t before = process_tree_cpu(&meters->orchestrator);
    Footprint footprint = {.orchestrator = process_tree_memory(&meters->orchestrator)};
    footprint.total = footprint.orchestrator;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        for (int twin = 0; twin < 2; twin++) {
            ProcessTree *tree = &meters->services[role][twin];
            process_tree_start(tree, cluster_pid(meters->cluster, role, twin));
            if (!cluster_service(meters->cluster, role)->stock) {
                process_tree_find_members(tree);
            }
            footprint.services[role] += process_tree_memory(tree);
        }
        footprint.total += footprint.services[role];
    }
    meters->orchestrator_used += process_tree_cpu(&meters->orchestrator) - before;
    return footprint;
}

// The count falls when a service is restarted.
static uint64_t advance(uint64_t *last, uint64_t now) {
    uint64_t growth = now > *last ? now - *last : 0;
    *last = now;
    return growth;
}

CpuTimes meters_lap(Meters *meters) {
    CpuTimes times = {.total = advance(&meters->orchestrator_used, process_tree_cpu(&meters->orchestrator))};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        bool is_stock = cluster_service(meters->cluster, role)->stock;
        for (int twin = 0; twin < 2; twin++) {
            const ProcessTree *tree = &meters->services[role][twin];
            uint64_t used =
                advance(&meters->used[role][twin],
                        process_tree_cpu(tree) + (is_stock ? 0 : process_tree_cpu_of_ended(tree)));
            times.services[role] += twin ? 0 : used;
            times.total += used;
        }
    }
    return times;
}

double meters_core_wait(const Meters *meters) {
    double wait = process_tree_core_wait(&meters->orchestrator);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        wait += process_tree_core_wait(&meters->services[role][0]) +
                process_tree_core_wait(&meters->services[role][1]);
    }
    return wait;
}

void meters_free(Meters *meters) {
    process_tree_free(&meters->orchestrator);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        process_tree_free(&meters->services[role][0]);
        process_tree_free(&meters->services[role][1]);
    }
}

// Only some architectures name their model.
static json_t *processor_name(const char *architecture) {
    char start[4096], model[200] = "";
    path_read_start(path_of("/proc/cpuinfo"), start, sizeof start);
    const char *line = strstr(start, "model name");
    sscanf(line ? line : "", "model name : %199[^\n]", model);
    return text_json(model[0] ? model : architecture);
}

json_t *meters_machine(void) {
    struct utsname system = {0};
    uname(&system);
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return json_pack("{so si si so so ss ss}", "processor", processor_name(system.machine), "cores",
                     (int)sysconf(_SC_NPROCESSORS_ONLN), "cores_used", (int)cores_usable(), "memory_gb",
                     number_json(round(memory / 1e8) / 10), "system",
                     json_sprintf("%s %s %s", system.sysname, system.release, system.machine), "compiler",
                     COMPILER, "dragnet", DRAGNET_VERSION);
}
