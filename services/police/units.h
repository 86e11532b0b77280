// A unit's life: it is added, given to a player, released and removed.
#pragma once

#include "services/police/book.h"

// How many units the player's stars call for (U1).
uint32_t units_called_for(const Book *book, uint32_t suspect);
// Asks the sim for a car and its crew, and books them as a patrol. Returns the unit's row.
uint32_t units_commission(Book *book, const Frame *frame, Placing placing, float speed, uint32_t stars);
// The same for a car that stays parked, with each of its crew standing at a place of their own.
uint32_t units_park(Book *book, const Frame *frame, Placing placing, const Placing *stands, uint32_t crew);
// An officer's id that nothing has, and that no unit will be given.
Id units_spare_officer(Book *book, const Frame *frame);
void units_release(Book *book, const Frame *frame, uint32_t unit);
// Sets a patrol on a player, and starts the wait for their next unit.
void units_assign(Book *book, const Frame *frame, uint32_t unit, uint32_t suspect);
// Releases the units of players who have left. It comes before sight, which they then take no part in.
void units_release_the_idle(Book *book, const Frame *frame);
// Releases the units that are lost or no longer needed.
void units_review(Book *book, const Frame *frame);
// Removes the released units whose time has come (U6), and the police's bodies that are in no unit.
void units_remove_the_released(Book *book, const Frame *frame);
// Gives each unit the profile and the tune of its player's stars (U3, U4).
void units_follow_the_stars(Book *book, const Frame *frame);
// Where its car is, or was to be.
Vec2 units_position(const Book *book, const Frame *frame, uint32_t unit);
