// How far an experiment is, on standard error: a bar on a terminal, and otherwise a line now and then.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t total, done_at_start;
    double started, next_shown;
    bool on_terminal;
} Progress;

Progress progress_start(uint64_t done, uint64_t total);
// End with terminal_clear_status.
void progress_show(Progress *progress, uint64_t done, const char *status);
