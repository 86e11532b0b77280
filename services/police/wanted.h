// Who is wanted: the players in the book, their Heat, their clocks and their stars.
#pragma once

#include "services/police/book.h"

// The stars that this much Heat gives (H3).
uint32_t wanted_stars_for(const Book *book, float heat);

// Closes the files of players who have left (U7), and opens a clean one for each who has joined.
void wanted_note_departures(Book *book, const Frame *frame);
// Tells the police where the player is, and restarts both clocks (S3).
void wanted_reveal(Book *book, const Frame *frame, uint32_t suspect, Vec2 velocity);
// H1 and H3. `crime` is its event, with the kind, amount, victim and whether it was seen.
void wanted_add_heat(Book *book, const Frame *frame, uint32_t suspect, EventsRow crime);
// Charges those who have been seen for too long (H8).
void wanted_note_resisting(Book *book, const Frame *frame);
// H7, S3 and S5.
void wanted_run_clocks(Book *book, const Frame *frame);
// Makes the stars follow the Heat.
void wanted_count_stars(Book *book, const Frame *frame);
// Takes all of a player's Heat and stars.
void wanted_clear(Book *book, const Frame *frame, uint32_t suspect, StarsCause cause);
