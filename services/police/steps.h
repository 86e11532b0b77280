// The steps of a tick that have a file to themselves and cannot be replaced.
#pragma once

#include "services/police/book.h"

// H6.
void resprays_note(Book *book, const Frame *frame);
// Respawns the players who are down and were not arrested (A2).
void arrests_respawn_the_rest(Book *book, const Frame *frame);
// Mans the posts and keeps up the count of patrols (U8).
void patrols_keep_up(Book *book, const Frame *frame);
// Has the sim pick up every strip that is not in the book.
void strips_collect(Book *book, const Frame *frame);
// Takes down the roadblocks that have served, and sets up those that are due (R1).
void roadblocks_run(Book *book, const Frame *frame);
// A car of a roadblock whose middle is within `reach`, or NO_ID.
Id roadblocks_car_within(const Book *book, Vec2 place, float reach);
// Writes each officer's brief, from its unit's order and the radio.
void briefs_write(Book *book);
// Makes the private tables fit another police's public ones.
void adopt_book(void *world, const Frame *frame);
