// Asks the kernel, through its clocks and /proc. A process that has ended counts as nothing.
#include "orchestrator/studies/load/family.h"

#include "common/memory.h"

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS_A_SECOND = 1000000000, PROC_TEXT = 2048 };
// The fields of /proc/PID/stat, numbered as in proc(5).
enum { STAT_STATE = 3, STAT_PARENT = 4, STAT_GROUP = 5, STAT_ENDED_USER = 16, STAT_ENDED_SYSTEM = 17 };

typedef struct {
    pid_t pid, parent, group;
    uint64_t ended_clock_ticks;
} Status;

static void read_proc(pid_t pid, const char *name, char text[PROC_TEXT]) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    FILE *file = fopen(path, "re");
    text[file ? fread(text, 1, PROC_TEXT - 1, file) : 0] = '\0';
    if (file) {
        fclose(file);
    }
}

static Status status_of(pid_t pid) {
    char text[PROC_TEXT];
    long long fields[STAT_ENDED_SYSTEM + 1] = {0};
    read_proc(pid, "stat", text);
    // The program's name comes before the state, in brackets, and may hold anything.
    char *at = strrchr(text, ')');
    at = at && strlen(at) > strlen(") S") ? at + strlen(") S") : NULL;
    for (int field = STAT_STATE + 1; at && field <= STAT_ENDED_SYSTEM; field++) {
        fields[field] = strtoll(at, &at, 10);
    }
    return (Status){pid, (pid_t)fields[STAT_PARENT], (pid_t)fields[STAT_GROUP],
                    (uint64_t)(fields[STAT_ENDED_USER] + fields[STAT_ENDED_SYSTEM])};
}

static void add_member(Family *family, pid_t pid) {
    family->members = memory_reserve(family->members, &family->capacity, family->count + 1, sizeof pid);
    family->members[family->count++] = pid;
}

void family_start(Family *family, pid_t head) {
    family->count = 0;
    if (head > 0) {
        add_member(family, head);
    }
}

static Status *list_processes(size_t *count) {
    Status *all = NULL;
    size_t capacity = 0;
    DIR *folder = opendir("/proc");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0) {
            all = memory_reserve(all, &capacity, *count + 1, sizeof *all);
            all[(*count)++] = status_of(pid);
        }
    }
    if (folder) {
        closedir(folder);
    }
    return all;
}

void family_find_members(Family *family) {
    size_t count = 0;
    Status *all = family->count ? list_processes(&count) : NULL;
    for (size_t member = 0; member < family->count; member++) {
        pid_t head = family->members[0], parent = family->members[member];
        for (size_t row = 0; row < count; row++) {
            if (all[row].pid != head && (all[row].parent == parent || all[row].group == head)) {
                add_member(family, all[row].pid);
                all[row] = (Status){0};
            }
        }
    }
    free(all);
}

void family_free(Family *family) {
    free(family->members);
}

uint64_t family_cpu(const Family *family) {
    uint64_t total = 0;
    for (size_t member = 0; member < family->count; member++) {
        clockid_t clock;
        struct timespec used;
        if (clock_getcpuclockid(family->members[member], &clock) == 0 && clock_gettime(clock, &used) == 0) {
            total += (uint64_t)used.tv_sec * NANOSECONDS_A_SECOND + (uint64_t)used.tv_nsec;
        }
    }
    return total;
}

uint64_t family_cpu_of_ended(const Family *family) {
    uint64_t clock_ticks = 0;
    for (size_t member = 0; member < family->count; member++) {
        clock_ticks += status_of(family->members[member]).ended_clock_ticks;
    }
    return clock_ticks * (NANOSECONDS_A_SECOND / (uint64_t)sysconf(_SC_CLK_TCK));
}

static double kibibytes_in(pid_t pid, const char *name, const char *label) {
    char text[PROC_TEXT];
    read_proc(pid, name, text);
    const char *line = strstr(text, label);
    return line ? strtod(line + strlen(label), NULL) : 0;
}

double family_memory(const Family *family) {
    double kibibytes = 0;
    for (size_t member = 0; member < family->count; member++) {
        // A process of another user's, as behind sudo, does not show what it shares.
        double share = kibibytes_in(family->members[member], "smaps_rollup", "\nPss:");
        kibibytes += share > 0 ? share : kibibytes_in(family->members[member], "status", "\nVmRSS:");
    }
    return kibibytes * 1024 / 1e6;
}
