// Places on the road ahead of a driving player, for a strip or a roadblock (N1).
#pragma once

#include "services/police/course.h"

typedef struct {
    RoadPlace place;
    float room; // how much farther on it may go
} Ahead;

// The nearest place. False if the player is not driving along a road, or it ends too soon.
bool ahead_start(Book *book, const Frame *frame, uint32_t suspect, Ahead *ahead);
// The next. False if there is none.
bool ahead_advance(const Book *book, const City *city, Ahead *ahead);
// On the centre line, facing the way that the player comes.
Placing ahead_placing(const City *city, Ahead ahead);
float ahead_half_width(const City *city, Ahead ahead);
// Whether the police's news of the player is too old to place anything by.
bool ahead_lacks_news(const Book *book, const Frame *frame, uint32_t suspect);
// A police car that would be at the place before its driver could steer round (N3), or NO_ID.
Id ahead_police_car(const Bodies *bodies, Placing placing, float half_length);
// The same for a police car that is being sent in this tick.
Id ahead_new_car(const Requests *requests, Placing placing, float half_length);
