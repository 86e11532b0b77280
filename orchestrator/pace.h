// Keeping ticks in step with the clock. Moments are in the seconds of clock_seconds.
#pragma once

#include <time.h>

// When the tick after one that was due at `last` is due. After a long stall that is now: a paced run goes on
// from where it is, and does not race to catch up.
double pace_next(double last, double ticks_a_second, double now);
struct timespec pace_timespec(double moment);
// Returns early once an interrupt is requested.
void pace_sleep_until(double moment);
