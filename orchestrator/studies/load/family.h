// A process with all that it has started: their processor time and their memory.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

// A zeroed family is empty.
typedef struct {
    pid_t *members; // the first is the head
    size_t count, capacity;
} Family;

// Makes it that process alone, or empty for 0.
void family_start(Family *family, pid_t head);
// Adds the head's descendants, and the rest of its process group. It reads all of /proc, which is slow.
void family_find_members(Family *family);
void family_free(Family *family);

// In nanoseconds: what the members have used.
uint64_t family_cpu(const Family *family);
// The same for the children that they have waited for, in the kernel's steps of 10 ms.
uint64_t family_cpu_of_ended(const Family *family);
// Resident, in megabytes of a million bytes. A page that several processes share is divided among them.
double family_memory(const Family *family);
