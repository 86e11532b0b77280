// Helicopters: R2.
#pragma once

#include "services/police/book.h"

// The first helicopter that sees the body in this row, or NO_ID. Marks each that does.
Id helicopters_look(Book *book, const Frame *frame, uint32_t body);
// Releases, removes and sends helicopters as the stars call for, and flies them for a tick.
void helicopters_run(Book *book, const Frame *frame);
