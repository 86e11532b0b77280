// A service's process: starting it, passing on what it prints, and making sure that it ends.
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <sys/types.h>

// A zeroed process is not running.
typedef struct {
    pid_t pid;
    int output;        // the pipe from its standard output and error
    int lifeline;      // when this closes, even by SIGKILL to us, the kernel kills its process group
    const char *label; // goes before each line that it prints; NULL keeps them quiet
    void (*print)(const char *label, const char *line); // takes those lines; NULL for standard error
    char line[512];                                     // the line that it is in the middle of
    size_t line_length;
    char last_words[1024];
} Process;

// Runs `words` in a process group of its own, with `variables` (NAME=VALUE, ending with NULL) added. It
// inherits the descriptor `shared_memory`, unless that is -1.
bool process_start(Process *process, const char *const *words, char *const *variables, int shared_memory,
                   const char *label, Error *error);
// Passes on what it has printed.
void process_listen(Process *process);
// If it has ended, says how, as in "exited with code 1".
bool process_has_ended(const Process *process, char *how, size_t size);
// Seconds that it has spent ready to run while others had the core.
double process_starved_seconds(const Process *process);
// Kills whatever is left of it. Its last words stay.
void process_end(Process *process);
