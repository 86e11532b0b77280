// Where a police car may appear: on a free spot of road, out of every player's sight (U2).
#pragma once

#include "services/police/book.h"

// A circle of this radius holds a car.
#define CAR_RADIUS 2.5F
// From a new car's centre to that of any other body, or to its path in the next second.
#define ELBOW_ROOM 6.0F
// A car starts rolling only with this much clear road before it.
#define RUN_UP 20.0F

// The body of a player who sees the spot, those being put back at a spawn in this tick included, or NO_ID.
Id placing_watcher(Book *book, Vec2 point, int layer, float radius);
// Whether there is one, which is quicker to find out.
bool placing_is_watched(Book *book, Vec2 point, int layer, float radius);
// The same for one of a row of places, which may go straight on for `onward` metres.
bool placing_is_watched_on(Book *book, SightWalk *walk, Placing placing, float onward, float radius);
// Whether no building or strip is in the way, and no body within `room`, those being added in this tick
// included.
bool placing_is_free(const Book *book, const Frame *frame, Placing placing, float room);
