// How often a long test repeats itself. Sanitizers slow it several times over, and what they look for shows
// in the first few rounds.
#pragma once

#ifdef DRAGNET_SANITIZED
#define TRIALS(plain, sanitized) sanitized
#else
#define TRIALS(plain, sanitized) plain
#endif
