// Chooses which attempt to play next. Each is chosen once.
//
// An attempt's score adds what its kind of attempt has given so far, what was played near it, how secluded
// its place is, and a bonus for the kinds that have had few turns.
#pragma once

#include "orchestrator/studies/probe/attempts.h"

typedef struct AttemptSearch AttemptSearch;

// With `is_uniform`, all attempts are as likely, whatever it is told.
AttemptSearch *attempt_search_new(const Attempts *attempts, uint64_t seed, bool is_uniform);
void attempt_search_free(AttemptSearch *search);

// The number of an attempt, of which one must be left.
size_t attempt_search_choose(AttemptSearch *search);
// `promise` is from 0, for a chase that was lost at once, to 1 for a weakness.
void attempt_search_note(AttemptSearch *search, Attempt attempt, float promise);
// Leaves an attempt until last, as it could show nothing new.
void attempt_search_put_off(AttemptSearch *search, size_t attempt);
