// Reads the affinity mask, and the CPU quota of either version of cgroups.
#include "orchestrator/cores.h"

#include "orchestrator/path.h"

#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The file's first or second number. No limit is written as "max" or -1, and gives NAN, as no file does.
static double number_in_file(FilePath folder, const char *name, bool second) {
    char line[64];
    path_read_start(path_in(folder.text, name), line, sizeof line);
    double number = strtod(second ? strchrnul(line, ' ') : line, NULL);
    return number > 0 ? number : NAN;
}

static double quota_in(FilePath folder) {
    return fmin(number_in_file(folder, "cpu.max", false) / number_in_file(folder, "cpu.max", true),
                number_in_file(folder, "cpu.cfs_quota_us", false) /
                    number_in_file(folder, "cpu.cfs_period_us", false));
}

// It goes up to the mount itself, which in a container is the container's group, whatever the path says.
static double least_quota_along(const char *root, const char *mount, char *group) {
    double least = INFINITY;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        least = fmin(least, quota_in(path_of("%s/sys/fs/cgroup%s%s", root, mount, group)));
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
    char *line = NULL;
    FILE *file = fopen(path_in(root, "proc/self/cgroup").text, "re");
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
    return least;
}

uint32_t cores_usable(void) {
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return (uint32_t)fmin(count, ceil(cores_quota("")));
}
