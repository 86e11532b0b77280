// Whose doing a car is, when that is not its driver's: H4 and A2.
#pragma once

#include "services/police/book.h"

// Notes the cars that were jumped out of or knocked in the last step, and forgets those of long ago.
void blame_follow_cars(Book *book, const Frame *frame);
// Notes the police cars that changed hands. It comes after the crimes, as the theft is of a police car.
void blame_note_taken_cars(Book *book, const Frame *frame);

// Who would be charged for what the car hit in the last step, or NO_ID.
Id blame_for_car(const Book *book, const Frame *frame, Id car);
// Who would be charged for an event of the sim's: its actor, unless another set the actor's car moving.
Id blame_for_act(const Book *book, const Frame *frame, const EventsRow *act);
// Whether a `down` was done by a car that the police set moving.
bool blame_is_on_police(const Book *book, const Frame *frame, const EventsRow *down);
// Whether the police set the car moving, and what it hit is a car of theirs.
bool blame_is_among_police(const Book *book, Id car, Id other);
// Whether the player drives the car, or has just jumped out of it.
bool blame_is_own_car(const Book *book, const Frame *frame, Id player, Id car);
// Whether the body is an officer, or a police car that no player has taken.
bool blame_is_police_body(const Book *book, Id body);
