// Reads the affinity mask, and the CPU quota of either version of cgroups.
#include "orchestrator/cores.h"

#include "common/memory.h"

#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The file's first or second number. No limit is written as "max" or -1, and gives NAN, as no file does.
static double number_in_file(const char *folder, const char *name, bool second) {
    char *path = memory_format("%s/%s", folder, name), line[64];
    FILE *file = fopen(path, "re");
    free(path);
    if (!file) {
        return NAN;
    }
    double number = fgets(line, sizeof line, file) ? strtod(second ? strchrnul(line, ' ') : line, NULL) : 0;
    fclose(file);
    return number > 0 ? number : NAN;
}

static double quota_in(const char *folder) {
    return fmin(number_in_file(folder, "cpu.max", false) / number_in_file(folder, "cpu.max", true),
                number_in_file(folder, "cpu.cfs_quota_us", false) /
                    number_in_file(folder, "cpu.cfs_period_us", false));
}

// It goes up to the mount itself, which in a container is the container's group, whatever the path says.
static double least_quota_along(const char *root, const char *mount, char *group) {
    double least = INFINITY;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        char *folder = memory_format("%s/sys/fs/cgroup%s%s", root, mount, group);
        least = fmin(least, quota_in(folder));
        free(folder);
    }
    return least;
}

static bool lists_cpu(char *controllers) {
    while (controllers) {
        if (strcmp(strsep(&controllers, ","), "cpu") == 0) {
            return true;
        }
    }
    return false;
}

double cores_quota(const char *root) {
    char *path = memory_format("%s/proc/self/cgroup", root), *line = NULL;
    FILE *file = fopen(path, "re");
    double least = INFINITY;
    // Each line is NUMBER:CONTROLLERS:GROUP, and that of version 2 names no controllers.
    for (size_t capacity = 0; file && getline(&line, &capacity, file) > 0;) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (group && (!*controllers || lists_cpu(controllers))) {
            least = fmin(least, least_quota_along(root, *controllers ? "/cpu" : "", group));
        }
    }
    if (file) {
        fclose(file);
    }
    free(line);
    free(path);
    return least;
}

uint32_t cores_usable(void) {
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return (uint32_t)fmin(count, ceil(cores_quota("")));
}
