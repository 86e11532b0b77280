// The progress bar, with the time that is left.
#include "orchestrator/studies/progress.h"

#include "common/base/clock.h"
#include "orchestrator/terminal.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, SECONDS_BETWEEN_LINES = 5, LINE_WIDTH = 256, SETTLING_RUNS = 200 };

Progress progress_start(uint64_t done, uint64_t total) {
    double now = clock_seconds();
    return (Progress){total, done, now, now + SECONDS_BETWEEN_LINES, .on_terminal = isatty(STDERR_FILENO)};
}

void progress_show(Progress *progress, uint64_t done, const char *status) {
    double now = clock_seconds();
    if (!progress->on_terminal && now < progress->next_shown) {
        return;
    }
    progress->next_shown = now + SECONDS_BETWEEN_LINES;
    char bar[BAR_WIDTH + 1] = "", left[48] = "", line[LINE_WIDTH];
    for (uint64_t place = 0; place < BAR_WIDTH; place++) {
        bar[place] = place < done * BAR_WIDTH / progress->total ? '#' : '-';
    }
    // The first runs to end have waited for a whole batch, and say little about the pace.
    uint64_t finished = done - progress->done_at_start;
    if (finished >= SETTLING_RUNS || 4 * finished > progress->total - progress->done_at_start) {
        long seconds =
            (long)((now - progress->started) * (double)(progress->total - done) / (double)finished);
        snprintf(left, sizeof left, ", %ld:%02ld left", seconds / 60, seconds % 60);
    }
    snprintf(line, sizeof line, "%" PRIu64 " of %" PRIu64 " runs%s%s%s", done, progress->total, left,
             status[0] ? "; " : "", status);
    if (progress->on_terminal) {
        terminal_status("[%s] %s", bar, line);
    } else {
        fprintf(stderr, "[%s] %s\n", bar, line);
    }
}
