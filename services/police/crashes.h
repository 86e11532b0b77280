// Who is at fault in a collision: H4.
#pragma once

#include "services/police/book.h"

// A collision, told from the side of one of the two in it.
typedef struct {
    Id car, other;
    float closing, other_closing;
} Crash;

// `side` is 0 or 1.
Crash crash_from_side(const EventsRow *collision, int side);
// Whether `car` ran into `other`.
bool crash_was_caused(const Book *book, Crash crash);
// Who drove the car during the last step, or NO_ID.
Id crash_driver_of(const Frame *frame, Id car);
// Reports the units that ran into their player's car, and excuses whomever the police sent flying.
void crashes_note_rams(Book *book, const Frame *frame);
