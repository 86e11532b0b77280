// Asks the kernel, through its clocks and /proc. A process that has ended counts as nothing.
#include "orchestrator/studies/load/process_tree.h"

#include "common/memory.h"
#include "orchestrator/cluster/process.h"
#include "orchestrator/path.h"

#include <dirent.h>
#include <stdbool.h>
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

static Status status_of(pid_t pid) {
    char text[PROC_TEXT];
    long long fields[STAT_ENDED_SYSTEM + 1] = {0};
    path_read_start(path_of("/proc/%d/stat", pid), text, sizeof text);
    // The program's name comes before the state, in brackets, and may hold anything.
    char *at = strrchr(text, ')');
    at = at && strlen(at) > strlen(") S") ? at + strlen(") S") : NULL;
    for (int field = STAT_STATE + 1; at && field <= STAT_ENDED_SYSTEM; field++) {
        fields[field] = strtoll(at, &at, 10);
    }
    return (Status){pid, (pid_t)fields[STAT_PARENT], (pid_t)fields[STAT_GROUP],
                    (uint64_t)(fields[STAT_ENDED_USER] + fields[STAT_ENDED_SYSTEM])};
}

static void add_member(ProcessTree *tree, pid_t pid) {
    MEMORY_APPEND(tree->members, tree->count, tree->capacity, pid);
}

void process_tree_start(ProcessTree *tree, pid_t head) {
    tree->count = 0;
    if (head > 0) {
        add_member(tree, head);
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

void process_tree_find_members(ProcessTree *tree) {
    size_t count = 0;
    Status *all = tree->count ? list_processes(&count) : NULL;
    for (size_t member = 0; member < tree->count; member++) {
        pid_t head = tree->members[0], parent = tree->members[member];
        for (size_t row = 0; row < count; row++) {
            if (all[row].pid != head && (all[row].parent == parent || all[row].group == head)) {
                add_member(tree, all[row].pid);
                all[row] = (Status){0};
            }
        }
    }
    free(all);
}

void process_tree_free(ProcessTree *tree) {
    free(tree->members);
}

uint64_t process_tree_cpu(const ProcessTree *tree) {
    uint64_t total = 0;
    for (size_t member = 0; member < tree->count; member++) {
        clockid_t clock;
        struct timespec used;
        if (clock_getcpuclockid(tree->members[member], &clock) == 0 && clock_gettime(clock, &used) == 0) {
            total += (uint64_t)used.tv_sec * NANOSECONDS_A_SECOND + (uint64_t)used.tv_nsec;
        }
    }
    return total;
}

uint64_t process_tree_cpu_of_ended(const ProcessTree *tree) {
    uint64_t clock_ticks = 0;
    for (size_t member = 0; member < tree->count; member++) {
        clock_ticks += status_of(tree->members[member]).ended_clock_ticks;
    }
    return clock_ticks * (NANOSECONDS_A_SECOND / (uint64_t)sysconf(_SC_CLK_TCK));
}

static double kibibytes_in(pid_t pid, const char *name, const char *label) {
    char text[PROC_TEXT];
    path_read_start(path_of("/proc/%d/%s", pid, name), text, sizeof text);
    const char *line = strstr(text, label);
    return line ? strtod(line + strlen(label), NULL) : 0;
}

double process_tree_memory(const ProcessTree *tree) {
    double kibibytes = 0;
    for (size_t member = 0; member < tree->count; member++) {
        // A process of another user's, as behind sudo, does not show what it shares.
        double share = kibibytes_in(tree->members[member], "smaps_rollup", "\nPss:");
        kibibytes += share > 0 ? share : kibibytes_in(tree->members[member], "status", "\nVmRSS:");
    }
    return kibibytes * 1024 / 1e6;
}

double process_tree_core_wait(const ProcessTree *tree) {
    double seconds = 0;
    for (size_t member = 0; member < tree->count; member++) {
        DIR *threads = opendir(path_of("/proc/%d/task", tree->members[member]).text);
        for (const struct dirent *thread; threads && (thread = readdir(threads));) {
            seconds += process_starved_seconds(&(Process){.pid = (pid_t)strtol(thread->d_name, NULL, 10)});
        }
        if (threads) {
            closedir(threads);
        }
    }
    return seconds * 1e9;
}
