// A process with all that it has started: their processor time and their memory.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

// A zeroed tree is empty.
typedef struct {
    pid_t *members; // the first is the head
    size_t count, capacity;
} ProcessTree;

// Makes it that process alone, or empty for 0.
void process_tree_start(ProcessTree *tree, pid_t head);
// Adds the head's descendants, and the rest of its process group. It reads all of /proc, which is slow.
void process_tree_find_members(ProcessTree *tree);
void process_tree_free(ProcessTree *tree);

// In nanoseconds: what the members have used.
uint64_t process_tree_cpu(const ProcessTree *tree);
// The same for the children that they have waited for, in the kernel's steps of 10 ms.
uint64_t process_tree_cpu_of_ended(const ProcessTree *tree);
// In nanoseconds: how long their threads have waited for a core.
double process_tree_core_wait(const ProcessTree *tree);
// Resident, in megabytes of a million bytes. A page that several processes share is divided among them.
double process_tree_memory(const ProcessTree *tree);
