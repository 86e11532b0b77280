// When a tick is due, and the wait for it.
#include "orchestrator/pace.h"

#include "common/base/clock.h"
#include "orchestrator/interrupt.h"

#include <math.h>

#define MOST_SECONDS_BEHIND 0.25
// A signal may come just before a sleep begins, or go to another thread.
#define LONGEST_SLEEP 0.05

double pace_next(double last, double ticks_a_second, double now) {
    double due = last + 1 / ticks_a_second;
    return due < now - MOST_SECONDS_BEHIND ? now : due;
}

struct timespec pace_timespec(double moment) {
    return (struct timespec){(time_t)moment, (long)(fmod(moment, 1) * 1e9)};
}

void pace_sleep_until(double moment) {
    while (clock_seconds() < moment && !interrupt_requested()) {
        struct timespec until = pace_timespec(fmin(moment, clock_seconds() + LONGEST_SLEEP));
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    }
}
